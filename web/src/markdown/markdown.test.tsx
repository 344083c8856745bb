import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { spanOfClaim, spanOfQuote } from "../library/marking";
import { Markdown } from "./Markdown";
import { split } from "./maths";
import type { Reading } from "./parsing";

const drawn = (text: string, reading: Reading = {}) =>
  renderToStaticMarkup(<Markdown text={text} {...reading} />);

test.each([
  ["$a$, $$b$$, \\(c\\) and \\[d\\]", ["a", "b", "c", "d"]],
  ["$5 and $10", []],
  ["from $5-$10, or US$20/$30", []],
  ["售价$5，折后$3", []],
  ["It costs $5, so $x = 5$", ["x = 5"]],
  ["$ x^2 $ and 面积$S$为", ["x^2", "S"]],
  ["`$a$` and \\$b\\$", []],
  ["```sh\necho $a $b$\n```\n$c$", ["c"]],
  ["$$\na\n\n- b\n$$", ["a\n\n- b"]],
])("the formulas of %j", (text, formulas) => {
  const pieces = split(text);
  expect(pieces.flatMap((piece) => (piece.kind === "maths" ? piece.tex : []))).toEqual(formulas);
  expect(pieces.map((piece) => piece.text).join("")).toBe(text);
});

test.each([
  ["**注意：**导数", "<strong>注意：</strong>导数"],
  ["a <b>c</b> &amp; d", "a &lt;b&gt;c&lt;/b&gt; &amp; d"],
  ["[x](javascript:alert(1))", "<p>x</p>"],
  ["[x](//elsewhere.example)", "<p>x</p>"],
  ["![cell](https://elsewhere.example/a.png)", "[cell]"],
  ["![cell](images/a1.png)", 'src="/api/images/a1.png"'],
  ["[deck](/api/downloads/a.apkg)", 'href="/api/downloads/a.apkg"'],
  ["| a |\n|---|\n| $|x|$ |", "|x|"],
  ["| a |\n|---|\n| one<br>two |", "one<br/>two"],
  ["$a_1 * b_2 * c$", "a_1 * b_2 * c"],
  ["[S1]: the book", "the book"],
  ["from 3~5 to 6~8", "from 3~5 to 6~8"],
])("%j is drawn with %j", (text, markup) => {
  expect(drawn(text)).toContain(markup);
});

test.each(["$", "\\(", "\\[a", "$$a", "**a ", "[", "`", "> ", "- ", "1. ", "*a"])(
  "a long run of %j is still shown",
  (mark) => {
    expect(drawn(`${mark.repeat(3000)} x`)).toContain("x");
  },
);

test("wrapped Chinese is joined without a space", () => {
  expect(drawn("导数，\n即变\n化率。\nSee\nbelow", { reflow: true })).toContain(
    "导数，即变化率。See\nbelow",
  );
});

test("a quote is marked whatever its spacing and emphasis", () => {
  const passage = "Cells divide. The *nucleus*\nholds DNA. Walls are rigid.";
  const marked = spanOfQuote(passage, "the nucleus holds DNA");
  expect(drawn(passage, { marked, reflow: true })).toContain(
    "Cells divide. <mark>The</mark> <em><mark>nucleus</mark></em>\n<mark>holds DNA</mark>. Walls",
  );
  expect(spanOfQuote(passage, "not there")).toBeUndefined();
});

test.each([
  [
    "Cells divide. The nucleus holds genetic code.",
    "genetic code is in the nucleus",
    "The nucleus holds genetic code.",
  ],
  ["细胞会分裂。植物利用阳光制造养分。", "植物用阳光制造养分", "植物利用阳光制造养分。"],
  ["Cells divide. Walls are rigid.", "something else", "Cells divide. Walls are rigid."],
])("in %j, the claim %j marks %j", (passage, claim, sentence) => {
  expect(passage.slice(...spanOfClaim(passage, claim))).toBe(sentence);
});
