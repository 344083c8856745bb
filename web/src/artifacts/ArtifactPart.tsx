import "./artifacts.css";
import { lazy, use, useRef } from "react";
import type { Artifact, Question, Shapes } from "../api/types";
import type { Conversation } from "../chat/conversation";
import type { DraftPart } from "../chat/draft";
import { Citations } from "../markdown/links";
import { Inline, Markdown } from "../markdown/Markdown";
import { Boundary } from "../ui/Boundary";
import { Exports } from "./Exports";
import { skillIcon, skillName } from "./skills";

const Quiz = lazy(() => import("./Quiz"));
const Flashcards = lazy(() => import("./Flashcards"));
const MindMap = lazy(() => import("./MindMap"));

interface Props {
  part: DraftPart;
  /** Missing until its turn is recorded. Till then it is drawn from the part's events. */
  artifact?: Artifact;
  conversation: Conversation;
}

export function ArtifactPart({ part, artifact, conversation }: Props) {
  const frame = useRef<HTMLElement>(null);
  const skill = artifact?.type ?? part.step?.skill ?? "";
  const topic = artifact?.topic ?? part.step?.topic ?? "";
  const items = artifact?.items ?? part.items;
  const Icon = skillIcon(skill);
  if (!artifact && !part.text) return null;
  const ask = (message: string) => void conversation.send(message);
  const widget = () => {
    switch (skill) {
      case "quiz":
        return (
          <Quiz
            questions={items as Question[]}
            sitting={artifact?.sitting}
            play={(move) => conversation.play(part.part, move)}
            onMore={() => ask(`/quiz ${items.length} ${topic}`)}
          />
        );
      case "flashcards":
        return <Flashcards written={items as Shapes["FlashcardItem"][]} artifact={artifact} />;
      case "mindmap":
        return <MindMap topic={topic} branches={items as Shapes["BranchItem"][]} ask={ask} />;
      default:
        return null;
    }
  };
  const drawn = widget();
  return (
    <section ref={frame} className="artifact" data-skill={skill}>
      <header>
        <div>
          <span className="eyebrow">
            <Icon /> {skillName(skill)}
          </span>
          <h2>
            <Inline text={topic} />
          </h2>
        </div>
        {artifact && <Exports artifact={artifact} frame={frame} />}
      </header>
      {drawn && <Boundary>{drawn}</Boundary>}
      {(artifact || !drawn) && part.text && <Markdown text={part.text} />}
      <PrintedSources />
    </section>
  );
}

/** On screen a citation opens its source. On paper it needs a list. */
function PrintedSources() {
  return (
    <ol className="printed-sources">
      {use(Citations).map(({ label, document, place }) => (
        <li key={label} value={label.slice(1)}>
          {[document, place].filter(Boolean).join(", ")}
        </li>
      ))}
    </ol>
  );
}
