import type { LibraryDocument } from "../api/types";
import { t } from "../app/language";

/** What a learner would type to have each skill made from a whole document. */
export function requestsAbout({ name }: LibraryDocument) {
  return {
    notes: t(`Make notes on ${name}`, `根据 ${name} 做笔记`),
    quiz: t(`Quiz me on ${name}`, `根据 ${name} 考考我`),
    flashcards: t(`Make flashcards on ${name}`, `根据 ${name} 做闪卡`),
    mindmap: t(`Make a mind map of ${name}`, `画一张 ${name} 的思维导图`),
  };
}
