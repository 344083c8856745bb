import "./voice.css";
import { MicOff, PhoneOff } from "lucide-react";
import { useEffect, useState } from "react";
import { t } from "../app/language";
import { useStore } from "../app/store";
import type { Conversation } from "../chat/conversation";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { complain } from "../ui/toasts";
import { calling } from "./CallButton";
import { Call } from "./call";

/** The call lasts as long as this is on screen, so the microphone is never on unseen. */
export default function CallPanel({ conversation }: { conversation: Conversation }) {
  const [call, setCall] = useState<Call>();
  useEffect(() => {
    const started = new Call(conversation, (problem) => {
      calling.set(null);
      if (problem) complain(problem);
    });
    setCall(started);
    return () => started.end();
  }, [conversation]);
  return call ? <Controls call={call} /> : null;
}

function Controls({ call }: { call: Call }) {
  const { ready, muted, speaking, turns } = useStore(call.state);
  const status = () => {
    if (!ready) return t("Connecting…", "正在连接…");
    if (speaking) return t("The tutor is speaking", "导师正在说话");
    return muted ? t("Muted", "已静音") : t("Listening", "正在听");
  };
  return (
    <section className="call stack" aria-label={t("Voice call", "语音对话")}>
      {Object.entries(turns).map(([turn, { learner, tutor, notice }]) => (
        <div key={turn} className="stack">
          {learner && <p className="muted">{learner}</p>}
          {tutor && <p className="prose">{tutor}</p>}
          {notice && <Markdown text={notice} />}
        </div>
      ))}
      <div className="row">
        <span className="waves" data-moving={ready && (speaking || !muted)}>
          <i />
          <i />
          <i />
        </span>
        <span className="spacer" role="status">
          {status()}
        </span>
        <Button
          className="quiet"
          icon={MicOff}
          aria-pressed={muted}
          disabled={!ready}
          onClick={() => call.setMuted(!muted)}
        >
          {t("Mute", "静音")}
        </Button>
        <Button className="danger" icon={PhoneOff} onClick={() => call.end()}>
          {t("End", "结束")}
        </Button>
      </div>
    </section>
  );
}
