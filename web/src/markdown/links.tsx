import { createContext, type ReactNode, use } from "react";
import type { Citation } from "../api/types";
import { t } from "../app/language";
import { openCitation } from "../library/opening";

/** Those of the text being drawn. They arrive when its turn is done. */
export const Citations = createContext<Citation[]>([]);

export function CitationChip({ label }: { label: string }) {
  const citation = use(Citations).find((one) => one.label === label);
  const number = label.slice(1);
  if (!citation) return <span className="citation">{number}</span>;
  const place = [citation.document, citation.place].filter(Boolean).join(", ");
  return (
    <button
      type="button"
      className="citation"
      title={place}
      aria-label={t(`Source ${number}: ${place}`, `来源 ${number}：${place}`)}
      onClick={({ currentTarget }) => openCitation(citation, textBefore(currentTarget))}
    >
      {number}
    </button>
  );
}

function textBefore(chip: Element): string {
  const range = new Range();
  range.setStart(chip.closest("p, li, td") ?? chip, 0);
  range.setEndBefore(chip);
  return range.toString();
}

export function SafeLink({ href, children }: { href: string; children: ReactNode }) {
  if (/^\/api\/downloads\/[^/\\]+$/.test(href)) {
    return (
      <a href={href} download>
        {children}
      </a>
    );
  }
  if (!/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Only a card's own picture is shown. Fetching any other would tell its host what was read. */
export function Picture({ source, words }: { source: string; words: string }) {
  if (/^images\/\w[\w.-]*$/.test(source)) return <img src={`/api/${source}`} alt={words} />;
  return <span className="muted">[{words || t("picture", "图片")}]</span>;
}
