import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId, useRef } from "react";
import { IconButton } from "./Button";

const MARGIN_PX = 4;

export function Menu({
  icon,
  label,
  children,
}: {
  icon: LucideIcon;
  label: string;
  children: ReactNode;
}) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  function place(button: DOMRect) {
    const below = button.bottom < innerHeight / 2;
    Object.assign(menu.current?.style ?? {}, {
      right: `${innerWidth - button.right}px`,
      top: below ? `${button.bottom + MARGIN_PX}px` : "auto",
      bottom: below ? "auto" : `${innerHeight - button.top + MARGIN_PX}px`,
    });
  }
  return (
    <>
      <IconButton
        {...{ icon, label }}
        popoverTarget={id}
        onClick={(event) => place(event.currentTarget.getBoundingClientRect())}
      />
      <div
        ref={menu}
        id={id}
        className="menu"
        popover="auto"
        onClickCapture={() => menu.current?.hidePopover()}
      >
        {children}
      </div>
    </>
  );
}
