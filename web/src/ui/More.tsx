import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "./Button";

/** A button for more of a long text, which presses itself when it is first scrolled to. */
export function More({ onClick, children }: { onClick(): unknown; children: ReactNode }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const watcher = new IntersectionObserver(([seen]) => {
      if (!seen?.isIntersecting) return;
      watcher.disconnect();
      button.current?.click();
    });
    if (button.current) watcher.observe(button.current);
    return () => watcher.disconnect();
  }, []);
  return (
    <Button ref={button} className="quiet more" onClick={onClick}>
      {children}
    </Button>
  );
}
