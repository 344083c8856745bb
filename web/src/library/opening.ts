import type { Citation } from "../api/types";
import { createStore } from "../app/store";

export interface Source {
  document: string;
  passage?: number;
  /** Words of the passage, to be marked. */
  quote?: string;
  /** Without a quote: what the passage was cited for. */
  claim?: string;
  /** Shown where the document is not in the library: a web page, or one that was deleted. */
  citation?: Citation;
}

export const openSource = createStore<Source | null>(null);

export function openCitation(citation: Citation, claim?: string): void {
  openSource.set({ document: citation.document_id, passage: citation.passage, claim, citation });
}
