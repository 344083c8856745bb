import "./today.css";
import useSWR from "swr";
import { api, ok } from "../api/client";
import { queueLength } from "../api/queries";
import type { Shapes } from "../api/types";
import { dayName } from "../app/formats";
import { counted, t } from "../app/language";
import { Link } from "../app/navigation";
import { Loaded } from "../ui/Loaded";
import { Screen } from "../ui/Screen";
import { Coverage, Forecast, Mastery } from "./charts";
import { Mocks } from "./Mocks";
import { Plans } from "./Plans";

const FORECAST_DAYS = 14;

export default function Today() {
  const progress = useSWR("progress", () =>
    ok(api.GET("/api/progress", { params: { query: { days: FORECAST_DAYS } } })),
  );
  const date =
    progress.data &&
    dayName(progress.data.today, { weekday: "long", month: "long", day: "numeric" });
  return (
    <Screen title={t("Today", "今天")} lead={date}>
      <Loaded query={progress}>
        {(found) => (
          <>
            <Due {...found} />
            <Plans today={found.today} />
            <Mocks />
            <Mastery {...found} />
            <Coverage {...found} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Due({ counts, forecast }: Shapes["Progress"]) {
  const { learning, reviewed_today: done } = counts;
  const review = counts.review + counts.ahead;
  const due = queueLength(counts);
  const idle = done
    ? t(`You reviewed ${counted(done, "card")} today.`, `今天已复习 ${done} 张。`)
    : t(
        "Flashcards, and questions that you miss, come back here when they are due.",
        "闪卡和错题到期后，会出现在这里。",
      );
  return (
    <div className="panel due">
      <div className="stack">
        <h2>
          {due
            ? t(`${counted(due, "card")} to review`, `${due} 张卡片待复习`)
            : t("Nothing is due", "没有待复习的卡片")}
        </h2>
        <p className="muted">
          {due
            ? t(
                `${counts.new} new · ${learning} learning · ${review} to revise`,
                `新卡 ${counts.new} · 学习中 ${learning} · 复习 ${review}`,
              )
            : idle}
        </p>
        {due > 0 && (
          <Link className="button primary" href="/app/review">
            {t("Start review", "开始复习")}
          </Link>
        )}
      </div>
      {forecast.some((day) => day.cards) && <Forecast days={forecast} />}
    </div>
  );
}
