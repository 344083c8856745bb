import type { Move, Question } from "../api/types";
import { percent } from "../app/formats";
import { t } from "../app/language";
import { Quote } from "../library/Quote";
import { Inline, Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";

interface Props {
  question: Question;
  /** No model could mark it, so the learner does. */
  selfMarking: boolean;
  play(move: Move): Promise<void>;
}

export function Feedback({ question, selfMarking, play }: Props) {
  const { key, options, rationale, remark, score, support, withdrawn } = question;
  if (withdrawn) {
    return (
      <>
        <p className="verdict">{t("Withdrawn", "已作废")}</p>
        <Markdown text={remark ?? ""} />
      </>
    );
  }
  return (
    <>
      {score !== null && (
        <p className="verdict" data-right={score === 1}>
          {question.answer ? verdictOf(score) : t("Not answered", "未作答")}
        </p>
      )}
      {!options.length && (
        <p>
          <b>{t("Answer: ", "答案：")}</b>
          <Inline text={key?.join("; ") ?? ""} />
        </p>
      )}
      {rationale && <Markdown text={rationale} />}
      {remark && <Markdown text={remark} />}
      {support && <Quote {...support} />}
      {selfMarking && (
        <div className="row">
          <Button onClick={() => play({ action: "self_mark", right: true })}>
            {t("I got it right", "我答对了")}
          </Button>
          <Button onClick={() => play({ action: "self_mark", right: false })}>
            {t("I got it wrong", "我答错了")}
          </Button>
        </div>
      )}
    </>
  );
}

function verdictOf(score: number): string {
  if (score === 1) return t("Right", "答对了");
  return score
    ? t(`Partly right (${percent(score)})`, `部分正确（${percent(score)}）`)
    : t("Not quite", "不对");
}
