import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";

const NEAR_PX = 60;
const MARGIN_PX = 16;

/** "start" goes down with a growing reply only until its start would leave the screen. */
type Following = "start" | "end" | null;

/**
 * Keeps what is new in view until the learner scrolls up or starts on something in it, and keeps
 * their place when older turns are put above. A new `latest` follows again.
 */
export function useFollowing(latest: string | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef<Following>("start");
  /** Where the scroller was last put or seen, which tells the learner's scrolling from ours. */
  const top = useRef(0);
  const [atEnd, setAtEnd] = useState(true);

  function follow(how: Following) {
    const [outer, inner] = [scroller.current, content.current];
    following.current = how;
    if (!outer || !inner) return;
    if (how) outer.scrollTop = how === "start" ? startOfLast(outer, inner) : outer.scrollHeight;
    top.current = outer.scrollTop;
    setAtEnd(below(outer) < NEAR_PX);
  }
  const keepUp = useEffectEvent(follow);

  useLayoutEffect(() => {
    const [outer, inner] = [scroller.current, content.current];
    if (!outer || !inner) return;
    let first: HTMLElement | null = null;
    let firstTop = 0;
    const watcher = new ResizeObserver(() => {
      if (first?.isConnected) outer.scrollTop += first.offsetTop - firstTop;
      first = inner.querySelector("article");
      firstTop = first?.offsetTop ?? 0;
      keepUp(following.current);
    });
    const onScroll = () => {
      const moved = outer.scrollTop - top.current;
      const shrank = moved < 0 && below(outer) < 1;
      if (moved && !shrank) following.current = moved > 0 && below(outer) < NEAR_PX ? "end" : null;
      top.current = outer.scrollTop;
      setAtEnd(below(outer) < NEAR_PX);
    };
    const leaving = new AbortController();
    outer.addEventListener("scroll", onScroll, leaving);
    for (const type of ["pointerdown", "focusin"]) {
      inner.addEventListener(type, () => keepUp(null), leaving);
    }
    watcher.observe(inner);
    watcher.observe(outer);
    return () => {
      watcher.disconnect();
      leaving.abort();
    };
  }, []);

  useLayoutEffect(() => {
    if (latest) keepUp("start");
  }, [latest]);
  return { scroller, content, atEnd, toEnd: () => follow("end") };
}

function below(scroller: HTMLElement): number {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
}

/** A long message shows only its last lines. A coding agent's panel is followed to its end. */
function startOfLast(scroller: HTMLElement, content: HTMLElement): number {
  const exchange = content.querySelector<HTMLElement>(":scope > article:last-child");
  if (!exchange) return scroller.scrollHeight;
  const message = exchange.querySelector<HTMLElement>(".message")?.offsetHeight ?? 0;
  return exchange.offsetTop - MARGIN_PX + Math.max(0, message - scroller.clientHeight / 4);
}
