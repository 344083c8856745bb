import { useState } from "react";
import type { Move, Question, Shapes } from "../api/types";
import { t } from "../app/language";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { complain } from "../ui/toasts";
import { Options, WrittenAnswer } from "./answering";
import { Feedback } from "./Feedback";

interface Props {
  question: Question;
  number: number;
  sitting?: Shapes["SittingView"] | null;
  play(move: Move): Promise<void>;
  onDraft(answer: string): void;
}

export function QuestionCard({ question, number, sitting, play, onDraft }: Props) {
  const [sending, setSending] = useState<string>();
  const isMock = !!sitting?.holds_back;
  const isOpen = !question.key && !(sitting?.over && !isMock && !sitting.skipped.includes(number));
  function answer(given: string) {
    setSending(given);
    play({ action: "answer", answers: { [number]: given } })
      .catch(complain)
      .finally(() => setSending(undefined));
  }
  const Answer = question.options.length ? Options : WrittenAnswer;
  const rules = rulesOf(question);
  return (
    <li className="question" data-withdrawn={question.withdrawn}>
      <span className="number">{number}</span>
      <div className="stack">
        <Markdown text={question.question} />
        {rules && <small>{rules}</small>}
        <Answer
          question={question}
          given={sending ?? question.answer ?? ""}
          locked={!isOpen || (!!sending && !isMock)}
          onDraft={onDraft}
          onAnswer={answer}
        />
        <div className="stack" aria-live="polite">
          {sending && !sitting && (
            <small>{t("It will be marked when the quiz is complete.", "题目出完后就批改。")}</small>
          )}
          {isOpen && question.hint && (
            <div className="hint">
              <Markdown text={question.hint} />
            </div>
          )}
          {question.key && (
            <Feedback {...{ question, play }} selfMarking={sitting?.self_marking[0] === number} />
          )}
        </div>
        {!isMock && !question.withdrawn && !sending && (
          <div className="row moves">
            {isOpen && (
              <Button
                className="quiet"
                aria-disabled={!!question.hint}
                onClick={() => question.hint || play({ action: "hint", number })}
              >
                {t("Hint", "提示")}
              </Button>
            )}
            {isOpen && (
              <Button className="quiet" onClick={() => play({ action: "give_up", number })}>
                {t("I don’t know", "我不会")}
              </Button>
            )}
            {question.key && (
              <Button className="quiet" onClick={() => play({ action: "dispute", number })}>
                {t("Dispute the key", "质疑答案")}
              </Button>
            )}
          </div>
        )}
      </div>
    </li>
  );
}

function rulesOf({ kind, form, tolerance }: Question): string {
  const forms: Record<string, string> = {
    expanded: t("Give the expanded form.", "请写成展开形式。"),
    factored: t("Give the factored form.", "请写成因式分解形式。"),
    "lowest terms": t("Give it in lowest terms.", "请写成最简形式。"),
  };
  const within = `${+((tolerance ?? 0) * 100).toPrecision(3)}%`;
  const rules = [
    kind === "multi" && t("Choose all that are right.", "多选题。"),
    form && forms[form],
    tolerance && t(`Within ${within} counts as right.`, `误差在 ${within} 以内算对。`),
  ];
  return rules.filter(Boolean).join(" ");
}
