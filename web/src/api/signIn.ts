// A page belongs to the sign-in that it was loaded under. When that ends, the page is discarded.

const readSignInId = () =>
  globalThis.document?.cookie.match(/(?:^|; )tutor_sign_in=(\w+)/)?.[1] ?? "";
const STORAGE_KEY = "sign-in";

/** Sent with every request, so that the server refuses this page under a later sign-in. */
export const signInId = readSignInId();
const otherTabs = new BroadcastChannel("reset");

/** Call it before anything reads a draft. */
export function bindPageToSignIn(): void {
  // The tab may have been closed, or on another site, when the sign-in ended.
  if (sessionStorage.getItem(STORAGE_KEY) !== signInId) sessionStorage.clear();
  sessionStorage.setItem(STORAGE_KEY, signInId);
  otherTabs.onmessage = resetPage;
  addEventListener("pageshow", () => readSignInId() !== signInId && resetPage());
}

/** Drops this tab's drafts, cached data, sockets and call. */
export function resetPage(): void {
  sessionStorage.clear();
  location.replace("/app");
}

export function resetOtherTabs(): void {
  otherTabs.postMessage(null);
}
