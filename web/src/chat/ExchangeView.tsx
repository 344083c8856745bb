import { Paperclip } from "lucide-react";
import { memo, useMemo } from "react";
import type { Artifact, Citation } from "../api/types";
import { counted, t } from "../app/language";
import { ArtifactPart } from "../artifacts/ArtifactPart";
import { openCitation } from "../library/opening";
import { Citations } from "../markdown/links";
import { Markdown } from "../markdown/Markdown";
import { Failure } from "../ui/Loaded";
import { Activity } from "./Activity";
import type { Conversation, Exchange } from "./conversation";
import { bodiesOf, type DraftPart } from "./draft";
import { ReplyActions } from "./ReplyActions";

interface Props {
  exchange: Exchange;
  artifacts: Record<string, Artifact>;
  conversation: Conversation;
}

export const ExchangeView = memo(function ExchangeView({
  exchange,
  artifacts,
  conversation,
}: Props) {
  const { message, options, draft, turn, running } = exchange;
  const parts = turn
    ? turn.parts.map(({ part, body }) => ({ part, text: body, items: [] }))
    : bodiesOf(draft?.parts ?? []);
  const attached = options.attached_ids?.length;
  const problem = exchange.refusal ?? (turn && problemOf(turn.status, turn.error));
  const retry = () =>
    void (turn?.reply || turn?.key === null
      ? conversation.send(message, options)
      : conversation.run(exchange));
  return (
    <article className="exchange" aria-busy={running}>
      <div className="message" hidden={!message}>
        {message}
        {attached ? (
          <small>
            <Paperclip /> {t(counted(attached, "document"), `${attached} 份资料`)}
          </small>
        ) : null}
      </div>
      {draft && <Activity draft={draft} running={running} />}
      {parts.map((part) => (
        <Part
          key={part.part}
          {...{ part, conversation }}
          artifact={artifacts[part.part]}
          citations={turn?.citations}
        />
      ))}
      {running && <span className="pulse" role="img" aria-label={t("Writing", "正在回答")} />}
      {problem ? <Failure error={problem} retry={retry} /> : null}
      {turn && <Sources citations={turn.citations} />}
      {turn?.reply && <ReplyActions turn={turn} conversation={conversation} />}
    </article>
  );
});

function problemOf(status: string, error: string | null): string | null {
  const cut = t("This reply was cut off before it finished.", "这条回答没写完就中断了。");
  return error ?? (status === "done" ? null : cut);
}

interface PartProps {
  part: DraftPart;
  artifact?: Artifact;
  citations?: Citation[];
  conversation: Conversation;
}

function Part({ part, artifact, citations, conversation }: PartProps) {
  const own = useMemo(
    () => citations?.filter((one) => one.part === part.part) ?? [],
    [citations, part.part],
  );
  return (
    <Citations value={own}>
      {artifact || part.step ? (
        <ArtifactPart {...{ part, artifact, conversation }} />
      ) : (
        <Markdown text={part.text} />
      )}
    </Citations>
  );
}

function Sources({ citations }: { citations: Citation[] }) {
  const places = new Map(citations.map((one) => [`${one.document_id} ${one.place}`, one]));
  if (!places.size) return null;
  return (
    <ul className="sources" aria-label={t("Sources", "来源")}>
      {[...places].map(([key, citation]) => (
        <li key={key}>
          <button type="button" onClick={() => openCitation(citation)}>
            <b>{citation.place || citation.document}</b>
            <span>{citation.document}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
