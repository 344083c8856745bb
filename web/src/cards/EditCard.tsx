import { Pencil } from "lucide-react";
import { api, ok } from "../api/client";
import type { Card } from "../api/types";
import { t } from "../app/language";
import { Ask } from "../ui/Ask";
import { Field, type Fields } from "../ui/Form";

export function EditCard({ card, onEdited }: { card: Card; onEdited?(cards: Card[]): void }) {
  const { front, back, topic, kind } = card.flashcard;
  async function save(field: Fields) {
    const body = { front: field("front"), back: field("back"), topic: field("topic") };
    const cards = await ok(
      api.PATCH("/api/cards/{card}", { params: { path: { card: card.id } }, body }),
    );
    onEdited?.(cards);
  }
  const gaps = t("Write a gap as {{c1::this}}.", "挖空写作 {{c1::这样}}。");
  return (
    <Ask icon={Pencil} label={t("Edit card", "编辑卡片")} onSubmit={save}>
      <Field
        name="front"
        label={t("Front", "正面")}
        rows={3}
        defaultValue={front}
        required
        hint={kind === "cloze" ? gaps : undefined}
      />
      <Field name="back" label={t("Back", "背面")} rows={3} defaultValue={back} />
      <Field name="topic" label={t("Topic", "主题")} defaultValue={topic} />
    </Ask>
  );
}
