import { Pencil } from "lucide-react";
import useSWR from "swr";
import { api, ok } from "../api/client";
import type { Shapes } from "../api/types";
import { t } from "../app/language";
import { Ask, AskToDelete } from "../ui/Ask";
import { Facts } from "../ui/Facts";
import { Field, type Fields } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Section } from "../ui/Screen";

const SUGGESTED_LANGUAGES = ["en", "zh", "zh-Hant", "es", "fr", "de", "ja", "ko"];

function getLanguageName(tag: string): string {
  return new Intl.DisplayNames(t("en", "zh"), { type: "language" }).of(tag) ?? tag;
}

const labels = () => ({
  level: t("Level", "水平"),
  goals: t("Goals", "目标"),
  preferences: t("Preferences", "偏好"),
  language: t("Replies in", "回答语言"),
  timezone: t("Time zone", "时区"),
});

export function Profile() {
  const profile = useSWR("profile", () => ok(api.GET("/api/profile")));
  const actions = profile.data && (
    <>
      <Correction profile={profile.data} />
      <AskToDelete
        label={t("Forget the profile", "清空档案")}
        onSubmit={() => ok(api.DELETE("/api/profile"))}
      >
        <p>
          {t(
            "Your level, goals and preferences will be forgotten.",
            "你的水平、目标和偏好都将被清除。",
          )}
        </p>
      </AskToDelete>
    </>
  );
  return (
    <Section title={t("Profile", "档案")} actions={actions}>
      <Loaded query={profile}>{(found) => <Known {...found} />}</Loaded>
    </Section>
  );
}

function Known({ level, goals, preferences, language, timezone }: Shapes["Profile"]) {
  const label = labels();
  const [and, none] = [t("; ", "；"), "—"];
  return (
    <Facts
      rows={[
        [label.level, level || none],
        [label.goals, goals?.join(and) || none],
        [label.preferences, preferences?.join(and) || none],
        [label.language, language ? getLanguageName(language) : none],
        [label.timezone, timezone || none],
      ]}
    />
  );
}

function Correction({ profile }: { profile: Shapes["Profile"] }) {
  const label = labels();
  const oneEach = { rows: 2, hint: t("One on each line.", "每行一条。") };
  const tags = new Set([...SUGGESTED_LANGUAGES, profile.language ?? "en"]);
  // The server resolves any other name, but may spell one differently from the browser.
  const parseLanguage = (name: string) =>
    [...tags].find((tag) => getLanguageName(tag) === name) ?? (name || null);
  function save(field: Fields) {
    const lines = (name: string) =>
      field(name)
        .split(/\s*\n\s*/)
        .filter(Boolean);
    const body = {
      level: field("level") || null,
      goals: lines("goals"),
      preferences: lines("preferences"),
      language: parseLanguage(field("language")),
      timezone: field("timezone") || null,
    };
    return ok(api.PATCH("/api/profile", { body }));
  }
  return (
    <Ask icon={Pencil} label={t("Correct the profile", "修改档案")} onSubmit={save}>
      <Field name="level" label={label.level} defaultValue={profile.level ?? ""} maxLength={200} />
      <Field
        name="goals"
        label={label.goals}
        defaultValue={profile.goals?.join("\n")}
        {...oneEach}
      />
      <Field
        name="preferences"
        label={label.preferences}
        defaultValue={profile.preferences?.join("\n")}
        {...oneEach}
      />
      <Field
        name="language"
        label={label.language}
        list="reply-languages"
        defaultValue={profile.language ? getLanguageName(profile.language) : ""}
        hint={t(
          "Any language. Leave it empty for the one that you write in.",
          "可填任何语言。留空则跟随你提问的语言。",
        )}
      />
      <datalist id="reply-languages">
        {[...tags].map((tag) => (
          <option key={tag} value={getLanguageName(tag)} />
        ))}
      </datalist>
      <Field
        name="timezone"
        label={label.timezone}
        defaultValue={profile.timezone ?? ""}
        placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone}
      />
    </Ask>
  );
}
