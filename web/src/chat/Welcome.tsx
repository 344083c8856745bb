import type { ReactNode } from "react";
import { useDocuments, useQueueLength } from "../api/queries";
import { counted, t } from "../app/language";
import { Link } from "../app/navigation";
import { skillIcon, skillName } from "../artifacts/skills";
import { requestsAbout } from "../library/requests";
import { ModelLine } from "../settings/ModelLine";
import { startSession } from "./conversation";

export function Welcome({ children }: { children: ReactNode }) {
  const due = useQueueLength().data;
  const documents = useDocuments();
  const newest = documents.data?.[0];
  const options = { attached_ids: newest ? [newest.id] : [] };
  const examples = newest
    ? requestsAbout(newest)
    : {
        explain: t("Explain eigenvalues with an example", "解释一下特征值"),
        quiz: t("Quiz me on the French Revolution", "出5道关于法国大革命的题"),
        flashcards: t("Make 8 flashcards on cell biology", "做8张细胞生物学的闪卡"),
        mindmap: t("Make a mind map of supply and demand", "画一张供给与需求的思维导图"),
      };
  return (
    <div className="welcome">
      <h1>{t("What shall we study?", "今天想学点什么？")}</h1>
      <p className="muted">
        {due ? (
          <Link href="/app/review">
            {t(`${counted(due, "card")} to review today`, `今天有 ${due} 张卡片要复习`)}
          </Link>
        ) : (
          t(
            "Drop in your slides or notes, and answers will cite them.",
            "把课件或笔记拖进来，回答就会注明出处。",
          )
        )}
      </p>
      {children}
      <ul
        className="examples"
        aria-busy={!documents.data && !documents.error}
        aria-label={t("Examples", "示例")}
      >
        {Object.entries(examples).map(([skill, message]) => {
          const Icon = skillIcon(skill);
          return (
            <li key={skill}>
              <button type="button" onClick={() => startSession(message, options)}>
                <span className="eyebrow">
                  <Icon /> {skillName(skill)}
                </span>
                {message}
              </button>
            </li>
          );
        })}
      </ul>
      <ModelLine />
    </div>
  );
}
