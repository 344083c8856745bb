import { CalendarArrowDown, Check, Pencil, Plus } from "lucide-react";
import useSWR from "swr";
import { api, ok } from "../api/client";
import { download } from "../api/files";
import { refresh } from "../api/queries";
import type { Shapes } from "../api/types";
import { DAY_MS, dayName, inDays } from "../app/formats";
import { counted, t } from "../app/language";
import { openSource } from "../library/opening";
import { Ask, AskToDelete } from "../ui/Ask";
import { Button, IconButton } from "../ui/Button";
import { Field, type Fields } from "../ui/Form";
import { Failure, Loaded } from "../ui/Loaded";
import { Section } from "../ui/Screen";

const USUAL_MINUTES = 45;
const SHORT_DAY = { weekday: "short", month: "short", day: "numeric" } as const;
const timing = (field: Fields) => ({ day: field("day"), minutes: Number(field("minutes")) });

export function Plans({ today }: { today: string }) {
  const plans = useSWR("plans", () => ok(api.GET("/api/plans")));
  const create = (field: Fields) =>
    ok(api.POST("/api/plans", { body: { title: field("title"), ...timing(field) } }));
  const add = (
    <Ask
      worded
      icon={Plus}
      label={t("Plan for an exam", "制定备考计划")}
      action={t("Make the plan", "生成计划")}
      onSubmit={create}
    >
      <Field
        name="title"
        label={t("Subject", "科目")}
        maxLength={200}
        hint={t("Leave it empty to cover your whole library.", "留空则覆盖整个资料库。")}
      />
      <Timing today={today} />
    </Ask>
  );
  const none = t(
    "Give the date, and your material is spread over the days that are left.",
    "填上考试日期，资料会被分配到剩下的每一天。",
  );
  return (
    <Section
      title={t("Exams", "备考")}
      actions={add}
      lead={plans.data?.length === 0 ? none : undefined}
    >
      <Loaded query={plans}>
        {(found) => found.map((plan) => <Plan key={plan.exam.id} {...{ plan, today }} />)}
      </Loaded>
    </Section>
  );
}

function Timing({ today, exam }: { today: string; exam?: Shapes["Exam"] }) {
  return (
    <>
      <Field
        name="day"
        type="date"
        label={t("Day of the exam", "考试日期")}
        min={today}
        defaultValue={exam?.day}
        required
      />
      <Field
        name="minutes"
        type="number"
        label={t("Minutes a day", "每天学习分钟数")}
        min={5}
        defaultValue={exam?.minutes ?? USUAL_MINUTES}
        required
      />
    </>
  );
}

function Plan({ plan, today }: { plan: Shapes["PlanView"]; today: string }) {
  const { exam, layout, minutes_needed: needed } = plan;
  const params = { path: { exam: exam.id } };
  const left = Math.round((Date.parse(exam.day) - Date.parse(today)) / DAY_MS);
  const [first, ...later] = layout.days;
  const change = (body: Shapes["PlanChange"]) =>
    ok(api.PATCH("/api/plans/{exam}", { params, body }));
  return (
    <div className="stack plan">
      <div className="row">
        <div className="spacer">
          <h3>{exam.title || t("Exam", "考试")}</h3>
          <small>
            {dayName(exam.day, SHORT_DAY)} · {inDays(left)}
          </small>
        </div>
        <IconButton
          icon={CalendarArrowDown}
          label={t("Export to a calendar", "导出到日历")}
          onClick={() => download("ics")}
        />
        <Ask
          icon={Pencil}
          label={t("Change the plan", "修改计划")}
          onSubmit={(field) => change(timing(field))}
        >
          <Timing {...{ today, exam }} />
        </Ask>
        <AskToDelete
          label={t("Delete the plan", "删除计划")}
          onSubmit={() => ok(api.DELETE("/api/plans/{exam}", { params }))}
        >
          <p>{t("Your cards and progress stay.", "卡片和学习进度会保留。")}</p>
        </AskToDelete>
      </div>
      {!layout.fits && (
        <Failure
          error={t(
            `Not everything fits in ${exam.minutes} minutes a day. It needs ${needed}.`,
            `每天 ${exam.minutes} 分钟学不完，需要 ${needed} 分钟。`,
          )}
        >
          <Button onClick={() => change({ minutes: needed }).then(refresh)}>
            {t(`Take ${needed} minutes`, `改为 ${needed} 分钟`)}
          </Button>
        </Failure>
      )}
      {first && <Day day={first} name={t("Today", "今天")} />}
      {first?.sittings.length ? (
        <Button
          icon={Check}
          onClick={() => ok(api.POST("/api/plans/{exam}/done", { params })).then(refresh)}
        >
          {t("I have studied this", "今天的学完了")}
        </Button>
      ) : null}
      {later.length > 0 && (
        <details>
          <summary>{t("The days after", "之后的安排")}</summary>
          {later.map((day) => (
            <Day key={day.day} day={day} name={dayName(day.day, SHORT_DAY)} />
          ))}
        </details>
      )}
    </div>
  );
}

function Day({ day, name }: { day: Shapes["PlanDay"]; name: string }) {
  return (
    <div className="day">
      <span className="muted">{name}</span>
      <ul>
        {day.sittings.map(({ part: { title, document, first }, minutes }, index) => (
          <li key={index}>
            {document ? (
              <button type="button" onClick={() => openSource.set({ document, passage: first })}>
                {title}
              </button>
            ) : (
              title
            )}{" "}
            <small>{t(`${minutes} min`, `${minutes} 分钟`)}</small>
          </li>
        ))}
        {day.cards > 0 && (
          <li>{t(`Review ${counted(day.cards, "card")}`, `复习 ${day.cards} 张卡片`)}</li>
        )}
        {!day.minutes && <li className="muted">{t("Nothing to do", "没有任务")}</li>}
      </ul>
    </div>
  );
}
