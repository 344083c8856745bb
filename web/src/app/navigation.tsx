import type { ComponentProps } from "react";
import { createStore } from "./store";

export const address = createStore(new URL(location.href));
addEventListener("popstate", () => address.set(new URL(location.href)));

export function navigate(to: string): void {
  history.pushState(null, "", to);
  address.set(new URL(location.href));
}

export function sessionAddress(session: string, child?: string): string {
  return `/app/chat?${new URLSearchParams(child ? { session, child } : { session })}`;
}

export function Link({ href, ...rest }: ComponentProps<"a"> & { href: string }) {
  return (
    <a
      {...rest}
      href={href}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        navigate(href);
      }}
    />
  );
}
