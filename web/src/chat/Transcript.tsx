import { ArrowDown, MessageCircle } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../app/language";
import { useStore } from "../app/store";
import { IconButton } from "../ui/Button";
import { Empty, Failure, Loading } from "../ui/Loaded";
import { More } from "../ui/More";
import type { Conversation } from "./conversation";
import { ExchangeView } from "./ExchangeView";
import { useFollowing } from "./useFollowing";

export function Transcript({
  conversation,
  children,
}: {
  conversation: Conversation;
  children: ReactNode;
}) {
  const { loaded, error, exchanges, artifacts, older } = useStore(conversation.state);
  const last = exchanges.at(-1);
  const { scroller, content, atEnd, toEnd } = useFollowing(last?.key);
  const finished = last?.draft && !last.running;
  return (
    <div className="transcript" ref={scroller}>
      <div className="column" ref={content}>
        {older && (
          <More key={older} onClick={() => conversation.load(older)}>
            {t("Earlier messages", "更早的消息")}
          </More>
        )}
        {error ? (
          <Failure error={error} retry={() => conversation.load()} />
        ) : (
          !loaded && <Loading />
        )}
        {loaded && !error && !older && !exchanges.length && (
          <Empty icon={MessageCircle} title={t("Nothing has been said yet", "还没有对话")} />
        )}
        {exchanges.map((exchange) => (
          <ExchangeView key={exchange.key} {...{ exchange, artifacts, conversation }} />
        ))}
        {loaded && children}
      </div>
      <p className="unseen" role="status">
        {finished && t("The reply is complete.", "回答完毕。")}
      </p>
      {!atEnd && (
        <IconButton
          className="to-end"
          icon={ArrowDown}
          label={t("To the end", "回到底部")}
          onClick={toEnd}
        />
      )}
    </div>
  );
}
