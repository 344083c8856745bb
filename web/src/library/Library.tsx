import "./library.css";
import { LibraryBig, ListChecks, Upload } from "lucide-react";
import { useState } from "react";
import useSWR from "swr";
import { api, ok } from "../api/client";
import { useDocuments } from "../api/queries";
import type { LibraryDocument } from "../api/types";
import { shortDate } from "../app/formats";
import { counted, t } from "../app/language";
import { startSession } from "../chat/conversation";
import { AskToDelete } from "../ui/Ask";
import { Button, IconButton } from "../ui/Button";
import { FilePicker } from "../ui/FilePicker";
import { Empty, Loaded } from "../ui/Loaded";
import { Screen } from "../ui/Screen";
import { SearchBox } from "../ui/SearchBox";
import { useFileDrop } from "../ui/useFileDrop";
import { openSource } from "./opening";
import { requestsAbout } from "./requests";
import { UploadList } from "./UploadList";
import { Uploads } from "./uploads";

const uploads = new Uploads();

export default function Library() {
  const [query, setQuery] = useState("");
  const documents = useDocuments();
  const dropping = useFileDrop(uploads.add);
  return (
    <Screen
      title={t("Library", "资料库")}
      lead={t(
        "Answers, quizzes and cards draw on these, and cite them.",
        "回答、测验和卡片都以这些资料为依据，并注明出处。",
      )}
    >
      <div className="stack">
        <div className="dropzone" data-dropping={dropping}>
          <FilePicker onFiles={uploads.add}>
            {(pick) => (
              <Button className="primary" icon={Upload} onClick={pick}>
                {t("Add files", "添加文件")}
              </Button>
            )}
          </FilePicker>
          <p>{t("or drop files and folders here", "也可以把文件或文件夹拖到这里")}</p>
          <small>
            {t(
              "PDF, Word, PowerPoint, Excel, EPUB, Markdown, web pages, subtitles and photos",
              "PDF、Word、PPT、Excel、EPUB、Markdown、网页、字幕和照片",
            )}
          </small>
        </div>
        <UploadList uploads={uploads} />
        <Indexing />
      </div>
      <Loaded query={documents}>
        {(found) =>
          found.length ? (
            <div className="stack">
              <SearchBox
                label={t("Search inside your documents", "搜索资料内容")}
                onSearch={setQuery}
              />
              {query ? (
                <Hits q={query} />
              ) : (
                <ul className="list">
                  {found.map((one) => (
                    <DocumentRow key={one.id} document={one} />
                  ))}
                </ul>
              )}
            </div>
          ) : (
            <Empty icon={LibraryBig} title={t("Nothing here yet", "还没有资料")}>
              {t(
                "Add a chapter, then ask “quiz me on this chapter”.",
                "添加一章教材，然后说“根据这份资料考考我”。",
              )}
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function Indexing() {
  const { data } = useSWR("embedding", () => ok(api.GET("/api/embedding")), {
    refreshInterval: (status) => (status?.pending && !status.keywords_only ? 2000 : 0),
  });
  if (!data?.pending || data.keywords_only) return null;
  return (
    <small>
      {t(
        `You can ask already. ${counted(data.pending, "passage")} will soon be found by meaning too.`,
        `现在就可以提问。还有 ${data.pending} 段正在建立语义索引。`,
      )}
    </small>
  );
}

function DocumentRow({ document }: { document: LibraryDocument }) {
  const { id, name, title, format, created, unread } = document;
  const titled = !name.startsWith(title);
  return (
    <li>
      <span className="format">
        {name.includes(".") ? name.split(".").at(-1)?.slice(0, 4) : format.slice(0, 4)}
      </span>
      <div className="spacer">
        <button type="button" className="document" onClick={() => openSource.set({ document: id })}>
          {titled ? title : name}
        </button>
        <small>{[titled && name, shortDate(created)].filter(Boolean).join(" · ")}</small>
        {unread.length > 0 && (
          <details className="unread">
            <summary>{t("Some of it could not be read", "有部分内容无法读取")}</summary>
            {unread.join("; ")}
          </details>
        )}
      </div>
      <IconButton
        icon={ListChecks}
        label={t("Quiz me on this", "用它考考我")}
        onClick={() => startSession(requestsAbout(document).quiz, { attached_ids: [id] })}
      />
      <AskToDelete
        label={t("Delete document", "删除资料")}
        onSubmit={() =>
          ok(api.DELETE("/api/documents/{document}", { params: { path: { document: id } } }))
        }
      >
        <p>
          {t(
            `${name} will leave your library. Cards made from it stay.`,
            `${name} 将从资料库中删除，由它生成的卡片会保留。`,
          )}
        </p>
      </AskToDelete>
    </li>
  );
}

function Hits({ q }: { q: string }) {
  const hits = useSWR(
    ["search", q],
    () => ok(api.GET("/api/search", { params: { query: { q } } })),
    { keepPreviousData: true },
  );
  return (
    <Loaded query={hits}>
      {(found) => (
        <ul className="list">
          {!found.length && (
            <li className="muted">{t("No passage matches.", "没有匹配的段落。")}</li>
          )}
          {found.map((hit) => (
            <li key={`${hit.document_id} ${hit.number}`}>
              <button
                type="button"
                className="hit spacer"
                onClick={() =>
                  openSource.set({ document: hit.document_id, passage: hit.number, quote: q })
                }
              >
                <span className="eyebrow">
                  {[hit.document, hit.place].filter(Boolean).join(" · ")}
                </span>
                <span>{hit.text}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
