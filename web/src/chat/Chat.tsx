import "./chat.css";
import { lazy, useEffect, useMemo } from "react";
import useSWR from "swr";
import { api, ok } from "../api/client";
import { reconnecting } from "../api/socket";
import { t } from "../app/language";
import { address } from "../app/navigation";
import { useStore } from "../app/store";
import { Boundary } from "../ui/Boundary";
import { CallButton, calling } from "../voice/CallButton";
import { Composer } from "./Composer";
import { type Conversation, conversationOf, startSession } from "./conversation";
import { Transcript } from "./Transcript";
import { Welcome } from "./Welcome";

const AgentPanel = lazy(() => import("../agent/AgentPanel"));
const CallPanel = lazy(() => import("../voice/CallPanel"));

export function Chat({ session }: { session: string | null }) {
  if (session) return <SessionChat session={session} />;
  return (
    <Welcome>
      <Composer session="" onSend={startSession}>
        <CallButton />
      </Composer>
    </Welcome>
  );
}

function SessionChat({ session }: { session: string }) {
  const conversation = useMemo(() => conversationOf(session), [session]);
  const running = useStore(conversation.state).exchanges.some((one) => one.running);
  const offline = useStore(reconnecting);
  const inCall = useStore(calling) === session;
  useEffect(() => void conversation.load(), [conversation]);
  return (
    <div className="chat">
      <h1 className="unseen">{t("Session", "会话")}</h1>
      <Transcript conversation={conversation}>
        <NestedSession conversation={conversation} />
      </Transcript>
      <div className="dock">
        <p className="offline" role="status">
          {offline && t("The connection dropped. Reconnecting…", "连接已断开，正在重连…")}
        </p>
        <Boundary>{inCall && <CallPanel conversation={conversation} />}</Boundary>
        <Composer
          session={session}
          onSend={(message, options) => void conversation.send(message, options)}
          onStop={running ? () => conversation.stop() : undefined}
        >
          {!inCall && <CallButton session={session} />}
        </Composer>
      </div>
    </div>
  );
}

/** The one that the address names, or else the one that is open. */
function NestedSession({ conversation }: { conversation: Conversation }) {
  const query = { session: conversation.session };
  const { data } = useSWR(["children", query], () =>
    ok(api.GET("/api/subsessions", { params: { query } })),
  );
  const open = data?.items.find((one) => one.state !== "closed");
  const child = useStore(address).searchParams.get("child") ?? open?.id;
  return <Boundary>{child && <AgentPanel key={child} {...{ child, conversation }} />}</Boundary>;
}
