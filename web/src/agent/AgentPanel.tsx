import "./agent.css";
import { FileDown, LogOut, Square, SquareTerminal } from "lucide-react";
import { api, ok } from "../api/client";
import type { Shapes } from "../api/types";
import { t } from "../app/language";
import type { Conversation } from "../chat/conversation";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { Failure, Loading } from "../ui/Loaded";
import { useNestedSession } from "./useNestedSession";

export default function AgentPanel({
  child,
  conversation,
}: {
  child: string;
  conversation: Conversation;
}) {
  const { nested, pieces, error } = useNestedSession(child);
  if (!nested) return error ? <Failure error={error} /> : <Loading />;
  const { state, mode, title, inputs, permission, files } = nested;
  const name = t("Coding agent", "编程智能体");
  const states = {
    active: t("working", "处理中"),
    idle: t("waiting for you", "等你输入"),
    closed: t("closed", "已结束"),
  };
  const cancel = () =>
    ok(api.POST("/api/subsessions/{child}/cancel", { params: { path: { child } } }));
  return (
    <section className="artifact agent" aria-label={name}>
      <header>
        <div>
          <span className="eyebrow" role="status">
            <SquareTerminal /> {name} · {states[state]}
          </span>
          <h2>{title || (mode === "geek" ? "/geek" : "/evolve")}</h2>
        </div>
      </header>
      {inputs.map((input) => (
        <Input
          key={input.number}
          input={input}
          pieces={pieces.filter((one) => one.input === input.number)}
        />
      ))}
      {permission && <Permission {...{ child, permission }} />}
      {error ? <Failure error={error} /> : null}
      {files.length > 0 && (
        <ul className="row" aria-label={t("Files", "文件")}>
          {files.map(({ path, url }) => (
            <li key={path}>
              <a className="button" href={url} download>
                <FileDown /> {path}
              </a>
            </li>
          ))}
        </ul>
      )}
      {state !== "closed" && (
        <footer>
          <span className="muted spacer">
            {t("What you type goes to the agent.", "你输入的内容会交给智能体。")}
          </span>
          {state === "active" && (
            <Button icon={Square} onClick={cancel}>
              {t("Interrupt", "中断")}
            </Button>
          )}
          <Button icon={LogOut} onClick={() => conversation.send("/exit")}>
            {t("Back to the tutor", "回到导师")}
          </Button>
        </footer>
      )}
    </section>
  );
}

function Input({ input, pieces }: { input: Shapes["InputView"]; pieces: Shapes["Piece"][] }) {
  const said = (kind: string) => pieces.filter((one) => one.kind === kind).map((one) => one.text);
  const statuses = {
    queued: t("queued", "排队中"),
    processing: t("under way", "处理中"),
    completed: t("done", "已完成"),
    interrupted: t("interrupted", "已中断"),
  };
  const folded = [
    [t("Thinking", "思考过程"), said("thinking").join("")],
    [t("Tools", "工具调用"), said("tool").join("\n")],
  ].filter(([, text]) => text);
  return (
    <div className="stack">
      <p className="input">
        <span className="spacer">{input.text}</span> <small>{statuses[input.status]}</small>
      </p>
      <div className="activity">
        {folded.map(([name, text]) => (
          <details key={name}>
            <summary>{name}</summary>
            <p>{text}</p>
          </details>
        ))}
      </div>
      <Markdown text={input.answer || said("text").join("")} />
    </div>
  );
}

function Permission({
  child,
  permission,
}: {
  child: string;
  permission: Shapes["PermissionView"];
}) {
  const params = { path: { child, permission: permission.id } };
  const decide = (allowed: boolean) =>
    ok(api.PUT("/api/subsessions/{child}/permissions/{permission}", { params, body: { allowed } }));
  return (
    <div className="permission stack" role="alert">
      <b>{t(`The agent asks: ${permission.title}`, `智能体请求：${permission.title}`)}</b>
      <pre>{permission.detail}</pre>
      <div className="row">
        <Button onClick={() => decide(false)}>{t("Refuse", "拒绝")}</Button>
        <Button className="primary" onClick={() => decide(true)}>
          {t("Allow once", "允许一次")}
        </Button>
      </div>
    </div>
  );
}
