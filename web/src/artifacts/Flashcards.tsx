import { ChevronLeft, ChevronRight, RotateCw } from "lucide-react";
import { useState } from "react";
import useSWR from "swr";
import { api, ok } from "../api/client";
import type { Artifact, Shapes } from "../api/types";
import { t } from "../app/language";
import { CardSource } from "../cards/CardSource";
import { EditCard } from "../cards/EditCard";
import { Markdown } from "../markdown/Markdown";
import { Button, IconButton } from "../ui/Button";

const GAP = /\{\{c\d+::(.*?)\}\}(?!\})/gs;

export default function Flashcards({
  written,
  artifact,
}: {
  written: Shapes["FlashcardItem"][];
  artifact?: Artifact;
}) {
  const [place, setPlace] = useState(0);
  const [flipped, setFlipped] = useState(false);
  const { data } = useSWR(
    artifact && ["artifact", artifact.id],
    ([, artifact]) => ok(api.GET("/api/artifacts/{artifact}", { params: { path: { artifact } } })),
    { fallbackData: artifact, revalidateOnMount: false, revalidateOnFocus: false },
  );
  // Until they are in the deck, and if they are no longer there, they show as they were written.
  const cards = data?.cards ?? [];
  const faces = cards.length ? cards : written.map(sidesOf);
  const index = Math.min(place, faces.length - 1);
  const [face, card] = [faces[index], cards[index]];
  if (!face) return null;
  function step(by: number) {
    setPlace((index + by + faces.length) % faces.length);
    setFlipped(false);
  }
  return (
    <>
      {/* biome-ignore lint/a11y: a short cut for the pointer; the button below serves the keyboard */}
      <div
        className="flashcard"
        key={`${index} ${flipped}`}
        data-flipped={flipped}
        onClick={() => getSelection()?.isCollapsed !== false && setFlipped(!flipped)}
      >
        <Markdown text={flipped ? face.answer : face.question} />
      </div>
      <span className="unseen" role="status">
        {flipped && face.answer}
      </span>
      <div className="row pager">
        <IconButton
          icon={ChevronLeft}
          label={t("Previous card", "上一张")}
          onClick={() => step(-1)}
        />
        <span className="muted">
          {index + 1} / {faces.length}
        </span>
        <IconButton icon={ChevronRight} label={t("Next card", "下一张")} onClick={() => step(1)} />
        <span className="spacer" />
        {card && <EditCard card={card} />}
        <Button icon={RotateCw} onClick={() => setFlipped(!flipped)}>
          {t("Flip", "翻面")}
        </Button>
      </div>
      {flipped && card && <CardSource card={card} />}
    </>
  );
}

function sidesOf({ kind, front, back }: Shapes["FlashcardItem"]) {
  if (kind !== "cloze") return { question: front, answer: back };
  return {
    question: front.replace(GAP, "[...]"),
    answer: `${front.replace(GAP, "$1")}\n\n${back}`,
  };
}
