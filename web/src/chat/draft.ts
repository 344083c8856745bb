// A reply while it streams: what its events add up to.
import type { Artifact, Shapes, TurnEvent } from "../api/types";

export interface DraftPart {
  part: string;
  text: string;
  items: Artifact["items"];
  step?: Shapes["StepEvent"];
}

export interface Draft {
  /** In the order of the plan. */
  parts: DraftPart[];
  thinking: string;
  tools: Shapes["ToolEvent"][];
  notices: string[];
  progress?: Shapes["ProgressEvent"];
  passage?: Shapes["PassageEvent"];
}

export const BLANK: Draft = { parts: [], thinking: "", tools: [], notices: [] };

export function withEvent(draft: Draft, event: TurnEvent): Draft {
  switch (event.type) {
    case "text":
      return withPart(draft, event.part, ({ text }) => ({ text: text + event.text }));
    case "reset":
      return withPart(draft, event.part, () => ({ text: "", items: [] }));
    case "item":
      return withPart(draft, event.part, ({ items }) => ({ items: [...items, event.item] }));
    case "step":
      return withPart(draft, event.part, () => ({ step: event }));
    case "thinking":
      return { ...draft, thinking: draft.thinking + event.text };
    case "tool":
      return { ...draft, tools: [...draft.tools, event] };
    case "notice":
      return { ...draft, notices: [...draft.notices, event.text] };
    case "progress":
      return { ...draft, progress: event.done < event.total ? event : undefined };
    case "passage":
      return { ...draft, passage: event };
    default:
      return draft;
  }
}

/** Each step of a longer plan streams a line of heading first, which its frame already shows. */
export function bodiesOf(parts: DraftPart[]): DraftPart[] {
  if (parts.filter((part) => part.step).length < 2) return parts;
  return parts.map((part) => (part.step ? { ...part, text: part.text.replace(/.*/, "") } : part));
}

function withPart(draft: Draft, part: string, change: (old: DraftPart) => Partial<DraftPart>) {
  const known = draft.parts.some((one) => one.part === part);
  const parts = known ? draft.parts : [...draft.parts, { part, text: "", items: [] }];
  return {
    ...draft,
    parts: parts.map((one) => (one.part === part ? { ...one, ...change(one) } : one)),
  };
}
