import { useEffect } from "react";
import { SWRConfig } from "swr";
import { needsSignIn } from "../api/client";
import { SignIn } from "../settings/SignIn";
import { Boundary } from "../ui/Boundary";
import { Toasts } from "../ui/toasts";
import { language } from "./language";
import { Shell } from "./Shell";
import { useStore } from "./store";

export function App() {
  const chosen = useStore(language);
  const signedOut = useStore(needsSignIn);
  useEffect(() => {
    document.documentElement.lang = chosen === "zh" ? "zh-Hans" : "en";
  }, [chosen]);
  return (
    <SWRConfig key={chosen} value={{ shouldRetryOnError: false, dedupingInterval: 200 }}>
      <Boundary>{signedOut ? <SignIn /> : <Shell />}</Boundary>
      <Toasts />
    </SWRConfig>
  );
}
