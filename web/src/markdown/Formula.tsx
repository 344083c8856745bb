import "katex/dist/katex.min.css";
import katex from "katex";
import { useEffect, useLayoutEffect, useRef } from "react";

const OPTIONS = { strict: false, maxSize: 20 };

export default function Formula({ tex, display }: { tex: string; display: boolean }) {
  const holder = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!holder.current) return;
    try {
      katex.render(tex, holder.current, { ...OPTIONS, displayMode: display });
    } catch {
      holder.current.textContent = tex;
    }
  }, [tex, display]);
  // Only one that has to be scrolled is a stop for the Tab key.
  useEffect(() => {
    const element = holder.current;
    if (!display || !element) return;
    const watcher = new ResizeObserver(() => {
      element.tabIndex = element.scrollWidth > element.clientWidth ? 0 : -1;
    });
    watcher.observe(element);
    return () => watcher.disconnect();
  }, [display]);
  return <span ref={holder} className={display ? "formula scrolls" : undefined} />;
}
