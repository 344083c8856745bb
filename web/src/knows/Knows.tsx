import useSWR from "swr";
import { api, ok } from "../api/client";
import { t } from "../app/language";
import { Loaded } from "../ui/Loaded";
import { Meter } from "../ui/Meter";
import { Screen, Section } from "../ui/Screen";
import { Memories } from "./Memories";
import { modeName } from "./modes";
import { Profile } from "./Profile";

export default function Knows() {
  return (
    <Screen
      title={t("What the tutor knows", "导师了解的你")}
      lead={t("All of it can be corrected or deleted.", "每一条都可以修改或删除。")}
    >
      <Profile />
      <Memories />
      <Ratings />
    </Screen>
  );
}

function Ratings() {
  const totals = useSWR("ratings", () => ok(api.GET("/api/ratings")));
  const lead = totals.data?.length
    ? t(
        "Replies that you found helpful, by how hard the tutor thought.",
        "你觉得有帮助的回答，按思考方式统计。",
      )
    : t(
        "Rate a reply with the thumbs below it, and it is counted here.",
        "点回答下方的拇指即可评价，结果会汇总在这里。",
      );
  return (
    <Section title={t("Your ratings", "你的评价")} lead={lead}>
      <Loaded query={totals}>
        {(found) =>
          found.map(({ mode, helpful, unhelpful }) => (
            <Meter
              key={mode}
              share={helpful / (helpful + unhelpful || 1)}
              figure={`${helpful} / ${helpful + unhelpful}`}
            >
              {modeName(mode)}
            </Meter>
          ))
        }
      </Loaded>
    </Section>
  );
}
