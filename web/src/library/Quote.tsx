import type { Shapes } from "../api/types";
import { Inline } from "../markdown/Markdown";
import { openSource } from "./opening";

/** Where the learner's own material says so. */
export function Quote({ quote, document, passage, label }: Shapes["Support"]) {
  return (
    <blockquote className="quote">
      <Inline text={quote.replace(/\s+/g, " ")} />
      <button type="button" onClick={() => openSource.set({ document, passage, quote })}>
        {label}
      </button>
    </blockquote>
  );
}
