import { language } from "../app/language";
import { createStore } from "../app/store";
import { ApiError, api, needsSignIn, ok, socketAddress } from "./client";
import { resetPage } from "./signIn";
import type { Shapes, Turn, TurnEvent } from "./types";

const LONGEST_WAIT_MS = 5000;
const PING_MS = 15_000;

export interface Listener {
  /** What was heard so far is void. */
  started(): void;
  event(event: TurnEvent): void;
}

interface Followed extends Listener {
  frame: Shapes["SendFrame"];
  stopped?: boolean;
  resolve(turn: Turn): void;
  reject(error: ApiError): void;
}

export const reconnecting = createStore(false);
const followed = new Map<string, Followed>();
let socket: WebSocket | undefined;
let failures = 0;
let staysConnected = false;

language.subscribe(() => socket?.close()); // it refuses in the language that it was opened in

const nameOf = (turn: { session: string | null; key: string | null }) =>
  JSON.stringify([turn.session, turn.key]);

/** Starts a turn or joins it, and follows it across dropped connections until it is recorded. */
export function followTurn(
  request: Shapes["TurnRequest"] & { key: string },
  listener: Listener,
): Promise<Turn> {
  return new Promise((resolve, reject) => {
    const frame = { ...request, type: "send" as const };
    followed.set(nameOf(request), { ...listener, frame, resolve, reject });
    if (socket) send(frame);
    else connect();
  });
}

/** Keeps the socket open between turns, so that an idle tab learns of a revocation. */
export function stayConnected(): void {
  staysConnected = true;
  if (!socket) connect();
}

export function stopTurn(session: string, key: string): void {
  const turn = followed.get(nameOf({ session, key }));
  if (turn) turn.stopped = true;
  send({ type: "cancel", session, key });
}

function send(frame: Shapes["ClientFrame"]): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}

function connect(): void {
  const opened = new WebSocket(socketAddress("/api/ws"));
  let heard = true;
  // A laptop that slept has a socket that is dead but not closed.
  const watch = setInterval(() => {
    if (!heard) return drop();
    heard = false;
    send({ type: "ping" });
  }, PING_MS);
  const drop = () => {
    clearInterval(watch);
    opened.onclose = opened.onmessage = null;
    opened.close();
    socket = undefined;
    if (followed.size || staysConnected) void reconnect();
  };
  socket = opened;
  opened.onclose = drop;
  opened.onopen = () => {
    failures = 0;
    reconnecting.set(false);
    for (const { frame, stopped } of followed.values()) {
      send(frame);
      if (stopped) stopTurn(frame.session, frame.key);
    }
  };
  opened.onmessage = (message) => {
    heard = true;
    receive(JSON.parse(message.data));
  };
}

async function reconnect(): Promise<void> {
  reconnecting.set(followed.size > 0);
  await new Promise((wake) => setTimeout(wake, Math.min(200 * 2 ** failures++, LONGEST_WAIT_MS)));
  // A socket does not tell why it was refused, and this request does.
  await ok(api.GET("/api/me")).catch(() => undefined);
  if (!socket && !needsSignIn.get()) connect();
}

function receive(frame: Shapes["ServerFrame"]): void {
  if (frame.type === "pong") return;
  if (frame.type === "refused" && frame.status === 401) resetPage();
  const turn = followed.get(nameOf(frame));
  if (!turn) return;
  switch (frame.type) {
    case "started":
      turn.frame = { ...turn.frame, run: frame.run, after: 0 };
      turn.started();
      break;
    case "event":
      turn.frame.after = frame.number;
      turn.event(frame.event);
      break;
    case "done":
      followed.delete(nameOf(frame));
      turn.resolve(frame.turn);
      break;
    case "refused":
      followed.delete(nameOf(frame));
      turn.reject(new ApiError(frame.status, frame));
  }
}
