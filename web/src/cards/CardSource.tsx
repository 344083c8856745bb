import type { Card } from "../api/types";
import { Quote } from "../library/Quote";

export function CardSource({ card }: { card: Card }) {
  const { quote, document, passage, source } = card.flashcard;
  if (!document || passage === null) return source ? <small>{source}</small> : null;
  return <Quote {...{ quote, document, passage }} label={source} />;
}
