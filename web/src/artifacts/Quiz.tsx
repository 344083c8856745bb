import { Timer } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { serverNow } from "../api/client";
import type { Move, Question, Shapes } from "../api/types";
import { scoreOf } from "../app/formats";
import { counted, t } from "../app/language";
import { Link } from "../app/navigation";
import { Button } from "../ui/Button";
import { complain } from "../ui/toasts";
import { QuestionCard } from "./QuestionCard";

/** The clock ends this much early, since the server takes no answer after the deadline. */
const SENDING_MS = 3000;

interface Props {
  questions: Question[];
  /** Missing while the quiz is being written. */
  sitting?: Shapes["SittingView"] | null;
  play(move: Move): Promise<void>;
  onMore(): void;
}

export default function Quiz({ questions, sitting, play, onMore }: Props) {
  /** By number: what is typed or ticked. A mock exam is handed in with it, sent or not. */
  const drafts = useRef<Record<number, string>>({});
  async function handIn() {
    const answers = Object.fromEntries(Object.entries(drafts.current).filter(([, text]) => text));
    if (Object.keys(answers).length) await play({ action: "answer", answers });
    if (questions.some((question, index) => !question.answer && !answers[index + 1]))
      await play({ action: "hand_in" });
  }
  const answered = questions.filter((question) => question.answer).length;
  return (
    <>
      {sitting?.holds_back && sitting.deadline && (
        <Clock deadline={sitting.deadline} onEnd={handIn} />
      )}
      <ol className="questions">
        {questions.map((question, index) => (
          <QuestionCard
            key={index}
            number={index + 1}
            {...{ question, sitting, play }}
            onDraft={(text) => {
              drafts.current[index + 1] = text;
            }}
          />
        ))}
      </ol>
      {sitting?.holds_back ? (
        <footer>
          <span className="muted spacer">
            {t(
              `${answered} of ${questions.length} answered. The last answer hands it in.`,
              `已答 ${answered} / ${questions.length} 题，答完最后一题即交卷。`,
            )}
          </span>
          <Button className="primary" onClick={handIn}>
            {t("Hand in", "交卷")}
          </Button>
        </footer>
      ) : (
        sitting &&
        sitting.marked > 0 && (
          <Score {...{ sitting, onMore }} left={questions.filter((one) => !one.key).length} />
        )
      )}
    </>
  );
}

function Score({
  sitting,
  left,
  onMore,
}: {
  sitting: Shapes["SittingView"];
  left: number;
  onMore(): void;
}) {
  const finished = !left || sitting.over;
  return (
    <footer>
      <span className="score">
        <b>{scoreOf(sitting)}</b>{" "}
        {!finished && (
          <span className="muted">
            {t(`${counted(left, "question")} to go`, `还剩 ${left} 题`)}
          </span>
        )}
      </span>
      {finished && (
        <span className="row">
          {sitting.score < sitting.marked && (
            <Link className="button" href="/app/review">
              {t("Review what you missed", "复习错题")}
            </Link>
          )}
          <Button onClick={onMore}>{t("More questions", "再来一组")}</Button>
        </span>
      )}
    </footer>
  );
}

function Clock({ deadline, onEnd }: { deadline: string; onEnd(): Promise<void> }) {
  const [now, setNow] = useState(serverNow);
  const left = Math.max(0, Math.ceil((Date.parse(deadline) - SENDING_MS - now) / 1000));
  const end = useEffectEvent(() => void onEnd().catch(complain));
  const ended = left === 0;
  useEffect(() => {
    if (ended) return end();
    const ticking = setInterval(() => setNow(serverNow()), 1000);
    return () => clearInterval(ticking);
  }, [ended]);
  return (
    <p className="clock" role="timer" aria-label={t("Time left", "剩余时间")}>
      <Timer /> {Math.floor(left / 60)}:{String(left % 60).padStart(2, "0")}
    </p>
  );
}
