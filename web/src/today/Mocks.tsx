import { Timer } from "lucide-react";
import useSWR from "swr";
import { api, ok } from "../api/client";
import { scoreOf, shortDate } from "../app/formats";
import { t } from "../app/language";
import { Link, sessionAddress } from "../app/navigation";
import { startSession } from "../chat/conversation";
import { Ask } from "../ui/Ask";
import { Field, type Fields } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Section } from "../ui/Screen";

function sit(field: Fields): void {
  const [topic, count, minutes] = [field("topic"), field("count"), field("minutes")];
  startSession(
    t(
      `Give me a mock exam${topic && ` on ${topic}`}, ${count} questions, ${minutes} minutes`,
      `来一场${topic && `${topic}的`}模拟考试，${count}道题，${minutes}分钟`,
    ),
  );
}

export function Mocks() {
  const mocks = useSWR("mocks", async () => {
    const { items } = await ok(
      api.GET("/api/artifacts", { params: { query: { skill: "quiz", limit: 200 } } }),
    );
    return items.filter((quiz) => quiz.sitting?.deadline);
  });
  const start = (
    <Ask
      worded
      icon={Timer}
      label={t("Sit a mock exam", "来一场模拟考试")}
      action={t("Start", "开始")}
      onSubmit={sit}
    >
      <Field
        name="topic"
        label={t("Topic", "主题")}
        maxLength={200}
        hint={t("Leave it empty to mix what you have studied.", "留空则混合你学过的内容。")}
      />
      <Field
        name="count"
        type="number"
        label={t("Questions", "题数")}
        min={1}
        max={50}
        defaultValue={10}
        required
      />
      <Field
        name="minutes"
        type="number"
        label={t("Minutes", "分钟")}
        min={1}
        max={600}
        defaultValue={20}
        required
      />
    </Ask>
  );
  const none = t(
    "Against the clock, with no hints, and marked at the end.",
    "限时作答，没有提示，交卷后统一批改。",
  );
  return (
    <Section
      title={t("Mock exams", "模拟考试")}
      actions={start}
      lead={mocks.data?.length === 0 ? none : undefined}
    >
      <Loaded query={mocks}>
        {(found) =>
          found.map(({ id, topic, session, created, sitting }) => (
            <p key={id} className="row">
              <span className="spacer">
                <Link href={sessionAddress(session)}>{topic}</Link>{" "}
                <small>{shortDate(created)}</small>
              </span>
              {!sitting || sitting.holds_back ? t("Not handed in", "未交卷") : scoreOf(sitting)}
            </p>
          ))
        }
      </Loaded>
    </Section>
  );
}
