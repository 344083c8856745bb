// What the tutor does beside writing: its plan, thinking, tools and closest passage.
import { Check, Circle, LoaderCircle, X } from "lucide-react";
import type { Shapes } from "../api/types";
import { t } from "../app/language";
import { skillName } from "../artifacts/skills";
import { openCitation } from "../library/opening";
import { Markdown } from "../markdown/Markdown";
import type { Draft } from "./draft";

const ICONS = { waiting: Circle, running: LoaderCircle, done: Check, failed: X };

export function Activity({ draft, running }: { draft: Draft; running: boolean }) {
  const { thinking, tools, notices, progress, passage } = draft;
  const steps = draft.parts.flatMap((part) => part.step ?? []);
  const statuses = {
    waiting: t("waiting", "等待中"),
    running: t("under way", "进行中"),
    done: t("done", "已完成"),
    failed: t("failed", "失败"),
  };
  return (
    <div className="activity">
      {notices.map((notice) => (
        <p key={notice}>{notice}</p>
      ))}
      {passage && <ClosestPassage passage={passage} />}
      {running && progress && (
        <label>
          {progress.what} <progress value={progress.done} max={progress.total} />
        </label>
      )}
      {steps.length > 1 && (
        <ol className="steps" aria-label={t("Plan", "计划")}>
          {steps.map(({ part, skill, status }) => {
            const Icon = ICONS[status];
            return (
              <li key={part} data-status={status}>
                <Icon />
                {skillName(skill)}
                <span className="unseen">{statuses[status]}</span>
              </li>
            );
          })}
        </ol>
      )}
      {thinking && (
        <details>
          <summary>{t("Thinking", "思考过程")}</summary>
          <p>{thinking}</p>
        </details>
      )}
      {tools.map((tool, index) => (
        <details key={index}>
          <summary>{toolName(tool.name)}</summary>
          <p>{Object.values(tool.arguments).flat().join(" · ") || tool.name}</p>
        </details>
      ))}
    </div>
  );
}

function ClosestPassage({ passage }: { passage: Shapes["PassageEvent"] }) {
  const openPassage = () => openCitation({ ...passage, label: "", part: "" }, passage.text);
  return (
    <figure aria-label={t("Closest passage", "最相关的原文")}>
      <Markdown text={passage.text} />
      <figcaption>
        <button type="button" onClick={openPassage}>
          {[passage.document, passage.place].filter(Boolean).join(", ")}
        </button>
      </figcaption>
    </figure>
  );
}

function toolName(name: string): string {
  if (name === "web_search") return t("Searched the web", "搜索了网页");
  if (name === "start_skill") return t("Made a plan", "制定了计划");
  return t("Looked something up", "查阅了资料");
}
