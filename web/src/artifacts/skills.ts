import { BookOpen, Layers, ListChecks, Network, NotebookPen } from "lucide-react";
import { t } from "../app/language";

const SKILLS = new Map([
  ["explain", { icon: BookOpen, name: () => t("Explanation", "讲解") }],
  ["quiz", { icon: ListChecks, name: () => t("Quiz", "测验") }],
  ["flashcards", { icon: Layers, name: () => t("Flashcards", "闪卡") }],
  ["mindmap", { icon: Network, name: () => t("Mind map", "思维导图") }],
  ["notes", { icon: NotebookPen, name: () => t("Notes", "笔记") }],
]);

export const skillName = (skill: string) => SKILLS.get(skill)?.name() ?? skill;
export const skillIcon = (skill: string) => SKILLS.get(skill)?.icon ?? BookOpen;
