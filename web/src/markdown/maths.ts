// Telling prose, code and maths apart, by the same rules as `tutorgraph.study.maths`.

export type Piece =
  | { kind: "prose" | "code"; text: string }
  | { kind: "maths"; text: string; tex: string; display: boolean };

// No formula may hold its own opening mark, so a text of unclosed ones takes linear time.
const SPAN = [
  /^ {0,8}(?<fence>`{3,}(?![^\n]*`)|~{3,}).*?(?:\n {0,8}\k<fence>[`~]*[ \t]*$|(?!.))/,
  /(?<!`)(?<ticks>`{1,8})(?!`)(?:(?!\n\n).)+?(?<!`)\k<ticks>(?!`)/,
  /\$\$(?<doubled>(?:[^$\\]|\\.)+)\$\$/,
  /\\\[(?<square>(?:[^\\]|\\[^[\]])+)\\\]/,
  /\\\((?<round>(?:[^\\]|\\[^()])+)\\\)/,
  /\$(?<dollars>(?:[^$\\\n`]|\\[^\n])+)\$(?![0-9])/,
  /\\./,
]
  .map((pattern) => pattern.source)
  .join("|");
const TEX_SIGN = /\\[A-Za-z]|[\^_=<>]|^\s*[A-Za-z]\s*$|[A-Za-z] ?[-+/] ?\w|\w\(\w\)/;
const TEX_WORDS = /\\[A-Za-z]+(?:\s?\{[^{}]*\})?/g;
const WORDS = /\p{Script=Han}|\b[A-Za-z]{3,}[ ,]+[A-Za-z]{2,}\b|\b(?:and|or|to|for|is)\b/u;

/** The pieces of a text, in order. Their texts join to give it back exactly. */
export function split(markdown: string): Piece[] {
  const span = new RegExp(SPAN, "gms");
  const pieces: Piece[] = [];
  let taken = 0;
  for (let match = span.exec(markdown); match; match = span.exec(markdown)) {
    const { fence, ticks, doubled, square, round, dollars } = match.groups ?? {};
    const tex = doubled ?? square ?? round ?? dollars;
    if (!(tex || fence || ticks)) continue; // an escaped character
    if (dollars && !isFormula(dollars)) {
      span.lastIndex = match.index + 1; // the second dollar sign may yet open a formula
      continue;
    }
    pieces.push({ kind: "prose", text: markdown.slice(taken, match.index) });
    pieces.push(
      tex
        ? { kind: "maths", text: match[0], tex: tex.trim(), display: !!(doubled ?? square) }
        : { kind: "code", text: match[0] },
    );
    taken = span.lastIndex;
  }
  pieces.push({ kind: "prose", text: markdown.slice(taken) });
  return pieces.filter((piece) => piece.text);
}

/** Whether what lies between two dollar signs is maths, and not the text between two prices. */
function isFormula(between: string): boolean {
  const wordy = WORDS.test(between.replace(TEX_WORDS, " "));
  const afterPrice = /^\d/.test(between);
  if (between !== between.trim()) {
    return TEX_SIGN.test(between) && !wordy && !(afterPrice && !between.includes("\\"));
  }
  if (/[/:,;(，、（]$/.test(between)) return between.at(-2) === "\\";
  return !(wordy && afterPrice && !TEX_SIGN.test(between));
}
