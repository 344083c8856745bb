import { useEffect } from "react";
import { api, ok } from "../api/client";
import { refresh, useMe } from "../api/queries";

/** A shared server may be far away, and a learner's days of review should turn at their night. */
export function useLocalZone(): void {
  const isShared = useMe().data?.signed_in;
  useEffect(() => {
    if (isShared) adopt().catch(() => undefined); // the server's zone then stays in use
  }, [isShared]);
}

async function adopt(): Promise<void> {
  if ((await ok(api.GET("/api/profile"))).timezone) return;
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  await ok(api.PATCH("/api/profile", { body: { timezone } }));
  refresh();
}
