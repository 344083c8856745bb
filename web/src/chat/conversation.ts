// One session as the page holds it. It outlives its screen, so a reply goes on meanwhile.
import { api, isMissing, newId, ok } from "../api/client";
import { refresh } from "../api/queries";
import { followTurn, stopTurn } from "../api/socket";
import type { Artifact, Move, Turn, TurnOptions } from "../api/types";
import { navigate, sessionAddress } from "../app/navigation";
import { createStore } from "../app/store";
import { BLANK, type Draft, withEvent } from "./draft";

const PAGE = 6;
const DRAW_MS = 40;

/** A message and its reply. */
export interface Exchange {
  key: string;
  message: string;
  options: TurnOptions;
  running: boolean;
  draft?: Draft;
  /** As it was recorded. */
  turn?: Turn;
  /** Why the server did not take or finish it. */
  refusal?: unknown;
}

interface State {
  loaded: boolean;
  error?: unknown;
  exchanges: Exchange[];
  /** Each as it is now: a later turn may have changed it. */
  artifacts: Record<string, Artifact>;
  /** Where the page of older turns ends, if there is one. */
  older: number | null;
}

export class Conversation {
  readonly session: string;
  readonly state = createStore<State>({ loaded: false, exchanges: [], artifacts: {}, older: null });
  /** Settles when all that was sent has been answered. */
  private idle: Promise<unknown> = Promise.resolve();

  constructor(session: string) {
    this.session = session;
  }

  /** Reads the newest turns, or those before a number, and joins any that is still running. */
  async load(before?: number): Promise<void> {
    const query = { session: this.session, before, limit: before ? 4 * PAGE : PAGE };
    try {
      const { items, next } = await ok(api.GET("/api/turns", { params: { query } }));
      this.merge(items, next);
    } catch (error) {
      this.update(isMissing(error) ? { loaded: true } : { error });
    }
  }

  send(message: string, options: TurnOptions = {}): Promise<Turn | undefined> {
    const exchange = { key: newId(), message, options, running: true };
    this.update({ loaded: true, exchanges: [...this.state.get().exchanges, exchange] });
    return this.run(exchange);
  }

  /** With the same key, a turn that is running is joined, and one that failed is tried again. */
  run(exchange: Exchange): Promise<Turn | undefined> {
    this.amend(exchange.key, { running: true, turn: undefined, refusal: undefined, draft: BLANK });
    const answered = this.follow(exchange);
    this.idle = Promise.all([this.idle, answered]);
    return answered;
  }

  stop(): void {
    for (const { key, running } of this.state.get().exchanges)
      if (running) stopTurn(this.session, key);
  }

  /** A quiz is marked once it is whole, so a move made while it is being written waits. */
  play(quiz: string, move: Move): Promise<void> {
    const played = this.idle.then(async () => {
      const params = { path: { quiz } };
      this.keep([await ok(api.POST("/api/quizzes/{quiz}/moves", { params, body: move }))]);
      refresh();
    });
    this.idle = played.catch(() => undefined);
    return played;
  }

  private async follow({ key, message, options }: Exchange): Promise<Turn | undefined> {
    let draft = BLANK;
    let drawing: number | undefined;
    const draw = () => {
      drawing = undefined;
      this.amend(key, { draft });
    };
    try {
      const turn = await followTurn(
        { session: this.session, key, message, options },
        {
          started: () => {
            draft = BLANK;
            refresh();
          },
          event: (event) => {
            draft = withEvent(draft, event);
            drawing ??= window.setTimeout(draw, DRAW_MS);
          },
        },
      );
      this.keep([turn]);
      this.amend(key, { running: false, draft, turn });
      if (turn.report?.intent === "fixed") void this.load(); // "forget…" changes earlier turns
      return turn;
    } catch (refusal) {
      this.amend(key, { running: false, draft, refusal });
      return undefined;
    } finally {
      clearTimeout(drawing);
      refresh();
    }
  }

  /** What is held from before these turns is let go, since "forget…" may have changed it. */
  private merge(turns: Turn[], older: number | null): void {
    const { exchanges } = this.state.get();
    const last = turns.at(-1)?.number ?? 0;
    const held = new Map(exchanges.map((one) => [one.key, one]));
    // A move made with a button shows in its quiz, and not as a message.
    const read = turns
      .filter((turn) => !turn.options.quiz_move)
      .map((turn) => {
        const key = turn.key ?? `turn-${turn.number}`;
        const mine = held.get(key);
        held.delete(key);
        const { message, options } = turn;
        return mine?.running
          ? mine
          : { key, message, options, draft: mine?.draft, running: false, turn };
      });
    const later = [...held.values()].filter(({ turn }) => !turn || turn.number > last);
    this.keep(turns);
    this.update({ loaded: true, error: undefined, exchanges: [...read, ...later], older });
    for (const one of read) if (one.turn?.status === "running" && one.turn.key) void this.run(one);
  }

  private keep(turns: Turn[]): void {
    const found = turns.flatMap((turn) => turn.artifacts).map((one) => [one.id, one]);
    this.update({ artifacts: { ...this.state.get().artifacts, ...Object.fromEntries(found) } });
  }

  private amend(key: string, change: Partial<Exchange>): void {
    const { exchanges } = this.state.get();
    this.update({
      exchanges: exchanges.map((one) => (one.key === key ? { ...one, ...change } : one)),
    });
  }

  private update(change: Partial<State>): void {
    this.state.set({ ...this.state.get(), ...change });
  }
}

const conversations = new Map<string, Conversation>();

export function conversationOf(session: string): Conversation {
  const conversation = conversations.get(session) ?? new Conversation(session);
  conversations.set(session, conversation);
  return conversation;
}

export function forgetConversation(session: string): void {
  conversations.delete(session);
}

export function startSession(message: string, options?: TurnOptions): void {
  const session = newId();
  void conversationOf(session).send(message, options);
  navigate(sessionAddress(session));
}
