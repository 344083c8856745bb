import "./deck.css";
import { Download, Layers, Pause, Play, Upload } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { download, importDeck } from "../api/files";
import { refresh, usePages } from "../api/queries";
import type { Card } from "../api/types";
import { shortDate } from "../app/formats";
import { counted, t } from "../app/language";
import { Markdown } from "../markdown/Markdown";
import { AskToDelete } from "../ui/Ask";
import { Button, IconButton } from "../ui/Button";
import { FilePicker } from "../ui/FilePicker";
import { Empty, Failure, Loaded } from "../ui/Loaded";
import { Screen } from "../ui/Screen";
import { SearchBox } from "../ui/SearchBox";
import { useFileDrop } from "../ui/useFileDrop";
import { DeletedCards } from "./DeletedCards";
import { EditCard } from "./EditCard";

export default function Deck() {
  const [q, setQuery] = useState("");
  const [importing, setImporting] = useState<{ busy?: boolean; said?: string[]; error?: unknown }>(
    {},
  );
  const cards = usePages(["cards", q], (offset) =>
    ok(api.GET("/api/cards", { params: { query: { q, offset } } })),
  );
  const total = cards.first?.total;

  async function takeIn(files: File[]) {
    const said: string[] = [];
    setImporting({ busy: true });
    try {
      for (const file of files) {
        const { cards, updated, duplicates, left_out } = await importDeck(file);
        said.push(
          t(
            `${file.name}: ${counted(cards, "card")} added, ${updated} updated, ${duplicates} already here.`,
            `${file.name}：新增 ${cards} 张，更新 ${updated} 张，${duplicates} 张已存在。`,
          ),
          ...left_out,
        );
      }
      setImporting({ said });
    } catch (error) {
      setImporting({ said, error });
    }
    refresh();
  }
  useFileDrop(takeIn);

  const actions = (
    <>
      <FilePicker onFiles={takeIn}>
        {(pick) => (
          <Button icon={Upload} aria-busy={importing.busy} onClick={pick}>
            {t("Import", "导入")}
          </Button>
        )}
      </FilePicker>
      <Button icon={Download} onClick={() => download("csv")}>
        CSV
      </Button>
      <Button icon={Download} onClick={() => download("apkg")}>
        {t("Export to Anki", "导出到 Anki")}
      </Button>
    </>
  );
  return (
    <Screen
      title={t("Cards", "卡片")}
      lead={t(counted(total ?? 0, "card"), `共 ${total ?? 0} 张`)}
      actions={actions}
    >
      <div className="stack">
        <div role="status">
          {importing.said?.map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </div>
        {importing.error ? <Failure error={importing.error} /> : null}
        <SearchBox label={t("Search cards", "搜索卡片")} onSearch={setQuery} />
        <DeletedCards />
        <Loaded query={cards}>
          {(found) =>
            found.length ? (
              <ul className="list deck">
                {found.map((card) => (
                  <Row key={card.id} card={card} />
                ))}
              </ul>
            ) : (
              <Empty
                icon={Layers}
                title={q ? t("No card matches", "没有匹配的卡片") : t("No cards yet", "还没有卡片")}
              >
                {t(
                  "Ask for flashcards on any topic, or import an Anki deck or a table.",
                  "让导师就任何主题做闪卡，或导入 Anki 牌组、表格。",
                )}
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Screen>
  );
}

function Row({ card }: { card: Card }) {
  const { suspended, schedule, flashcard } = card;
  const params = { path: { card: card.id } };
  const due =
    schedule.stage === "new"
      ? t("new", "新卡")
      : t(`due ${shortDate(schedule.due)}`, `${shortDate(schedule.due)}到期`);
  return (
    <li>
      <div className="spacer">
        <Markdown text={card.question} />
        <div className="muted">
          <Markdown text={card.answer} />
        </div>
        <small>
          {[flashcard.topic, suspended ? t("suspended", "已暂停") : due]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </div>
      <EditCard card={card} />
      <IconButton
        icon={suspended ? Play : Pause}
        label={suspended ? t("Resume", "恢复") : t("Suspend", "暂停")}
        onClick={() =>
          ok(
            api.PUT("/api/cards/{card}/suspension", { params, body: { suspended: !suspended } }),
          ).then(refresh)
        }
      />
      <AskToDelete
        label={t("Delete card", "删除卡片")}
        onSubmit={() => ok(api.DELETE("/api/cards/{card}", { params }))}
      >
        <p>
          {t(
            "Its reviews go too, and any other card made from the same text. You can restore it for 7 days.",
            "它的复习记录，以及由同一内容生成的其他卡片，也会一并删除。7 天内可以还原。",
          )}
        </p>
      </AskToDelete>
    </li>
  );
}
