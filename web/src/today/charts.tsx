import { ListChecks } from "lucide-react";
import type { Shapes } from "../api/types";
import { dayName, percent } from "../app/formats";
import { counted, t } from "../app/language";
import { startSession } from "../chat/conversation";
import { openSource } from "../library/opening";
import { Inline } from "../markdown/Markdown";
import { IconButton } from "../ui/Button";
import { Meter } from "../ui/Meter";
import { Section } from "../ui/Screen";

type Progress = Shapes["Progress"];

export function Forecast({ days }: { days: Progress["forecast"] }) {
  const most = Math.max(...days.map((day) => day.cards));
  return (
    <figure className="forecast">
      <ol>
        {days.map(({ day, cards }) => (
          <li key={day}>
            <span className="unseen">{`${dayName(day, { dateStyle: "long" })}: ${t(counted(cards, "card"), `${cards} 张`)}`}</span>
            <span aria-hidden>{cards || ""}</span>
            <i style={{ height: `${(4 * cards) / most}rem` }} />
            <span aria-hidden>{dayName(day, { weekday: "narrow" })}</span>
          </li>
        ))}
      </ol>
      <figcaption>
        {t(`Reviews in the next ${days.length} days`, `未来 ${days.length} 天的复习量`)}
      </figcaption>
    </figure>
  );
}

function QuizMe({ topic, documents }: { topic: string; documents?: string[] }) {
  return (
    <IconButton
      icon={ListChecks}
      label={t(`Quiz me on ${topic}`, `考考我：${topic}`)}
      onClick={() => startSession(`/quiz ${topic}`, { recall_documents: documents })}
    />
  );
}

export function Mastery({ masteries }: Progress) {
  const lead = masteries.length
    ? t("From your answers and reviews, weakest first.", "根据你的作答和复习估算，薄弱的排在前面。")
    : t(
        "Take a quiz, and each topic will show here.",
        "做一次测验，各个主题的掌握程度就会显示在这里。",
      );
  return (
    <Section title={t("Mastery", "掌握程度")} lead={lead}>
      <ul>
        {masteries
          .toSorted((a, b) => a.level - b.level)
          .map(({ topic, level }) => (
            <li key={topic} className="row">
              <div className="spacer">
                <Meter share={level} figure={percent(level)}>
                  <Inline text={topic} />
                </Meter>
              </div>
              <QuizMe topic={topic} />
            </li>
          ))}
      </ul>
    </Section>
  );
}

export function Coverage({ documents }: Progress) {
  if (!documents.length) return null;
  return (
    <Section
      title={t("Coverage", "覆盖情况")}
      lead={t(
        "The parts of each document that you have practised.",
        "每份资料中你已经练过的部分。",
      )}
    >
      {documents.map(({ document, name, parts }) => (
        <details key={document} className="coverage" open={documents.length === 1}>
          <summary>
            <span className="metered">
              <span>{name}</span>
              <span className="parts">
                {parts.map((part, index) => (
                  <i key={index} title={part.title} data-practised={part.practised} />
                ))}
              </span>
              <span>
                {parts.filter((part) => part.practised).length} / {parts.length}
              </span>
            </span>
          </summary>
          <ul>
            {parts.map((part, index) => (
              <li key={index} className="row">
                <button
                  type="button"
                  className="spacer"
                  onClick={() => openSource.set({ document, passage: part.first })}
                >
                  {part.title || name}
                </button>
                <small>{part.practised ? t("practised", "已练") : t("not yet", "未练")}</small>
                <QuizMe topic={part.title || name} documents={[document]} />
              </li>
            ))}
          </ul>
        </details>
      ))}
    </Section>
  );
}
