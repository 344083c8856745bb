// Markdown as tokens. Formulas and marks pass through the lexer between Unicode non-characters,
// where it cannot take their `_`, `*` and `|` for its own.
import { Marked, type Token } from "marked";
import { split } from "./maths";

export type Span = readonly [start: number, end: number];
export interface Reading {
  marked?: Span;
  /** A line break within a paragraph is only where its author's editor wrapped it. */
  reflow?: boolean;
}
export type Run =
  | { kind: "text" | "mark"; text: string }
  | { kind: "citation"; label: string; punctuation: string }
  | { kind: "maths"; tex: string; display: boolean };

const RESERVED = /[\ufdd0-\ufdd3]/g;
const RUN =
  /\ufdd0([di])([\da-f]*)\ufdd1|\ufdd2([^\ufdd3]*)\ufdd3| ?\[(S\d+)\]([.,;:。，；：、]?)/g;
const WORDS = /\p{L}(?:[\p{L}\p{N} ,.;'’“”，。、；：%-]*[\p{L}\p{N},.;，。、；：”%])?/gu;
/** The lexer calls itself for each level of a quote or list. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d{1,9}[.)] )){20}/gm;
/** A browser shows a line break as a space, which Chinese has no use for. */
const WRAPPED_CHINESE =
  /(?<=[，。、；：？！）]\ufdd3?)\n|(?<=\p{Script=Han})\n(?=\p{Script=Han})/gu;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\xa0" };

const markdown = new Marked({
  breaks: true,
  // What looks like HTML is text, and "[S1]: …" defines no link.
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
    def: () => undefined,
    del: (source) => (source.startsWith("~~") ? false : undefined), // 3~5 is a range
  },
  extensions: [
    {
      // A cell of a table has no other way to break a line.
      name: "br",
      level: "inline",
      tokenizer(source) {
        const raw = /^<br ?\/?>/i.exec(source)?.[0];
        return raw ? { type: "br", raw } : undefined;
      },
    },
    {
      // CommonMark does not close **加粗。**再 before a letter, and Chinese has no space to add.
      name: "strong",
      level: "inline",
      tokenizer(source) {
        const found = /^\*\*([^\s*](?:[^*\n]{0,300}[^\s*])?)\*\*/.exec(source);
        if (!found?.[1]) return undefined;
        return { type: "strong", raw: found[0], tokens: this.lexer.inlineTokens(found[1]) };
      },
    },
  ],
});

export function blocksOf(text: string, { marked, reflow }: Reading = {}): Token[] {
  const shallow = protect(text, marked).replace(TOO_DEEP, "\u200b$&");
  return markdown.lexer(shallow, { ...markdown.defaults, breaks: !reflow });
}

export function inlineOf(text: string): Token[] {
  return new markdown.Lexer(markdown.defaults).inlineTokens(protect(text));
}

function protect(text: string, [start, end]: Span = [0, 0]): string {
  let offset = 0;
  const pieces = split(text.replace(RESERVED, "\ufffd")).map((piece) => {
    const [from, to] = [Math.max(0, start - offset), Math.max(0, end - offset)];
    offset += piece.text.length;
    if (piece.kind === "maths")
      return `\ufdd0${piece.display ? "d" : "i"}${encode(piece.tex)}\ufdd1`;
    if (piece.kind === "code") return piece.text;
    const within = piece.text.slice(from, to).replace(WORDS, "\ufdd2$&\ufdd3");
    return piece.text.slice(0, from) + within + piece.text.slice(to);
  });
  return pieces.join("");
}

/** What a token's text is made of. */
export function runsOf(wrapped: string): Run[] {
  const text = wrapped.replace(WRAPPED_CHINESE, "");
  const runs: Run[] = [];
  let taken = 0;
  for (const match of text.matchAll(RUN)) {
    const [whole, mode, tex = "", marked = "", label, punctuation = ""] = match;
    runs.push({ kind: "text", text: withoutEntities(text.slice(taken, match.index)) });
    if (mode) runs.push({ kind: "maths", tex: decode(tex), display: mode === "d" });
    else
      runs.push(label ? { kind: "citation", label, punctuation } : { kind: "mark", text: marked });
    taken = match.index + whole.length;
  }
  return [...runs, { kind: "text", text: withoutEntities(text.slice(taken)) }];
}

/** A token's text where no formula or mark can be shown, as in code or an address. */
export function plain(text: string): string {
  return text
    .replace(/\ufdd0[di]([\da-f]*)\ufdd1/g, (_, tex) => `$${decode(tex)}$`)
    .replace(RESERVED, "");
}

function withoutEntities(text: string): string {
  return text
    .replace(RESERVED, "")
    .replace(/&(amp|lt|gt|quot|nbsp);|&#(\d{1,5});/g, (_, name, code) =>
      name ? (ENTITIES[name] ?? "") : String.fromCodePoint(code),
    );
}

function encode(tex: string): string {
  return tex.replace(/./gs, (unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
}

function decode(hex: string): string {
  return hex.replace(/.{4}/g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)));
}
