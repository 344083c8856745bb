// Tokens become React elements. No string is ever parsed as HTML, so text stays text.
import "./prose.css";
import type { MarkedToken, Token, Tokens } from "marked";
import { lazy, memo, type ReactNode, useMemo } from "react";
import { Boundary } from "../ui/Boundary";
import { CodeBlock } from "./CodeBlock";
import { CitationChip, Picture, SafeLink } from "./links";
import { blocksOf, inlineOf, plain, type Reading, runsOf } from "./parsing";

const Formula = lazy(() => import("./Formula"));

export const Markdown = memo(function Markdown({
  text,
  marked,
  reflow,
}: Reading & { text: string }) {
  const blocks = useMemo(() => blocksOf(text, { marked, reflow }), [text, marked, reflow]);
  return (
    <div className="prose">
      {blocks.map((token, index) => (
        <Block key={index} token={token} />
      ))}
    </div>
  );
});

/** For a label or an option, where "1." or "> 5" starts no list or quote. */
export const Inline = memo(function Inline({ text }: { text: string }) {
  return <span>{all(inlineOf(text))}</span>;
});

/** While a reply streams, only its last block is drawn again. */
const Block = memo(
  ({ token }: { token: Token }) => <Node token={token as MarkedToken} />,
  (before, after) => before.token.raw === after.token.raw,
);

function all(tokens: Token[] = []): ReactNode {
  return tokens.map((token, index) => <Node key={index} token={token as MarkedToken} />);
}

function Node({ token }: { token: MarkedToken }): ReactNode {
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "heading": {
      const Heading = token.depth < 3 ? "h2" : token.depth === 3 ? "h3" : "h4";
      return <Heading>{all(token.tokens)}</Heading>;
    }
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <token.type>{all(token.tokens)}</token.type>;
    case "br":
    case "hr":
      return <token.type />;
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{all(token.items)}</ol>
      ) : (
        <ul data-lettered={token.items.every((item) => /^[A-Z]\. /.test(item.text))}>
          {all(token.items)}
        </ul>
      );
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table token={token} />;
    case "code":
      return <CodeBlock code={plain(token.text)} language={token.lang?.split(/\s/)[0] ?? ""} />;
    case "codespan":
      return <code>{plain(token.text)}</code>;
    case "link":
      return <SafeLink href={plain(token.href)}>{all(token.tokens)}</SafeLink>;
    case "image":
      return <Picture source={plain(token.href)} words={plain(token.text)} />;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? all(token.tokens) : <Text text={token.text} />;
    default:
      return plain(token.raw);
  }
}

function Text({ text }: { text: string }) {
  return runsOf(text).map((run, index) => {
    if (run.kind === "citation") {
      return (
        <span key={index} className="unbroken">
          <CitationChip label={run.label} />
          {run.punctuation}
        </span>
      );
    }
    if (run.kind !== "maths")
      return run.kind === "mark" ? <mark key={index}>{run.text}</mark> : run.text;
    return (
      <Boundary key={index} instead={<span className="muted">{run.tex}</span>}>
        <Formula tex={run.tex} display={run.display} />
      </Boundary>
    );
  });
}

function Table({ token }: { token: Tokens.Table }) {
  const row = (cells: Tokens.TableCell[], Cell: "th" | "td", key = 0) => (
    <tr key={key}>
      {cells.map((cell, index) => (
        <Cell key={index} style={{ textAlign: cell.align ?? undefined }}>
          {all(cell.tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <div className="scrolls" tabIndex={0}>
      <table>
        <thead>{row(token.header, "th")}</thead>
        <tbody>{token.rows.map((cells, index) => row(cells, "td", index))}</tbody>
      </table>
    </div>
  );
}
