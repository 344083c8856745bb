import { Mic } from "lucide-react";
import { api, newId, ok } from "../api/client";
import { t } from "../app/language";
import { navigate, sessionAddress } from "../app/navigation";
import { createStore } from "../app/store";
import { IconButton } from "../ui/Button";

/** The session in which a call is open. */
export const calling = createStore<string | null>(null);

export function CallButton({ session }: { session?: string }) {
  async function call() {
    const { needs } = await ok(api.GET("/api/voice"));
    if (needs) throw new Error(needs);
    if (!navigator.mediaDevices) {
      throw new Error(
        t(
          "A browser gives the microphone only to HTTPS or localhost.",
          "浏览器只允许 HTTPS 或 localhost 页面使用麦克风。",
        ),
      );
    }
    const within = session ?? newId();
    calling.set(within);
    if (!session) navigate(sessionAddress(within));
  }
  return <IconButton icon={Mic} label={t("Talk to the tutor", "语音对话")} onClick={call} />;
}
