import type { Span } from "../markdown/parsing";

const LEAST_SHARED = 3;
const LETTER = /[\p{L}\p{N}]/gu;

/** Where a quote stands in a passage, whatever its spacing, case and punctuation. */
export function spanOfQuote(passage: string, quote: string): Span | undefined {
  const letters = [...passage.matchAll(LETTER)];
  const fold = (found: RegExpExecArray[]) =>
    found.map(([letter]) => letter.toLowerCase()[0]).join("");
  const wanted = fold([...quote.matchAll(LETTER)]);
  const start = wanted ? fold(letters).indexOf(wanted) : -1;
  const [first, last] = [letters[start], letters[start + wanted.length - 1]];
  return first && last && [first.index, last.index + last[0].length];
}

/** The sentence that shares most words with a claim, or the whole passage if none shares many. */
export function spanOfClaim(passage: string, claim: string): Span {
  const wanted = wordsOf(claim);
  let best: Span = [0, passage.length];
  let most = LEAST_SHARED - 1;
  const unwrapped = passage.replace(/(?<!\n)\n(?!\n)/g, " ");
  for (const { segment, index } of new Intl.Segmenter([], { granularity: "sentence" }).segment(
    unwrapped,
  )) {
    const shared = [...wordsOf(segment)].filter((word) => wanted.has(word)).length;
    if (shared > most) [most, best] = [shared, [index, index + segment.length]];
  }
  return best;
}

/** Short English words, and single Chinese characters, match anywhere. */
function wordsOf(text: string): Set<string> {
  const segments = new Intl.Segmenter([], { granularity: "word" }).segment(text.toLowerCase());
  const words = Array.from(segments, ({ segment }) => segment);
  return new Set(words.filter((word) => /^(\p{L}{4,}|\p{Script=Han}{2,})$/u.test(word)));
}
