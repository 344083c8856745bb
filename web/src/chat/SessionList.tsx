import { Download, Pencil, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { download } from "../api/files";
import { usePages } from "../api/queries";
import type { Session } from "../api/types";
import { t } from "../app/language";
import { Link, navigate, sessionAddress } from "../app/navigation";
import { Ask, AskToDelete } from "../ui/Ask";
import { IconButton } from "../ui/Button";
import { Field } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { SearchBox } from "../ui/SearchBox";
import { forgetConversation } from "./conversation";

export function SessionList({ current }: { current: string | null }) {
  const [q, setQuery] = useState("");
  const sessions = usePages(["sessions", q], (offset) =>
    ok(api.GET("/api/sessions", { params: { query: { q, offset } } })),
  );
  const none = q
    ? t("No session matches.", "没有匹配的会话。")
    : t("Your sessions will be here.", "你的会话会列在这里。");
  return (
    <>
      <SearchBox label={t("Search sessions", "搜索会话")} onSearch={setQuery} />
      <div className="sessions">
        <Loaded query={sessions}>
          {(found) =>
            found.length ? (
              <ul>
                {found.map((session) => (
                  <Row key={session.id} session={session} isOpen={session.id === current} />
                ))}
              </ul>
            ) : (
              <p className="muted">{none}</p>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function Row({ session, isOpen }: { session: Session; isOpen: boolean }) {
  const params = { path: { session: session.id } };
  const title = session.title || t("Untitled", "未命名");
  async function remove() {
    await ok(api.DELETE("/api/sessions/{session}", { params }));
    forgetConversation(session.id);
    if (isOpen) navigate("/app");
  }
  return (
    <li>
      <div className="session" data-open={isOpen}>
        <Link
          href={sessionAddress(session.id)}
          title={title}
          aria-current={isOpen ? "page" : undefined}
        >
          {title}
          {session.excerpt && <small>{session.excerpt}</small>}
        </Link>
        <span className="on-hover">
          <Ask
            icon={Pencil}
            label={t("Rename", "重命名")}
            onSubmit={(field) =>
              ok(api.PATCH("/api/sessions/{session}", { params, body: { title: field("title") } }))
            }
          >
            <Field
              name="title"
              label={t("Title", "标题")}
              defaultValue={title}
              required
              maxLength={200}
            />
          </Ask>
          <IconButton
            icon={Download}
            label={t("Export session", "导出会话")}
            onClick={() => download("markdown", params.path)}
          />
          <AskToDelete label={t("Delete session", "删除会话")} onSubmit={remove}>
            <p>
              {t(
                `“${title}” will be deleted for good, with its quizzes and notes. Its cards stay in your deck.`,
                `“${title}”及其中的测验和笔记将被永久删除，卡片会保留。`,
              )}
            </p>
          </AskToDelete>
        </span>
      </div>
      {session.children.map((child) => (
        <div key={child.id} className="session child">
          <Link href={sessionAddress(session.id, child.id)} title={child.title}>
            <SquareTerminal /> {child.title || t("Coding agent", "编程智能体")}
          </Link>
          {child.state !== "closed" && <small>{t("open", "进行中")}</small>}
        </div>
      ))}
    </li>
  );
}
