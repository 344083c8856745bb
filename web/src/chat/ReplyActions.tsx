import { Lightbulb, ThumbsDown, ThumbsUp } from "lucide-react";
import { lazy, useState } from "react";
import { api, ok } from "../api/client";
import type { Turn } from "../api/types";
import { t } from "../app/language";
import { Boundary } from "../ui/Boundary";
import { Button, IconButton } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import type { Conversation } from "./conversation";

const Workings = lazy(() => import("../knows/Workings"));

export function ReplyActions({ turn, conversation }: { turn: Turn; conversation: Conversation }) {
  const [helpful, setHelpful] = useState(turn.helpful);
  const [open, setOpen] = useState(false);
  async function rate(pressed: boolean) {
    const body = {
      session: turn.session,
      turn: turn.number,
      helpful: pressed === helpful ? null : pressed,
    };
    await ok(api.PUT("/api/ratings", { body }));
    setHelpful(body.helpful);
  }
  const canGoDeeper = turn.usage?.model && turn.report?.thinking.level !== "high";
  return (
    <>
      <div className="reply-actions">
        <CopyButton text={turn.reply} />
        <IconButton
          icon={ThumbsUp}
          label={t("Helpful", "有帮助")}
          aria-pressed={helpful === true}
          onClick={() => rate(true)}
        />
        <IconButton
          icon={ThumbsDown}
          label={t("Not helpful", "没帮助")}
          aria-pressed={helpful === false}
          onClick={() => rate(false)}
        />
        {canGoDeeper && (
          <IconButton
            icon={Lightbulb}
            label={t("Redo in deep mode", "用深度思考重答")}
            onClick={() =>
              void conversation.send(turn.message, { ...turn.options, deep_thinking: true })
            }
          />
        )}
        {turn.report && (
          <Button className="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
            {t("How this was made", "回答是怎么来的")}
          </Button>
        )}
      </div>
      {open && (
        <Boundary>
          <Workings turn={turn} />
        </Boundary>
      )}
    </>
  );
}
