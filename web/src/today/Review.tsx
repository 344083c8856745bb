import "./today.css";
import { ArrowLeft, CircleCheck, Pause, Undo2 } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Shapes } from "../api/types";
import { duration } from "../app/formats";
import { counted, t } from "../app/language";
import { Link } from "../app/navigation";
import { useStore } from "../app/store";
import { CardSource } from "../cards/CardSource";
import { EditCard } from "../cards/EditCard";
import { Markdown } from "../markdown/Markdown";
import { Button, IconButton } from "../ui/Button";
import { Empty, Failure, Loading } from "../ui/Loaded";
import { Queue, type Rating } from "./queue";

const RATINGS: Rating[] = ["again", "hard", "good", "easy"];

export default function Review() {
  const [queue] = useState(() => new Queue());
  const { cards, left, done, settled, error } = useStore(queue.state);
  const due = cards[0];
  useEffect(() => {
    queue.load();
    document.getElementById("main")?.focus();
  }, [queue]);
  useKeys({ z: () => queue.undo() });
  return (
    <div className="review">
      <h1 className="unseen">{t("Review", "复习")}</h1>
      <header className="row">
        <Link className="button quiet" href="/app/today">
          <ArrowLeft /> {t("Today", "今天")}
        </Link>
        <small className="spacer">{due && t(`${left} left`, `还剩 ${left} 张`)}</small>
        <IconButton
          icon={Undo2}
          label={t("Undo (Z)", "撤销（Z）")}
          disabled={!done}
          onClick={() => queue.undo()}
        />
        {due && <EditCard card={due.card} onEdited={(edited) => queue.replace(edited)} />}
        {due && (
          <IconButton
            icon={Pause}
            label={t("Suspend this card", "暂停这张卡片")}
            onClick={() => queue.suspend()}
          />
        )}
      </header>
      {error ? <Failure error={error} retry={() => queue.load()} /> : null}
      {due ? (
        <Face key={`${due.card.id} ${done}`} due={due} onRate={(rating) => queue.rate(rating)} />
      ) : settled ? (
        <Empty icon={CircleCheck} title={t("That’s all for now", "复习完了")}>
          {done > 0 &&
            t(
              `${counted(done, "review")} done. Each card comes back before you would forget it.`,
              `共复习 ${done} 次。每张卡片都会在你快忘记时再出现。`,
            )}
        </Empty>
      ) : (
        !error && <Loading />
      )}
    </div>
  );
}

function Face({
  due: { card, intervals },
  onRate,
}: {
  due: Shapes["DueCard"];
  onRate(rating: Rating): void;
}) {
  const [shown, setShown] = useState(false);
  const names = {
    again: t("Again", "重来"),
    hard: t("Hard", "困难"),
    good: t("Good", "良好"),
    easy: t("Easy", "简单"),
  };
  const onward = () => (shown ? onRate("good") : setShown(true));
  const numbered = RATINGS.map((rating, index) => [index + 1, () => shown && onRate(rating)]);
  useKeys({ " ": onward, enter: onward, ...Object.fromEntries(numbered) });
  const fillsGap = shown && card.flashcard.kind === "cloze";
  return (
    <>
      <div className="face" aria-live="polite">
        <span className="eyebrow">{card.flashcard.topic}</span>
        <Markdown text={fillsGap ? card.answer : card.question} />
        {shown && !fillsGap && <hr />}
        {shown && !fillsGap && <Markdown text={card.answer} />}
        {shown && <CardSource card={card} />}
      </div>
      <div className="ratings">
        {shown ? (
          RATINGS.map((rating, index) => (
            <Button
              key={rating}
              data-rating={rating}
              aria-keyshortcuts={`${index + 1}`}
              onClick={() => onRate(rating)}
            >
              <span>
                {names[rating]} <kbd aria-hidden>{index + 1}</kbd>
              </span>
              <small>{duration(intervals[rating])}</small>
            </Button>
          ))
        ) : (
          <Button className="primary" onClick={onward}>
            <span>
              {t("Show answer", "显示答案")} <kbd aria-hidden>{t("Space", "空格")}</kbd>
            </span>
          </Button>
        )}
      </div>
    </>
  );
}

/** Keys for the whole screen, except where they would type, or press what has the focus. */
function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const act = actions[event.key.toLowerCase()];
    const presses = event.key === " " || event.key === "Enter";
    const taken = `input, textarea, dialog, aside${presses ? ", a, button" : ""}`;
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).closest(taken)) return;
    event.preventDefault();
    if (!event.repeat) act();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
