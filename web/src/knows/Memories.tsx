import { Pencil, Plus } from "lucide-react";
import { api, ok } from "../api/client";
import { usePages } from "../api/queries";
import type { Shapes } from "../api/types";
import { shortDate } from "../app/formats";
import { t } from "../app/language";
import { Ask, AskToDelete } from "../ui/Ask";
import { Field } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Section } from "../ui/Screen";

export function Memories() {
  const memories = usePages(["memories"], (offset) =>
    ok(api.GET("/api/memories", { params: { query: { offset } } })),
  );
  const add = (
    <Ask
      worded
      icon={Plus}
      label={t("Add a memory", "添加记忆")}
      onSubmit={(field) => ok(api.POST("/api/memories", { body: { text: field("text") } }))}
    >
      <Text />
    </Ask>
  );
  const none = t(
    "Say “remember that I learn best from examples”, and it will be here.",
    "对导师说“记住我喜欢看例子”，它就会记在这里。",
  );
  return (
    <Section
      title={t("Memories", "记忆")}
      actions={add}
      lead={memories.data?.length === 0 ? none : undefined}
    >
      <Loaded query={memories}>
        {(found) => (
          <ul className="list">
            {found.map((memory) => (
              <Memory key={memory.id} {...memory} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function Text({ text }: { text?: string }) {
  return (
    <Field
      name="text"
      label={t("What to remember", "要记住的内容")}
      rows={3}
      defaultValue={text}
      maxLength={500}
      required
    />
  );
}

function RedactionNote() {
  return (
    <p>
      {t(
        "The old wording is taken out of your past sessions. You can still read the replies that were written with it, but the tutor no longer does.",
        "原来的内容会从过去的会话中抹去。据此写下的回答你仍可查看，但导师不会再读取。",
      )}
    </p>
  );
}

function Memory({ id, tag, text, quote, created, replaced }: Shapes["MemoryView"]) {
  const params = { path: { memory: id } };
  const tags = {
    PREF: t("Preference", "偏好"),
    EFFECTIVE: t("What works", "有效的方法"),
    PROC: t("Habit", "习惯"),
    EMO: t("Life and feelings", "生活与情绪"),
    SOMA: t("Health", "身体状况"),
  };
  const said = quote && quote !== text && t(`you said “${quote}”`, `你说过“${quote}”`);
  return (
    <li>
      <div className="spacer">
        {text}
        <small>{[tags[tag], shortDate(created), said].filter(Boolean).join(" · ")}</small>
        {replaced?.map((old) => (
          <small key={old}>{t(`Replaced “${old}”`, `替换了“${old}”`)}</small>
        ))}
      </div>
      <Ask
        icon={Pencil}
        label={t("Correct this memory", "修改这条记忆")}
        onSubmit={(field) =>
          ok(api.PATCH("/api/memories/{memory}", { params, body: { text: field("text") } }))
        }
      >
        <Text text={text} />
        <RedactionNote />
      </Ask>
      <AskToDelete
        label={t("Forget this", "忘掉这条")}
        onSubmit={() => ok(api.DELETE("/api/memories/{memory}", { params }))}
      >
        <RedactionNote />
      </AskToDelete>
    </li>
  );
}
