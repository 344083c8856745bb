import { Undo2 } from "lucide-react";
import { api, ok } from "../api/client";
import { refresh, usePages } from "../api/queries";
import type { Shapes } from "../api/types";
import { shortDate } from "../app/formats";
import { t } from "../app/language";
import { Markdown } from "../markdown/Markdown";
import { AskToDelete } from "../ui/Ask";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";

/** The cards that can still be restored. Renders nothing when there are none. */
export function DeletedCards() {
  const deleted = usePages(["deleted-cards"], (offset) =>
    ok(api.GET("/api/deleted-cards", { params: { query: { offset } } })),
  );
  if (!deleted.data?.length) return null;
  return (
    <details>
      <summary>{t("Recently deleted", "最近删除")}</summary>
      <div className="stack">
        <Loaded query={deleted}>
          {(cards) => (
            <ul className="list deleted-cards">
              {cards.map((card) => (
                <DeletedRow key={card.id + card.expires} card={card} />
              ))}
            </ul>
          )}
        </Loaded>
        <div>
          <AskToDelete
            worded
            label={t("Delete permanently", "彻底删除")}
            onSubmit={() => ok(api.DELETE("/api/deleted-cards"))}
          >
            <p>{t("These cards can then no longer be restored.", "这些卡片将无法恢复。")}</p>
          </AskToDelete>
        </div>
      </div>
    </details>
  );
}

function DeletedRow({ card }: { card: Shapes["DeletedCard"] }) {
  const params = { path: { deleted_card: card.id } };
  const expires = shortDate(card.expires);
  const restore = () => ok(api.POST("/api/deleted-cards/{deleted_card}/restore", { params }));
  return (
    <li>
      <div className="spacer">
        <Markdown text={card.question} />
        <small>{t(`kept until ${expires}`, `保留至${expires}`)}</small>
      </div>
      <Button icon={Undo2} onClick={() => restore().then(refresh)}>
        {t("Restore", "还原")}
      </Button>
    </li>
  );
}
