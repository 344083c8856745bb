import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type MouseEvent, useState } from "react";
import { complain } from "./toasts";

type Props = Omit<ComponentProps<"button">, "onClick"> & {
  icon?: LucideIcon;
  /** If it gives a promise, the button is busy until that settles, and a failure is shown. */
  onClick?(event: MouseEvent<HTMLButtonElement>): unknown;
};

export function Button({ icon: Icon, className = "", onClick, children, ...rest }: Props) {
  const [busy, setBusy] = useState(false);
  function click(event: MouseEvent<HTMLButtonElement>) {
    const work = busy || onClick?.(event);
    if (!(work instanceof Promise)) return;
    setBusy(true);
    work.catch(complain).finally(() => setBusy(false));
  }
  return (
    <button
      type="button"
      className={`button ${className}`}
      aria-busy={busy}
      {...rest}
      onClick={click}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "quiet", ...rest }: Props & { label: string }) {
  return <Button className={`icon ${className}`} aria-label={label} title={label} {...rest} />;
}
