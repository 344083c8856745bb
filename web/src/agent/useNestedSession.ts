import { useEffect, useState } from "react";
import { api, isMissing, ok } from "../api/client";
import { refresh } from "../api/queries";
import type { Shapes } from "../api/types";

const BETWEEN_POLLS_MS = 60;
const AFTER_FAILURE_MS = 2000;

interface Followed {
  nested?: Shapes["SubsessionView"];
  /** Of the answers that are still being written, and the thinking and tools of all. */
  pieces: Shapes["Piece"][];
  error?: unknown;
}

export function useNestedSession(child: string): Followed {
  const [followed, setFollowed] = useState<Followed>({ pieces: [] });
  useEffect(() => {
    const leaving = new AbortController();
    void follow(child, setFollowed, leaving.signal);
    return () => leaving.abort();
  }, [child]);
  return followed;
}

async function follow(child: string, show: (followed: Followed) => void, signal: AbortSignal) {
  const path = { child };
  let { nested, pieces }: Followed = { pieces: [] };
  let cursor = 0;
  while (!signal.aborted && nested?.state !== "closed") {
    let wait = BETWEEN_POLLS_MS;
    try {
      const query = { revision: nested?.revision, cursor };
      const live = await ok(
        api.GET("/api/subsessions/{child}/live", { params: { path, query }, signal }),
      );
      [cursor, pieces] = [live.cursor, [...pieces, ...live.pieces]];
      if (live.revision !== nested?.revision) {
        nested = await ok(api.GET("/api/subsessions/{child}", { params: { path }, signal }));
      }
      show({ nested, pieces });
    } catch (error) {
      show({ nested, pieces, error });
      if (isMissing(error)) return;
      wait = AFTER_FAILURE_MS;
    }
    await new Promise((wake) => setTimeout(wake, wait));
  }
  refresh();
}
