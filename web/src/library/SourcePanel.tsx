import "./library.css";
import { X } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import useSWR from "swr";
import { api, isMissing, ok } from "../api/client";
import type { Citation, Shapes } from "../api/types";
import { t } from "../app/language";
import { SafeLink } from "../markdown/links";
import { Markdown } from "../markdown/Markdown";
import { Button, IconButton } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { More } from "../ui/More";
import { spanOfClaim, spanOfQuote } from "./marking";
import { openSource, type Source } from "./opening";

const PAGE = 12;
const BEFORE = 2;
const close = () => openSource.set(null);

export default function SourcePanel({ source }: { source: Source }) {
  const panel = useRef<HTMLElement>(null);
  const isWeb = /^https?:/.test(source.document);
  const path = { document: source.document };
  const found = useSWR(isWeb ? null : ["document", source.document], () =>
    ok(api.GET("/api/documents/{document}", { params: { path } })),
  );
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    panel.current?.focus();
    return () => opener?.focus({ preventScroll: true });
  }, []);
  return (
    <aside
      ref={panel}
      className="source"
      tabIndex={-1}
      aria-label={t("Source", "来源")}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <header>
        <div className="spacer">
          <span className="eyebrow">{t("Source", "来源")}</span>
          <h2>{found.data?.name ?? source.citation?.document ?? t("Document", "资料")}</h2>
        </div>
        <IconButton icon={X} label={t("Close", "关闭")} onClick={close} />
      </header>
      <div className="passages" tabIndex={0}>
        {isWeb || isMissing(found.error) ? (
          <Excerpt citation={source.citation} isWeb={isWeb} />
        ) : (
          <Loaded query={found}>
            {({ name }) => (
              <Passages source={{ ...source, reflow: /\.(md|markdown)$/i.test(name) }} />
            )}
          </Loaded>
        )}
      </div>
    </aside>
  );
}

function Excerpt({ citation, isWeb }: { citation?: Citation; isWeb: boolean }) {
  return (
    <div className="stack">
      <p className="muted">
        {isWeb && citation ? (
          <SafeLink href={citation.document_id}>{citation.document_id}</SafeLink>
        ) : (
          t("This document is no longer in your library.", "这份资料已不在资料库中。")
        )}
      </p>
      {citation && <Markdown text={citation.text} />}
    </div>
  );
}

type Opened = Source & { reflow: boolean };

function Passages({ source }: { source: Opened }) {
  const start = Math.max(0, (source.passage ?? 0) - BEFORE);
  const [first, setFirst] = useState(start);
  const earlier = [];
  for (let end = start; end > first; end -= PAGE)
    earlier.unshift([Math.max(0, end - PAGE), end] as const);
  return (
    <>
      {first > 0 && (
        <Button className="quiet more" onClick={() => setFirst(Math.max(0, first - PAGE))}>
          {t("Read what comes before", "查看前文")}
        </Button>
      )}
      {earlier.map(([offset, end]) => (
        <Stretch key={offset} {...{ source, offset }} limit={end - offset} />
      ))}
      <Stretch source={source} offset={start} limit={PAGE} continues />
    </>
  );
}

function Stretch({
  source,
  offset,
  limit,
  continues,
}: {
  source: Opened;
  offset: number;
  limit: number;
  continues?: boolean;
}) {
  const [continued, setContinued] = useState(false);
  const params = { path: { document: source.document }, query: { offset, limit } };
  const page = useSWR(["passages", params], () =>
    ok(api.GET("/api/documents/{document}/passages", { params })),
  );
  return (
    <Loaded query={page}>
      {({ items, next }) => (
        <>
          {items.map((passage, index) => (
            <Passage
              key={passage.number}
              {...{ passage, source }}
              newPlace={passage.place !== items[index - 1]?.place}
            />
          ))}
          {continues && next && !continued && (
            <More onClick={() => setContinued(true)}>{t("Read on", "继续阅读")}</More>
          )}
          {continued && next && <Stretch {...{ source, limit }} offset={next} continues />}
        </>
      )}
    </Loaded>
  );
}

function Passage({
  passage,
  source,
  newPlace,
}: {
  passage: Shapes["PassageView"];
  source: Opened;
  newPlace: boolean;
}) {
  const element = useRef<HTMLDivElement>(null);
  const cited = passage.number === source.passage;
  const marked = useMemo(() => {
    if (!cited) return undefined;
    const { quote, claim } = source;
    return (
      spanOfQuote(passage.text, quote ?? "") ?? spanOfClaim(passage.text, quote ?? claim ?? "")
    );
  }, [cited, passage.text, source]);
  useEffect(() => {
    const scroller = element.current?.parentElement;
    if (!cited || !element.current || !scroller) return;
    // Formulas load late, and move what is below them.
    const watcher = new ResizeObserver(() =>
      (element.current?.querySelector("mark") ?? element.current)?.scrollIntoView({
        block: "center",
      }),
    );
    for (const sibling of scroller.children) watcher.observe(sibling);
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      scroller.addEventListener(type, () => watcher.disconnect(), { once: true, passive: true });
    }
    return () => watcher.disconnect();
  }, [cited]);
  return (
    <div ref={element} className="passage" aria-current={cited ? "location" : undefined}>
      {(newPlace || cited) && !passage.text.startsWith("#") && <small>{passage.place}</small>}
      <Markdown text={passage.text} marked={marked} reflow={source.reflow} />
    </div>
  );
}
