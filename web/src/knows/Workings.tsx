// How one reply was made: the model, the cost, and what was in the prompt.
import "./knows.css";
import type { Shapes, Turn } from "../api/types";
import { dollars } from "../app/formats";
import { t } from "../app/language";
import { Facts } from "../ui/Facts";
import { Meter } from "../ui/Meter";
import { modeName } from "./modes";

export default function Workings({ turn: { report, usage } }: { turn: Turn }) {
  if (!report || !usage?.model) {
    return (
      <p className="workings">
        {t(
          "No model ran for this reply, and it cost nothing.",
          "这条回答没有调用模型，不产生费用。",
        )}
      </p>
    );
  }
  const { input_tokens: sent, output_tokens: written, whole_history_tokens: whole } = usage;
  const priced = (cost: number | null) => (cost === null ? "" : ` · ${dollars(cost)}`);
  const most = Math.max(sent, whole, 1);
  const { mode, reason } = report.thinking;
  const why = [modeName(mode), reason].filter(Boolean).join(t(": ", "："));
  const seconds = usage.seconds.toFixed(1);
  return (
    <div className="workings stack">
      <Facts
        rows={[
          [t("Model", "模型"), usage.model],
          [t("Why", "原因"), why],
          [
            t("Written", "输出"),
            t(`${written} tokens in ${seconds} s`, `${written} 个词元，用时 ${seconds} 秒`),
          ],
        ]}
      />
      <b>{t("Tokens sent", "发送的词元")}</b>
      <Meter share={sent / most} figure={sent.toLocaleString()}>
        {t("This reply", "本次回答") + priced(usage.cost)}
      </Meter>
      <Meter share={whole / most} figure={whole.toLocaleString()}>
        {t("The whole history, by itself", "完整历史本身") + priced(usage.whole_history_cost)}
      </Meter>
      {report.prompts.map((prompt) => (
        <Prompt key={prompt.part} {...prompt} />
      ))}
    </div>
  );
}

function Prompt({ sizes, held, tokens }: Shapes["PromptReport"]) {
  const sections = Object.entries(sizes).filter(([, size]) => size);
  return (
    <>
      <b>{t("What was in the prompt", "提示词里有什么")}</b>
      {sections.map(([name, size]) => {
        const meter = (
          <Meter key={name} share={size / tokens} figure={size.toLocaleString()}>
            {sectionName(name)}
          </Meter>
        );
        if (!held[name]?.length) return meter;
        return (
          <details key={name}>
            <summary>{meter}</summary>
            <ul>
              {held[name].map((line, index) => (
                <li key={index}>{line}</li>
              ))}
            </ul>
          </details>
        );
      })}
    </>
  );
}

function sectionName(name: string): string {
  const names: Record<string, string> = {
    instructions: t("Instructions", "指令"),
    declarations: t("Tools and formats", "工具与格式"),
    message: t("Your message", "你的消息"),
    "last reply": t("The last exchange", "上一轮对话"),
    history: t("The conversation, word for word", "对话原文"),
    pinned: t("Pinned: your task and instructions", "已固定：你的题目和要求"),
    abridged: t("Abridged messages", "已缩写的消息"),
    progress: t("Your weak points", "你的薄弱点"),
    profile: t("Your profile", "你的档案"),
    memories: t("Memories", "记忆"),
    summary: t("Summary of the session", "会话摘要"),
    recent: t("Recent turns", "最近的对话"),
    recalled: t("Earlier turns", "更早的对话"),
    artifacts: t("Earlier work", "之前的学习成果"),
    outline: t("Outline of older turns", "更早对话的提纲"),
    inputs: t("What this step builds on", "本步骤的依据"),
    referred: t("What you referred to", "你提到的内容"),
    sources: t("Passages from your library", "资料段落"),
    cues: t("Notes for this turn", "本轮提示"),
  };
  return names[name] ?? name;
}
