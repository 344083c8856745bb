import { messageOf } from "../api/client";
import { createStore, useStore } from "../app/store";

const SHOWN_MS = 7000;
const toast = createStore<{ text: string } | null>(null);

export function complain(error: unknown): void {
  const shown = { text: messageOf(error) };
  toast.set(shown);
  setTimeout(() => toast.get() === shown && toast.set(null), SHOWN_MS);
}

export function Toasts() {
  const shown = useStore(toast);
  return (
    <div className="toasts" role="status">
      {shown && <p>{shown.text}</p>}
    </div>
  );
}
