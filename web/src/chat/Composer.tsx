import { ArrowUp, Globe, Lightbulb, Paperclip, Square } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { TurnOptions } from "../api/types";
import { t } from "../app/language";
import { createStore, useStore } from "../app/store";
import { UploadList } from "../library/UploadList";
import { Uploads } from "../library/uploads";
import { Button, IconButton } from "../ui/Button";
import { FilePicker } from "../ui/FilePicker";
import { isSendKey } from "../ui/keys";
import { useFileDrop } from "../ui/useFileDrop";

/** They stay on from one message and session to the next. */
const modes = createStore({ deep_thinking: false, web_search: false });

interface Props {
  session: string;
  onSend(message: string, options: TurnOptions): void;
  /** Given while a reply is being written. */
  onStop?(): void;
  children?: ReactNode;
}

export function Composer({ session, onSend, onStop, children }: Props) {
  const [text, setText] = useUnsent(session);
  const [uploads] = useState(() => new Uploads());
  const files = useStore(uploads.state);
  const chosen = useStore(modes);
  const box = useRef<HTMLTextAreaElement>(null);
  const dropping = useFileDrop(uploads.add);
  const attached_ids = files.flatMap((file) => file.document?.id ?? []);
  const ready = !!text.trim() && !onStop && files.every((file) => file.document || file.error);
  useEffect(() => {
    if (matchMedia("(hover: hover)").matches) box.current?.focus(); // a phone's keyboard would hide the page
  }, []);

  function send() {
    if (!ready) return;
    setText("");
    uploads.state.set([]);
    onSend(text.trim(), { ...chosen, attached_ids });
  }
  const toggle = (mode: keyof typeof chosen) => ({
    className: "quiet toggle",
    "aria-pressed": chosen[mode],
    onClick: () => modes.set({ ...chosen, [mode]: !chosen[mode] }),
  });
  return (
    <div className="composer" data-dropping={dropping}>
      <UploadList uploads={uploads} />
      <textarea
        ref={box}
        rows={1}
        aria-label={t("Message", "消息")}
        placeholder={t("Ask anything, or say what to practise", "问个问题，或说说想练什么")}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onPaste={({ clipboardData }) =>
          clipboardData.getData("text") || uploads.add([...clipboardData.files])
        }
        onKeyDown={(event) => {
          if (event.key === "Escape" && !event.nativeEvent.isComposing) onStop?.();
          if (!isSendKey(event)) return;
          event.preventDefault();
          send();
        }}
      />
      <div className="tools">
        <FilePicker onFiles={uploads.add}>
          {(pick) => (
            <IconButton icon={Paperclip} label={t("Attach files", "添加附件")} onClick={pick} />
          )}
        </FilePicker>
        <Button icon={Lightbulb} {...toggle("deep_thinking")}>
          {t("Deep", "深度思考")}
        </Button>
        <Button icon={Globe} {...toggle("web_search")}>
          {t("Web", "联网")}
        </Button>
        <span className="spacer" />
        {children}
        {onStop ? (
          <IconButton
            className="primary"
            icon={Square}
            label={t("Stop", "停止")}
            onClick={onStop}
          />
        ) : (
          <IconButton
            className="primary"
            icon={ArrowUp}
            label={t("Send", "发送")}
            disabled={!ready}
            onClick={send}
          />
        )}
      </div>
    </div>
  );
}

/** What is typed survives a reload, and a look at another screen. */
function useUnsent(session: string) {
  const name = `unsent ${session}`;
  const [text, setText] = useState(() => sessionStorage.getItem(name) ?? "");
  function keep(typed: string) {
    setText(typed);
    sessionStorage.setItem(name, typed);
  }
  return [text, keep] as const;
}
