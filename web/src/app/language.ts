import { createPreference } from "./store";

export const language = createPreference(
  "language",
  ["en", "zh"],
  globalThis.navigator?.language.startsWith("zh") ? "zh" : "en",
);

/** Every phrase stands in both languages where it is used, so neither can be forgotten. */
export function t(en: string, zh: string): string {
  return language.get() === "zh" ? zh : en;
}

export function locale(): string {
  return navigator.language.startsWith(language.get()) ? navigator.language : language.get();
}

/** An English count: "1 card", "2 cards". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
