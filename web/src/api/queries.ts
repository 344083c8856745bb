import { useEffect, useRef } from "react";
import useSWR, { mutate } from "swr";
import useSWRInfinite from "swr/infinite";
import { createStore, useStore } from "../app/store";
import { api, ok } from "./client";
import type { Shapes } from "./types";

const changes = createStore(0);

/** Something was changed on the server: all that is on screen is read again. */
export function refresh(): void {
  changes.set(changes.get() + 1);
  void mutate(() => true);
}

type Page<T> = { items: T[]; next: number | null };

export function usePages<P extends Page<unknown>>(
  name: unknown[],
  read: (offset: number) => Promise<P>,
) {
  const pages = useSWRInfinite(
    (_, before: P | null) => (before?.next === null ? null : { name, offset: before?.next ?? 0 }),
    ({ offset }) => read(offset),
    { keepPreviousData: true, revalidateAll: true },
  );
  // SWR's global `mutate` passes over paged lists.
  const change = useStore(changes);
  const seen = useRef(change);
  useEffect(() => {
    if (seen.current !== change) void pages.mutate();
    seen.current = change;
  }, [change, pages.mutate]);
  return {
    data: pages.data?.flatMap((page) => page.items) as P["items"] | undefined,
    first: pages.data?.[0],
    error: pages.error as unknown,
    mutate: pages.mutate,
    more: pages.data?.at(-1)?.next ? () => void pages.setSize(pages.size + 1) : undefined,
  };
}

export const useMe = () => useSWR("me", () => ok(api.GET("/api/me")));

export function queueLength(counts: Shapes["Counts"]): number {
  return counts.learning + counts.review + counts.new + counts.ahead;
}

export const useQueueLength = () =>
  useSWR("due", async () => {
    const { counts } = await ok(api.GET("/api/reviews/due", { params: { query: { limit: 1 } } }));
    return queueLength(counts);
  });

export function showQueueLength(length: number): void {
  void mutate("due", length, { revalidate: false });
}

export const useDocuments = () =>
  usePages(["documents"], (offset) =>
    ok(api.GET("/api/documents", { params: { query: { offset } } })),
  );
