import { ApiError, socketAddress } from "../api/client";
import { refresh } from "../api/queries";
import type { Shapes } from "../api/types";
import { language, t } from "../app/language";
import { createStore } from "../app/store";
import type { Conversation } from "../chat/conversation";
import { listen, Speaker } from "./audio";

/** Half a minute of audio. On a line this slow, more would only arrive too late. */
const MOST_UNSENT_BYTES = 1_000_000;

interface State {
  ready: boolean;
  muted: boolean;
  speaking: boolean;
  /** What is said in each turn that is not recorded yet. */
  turns: Record<string, { learner?: string; tutor?: string; notice?: string }>;
}

export class Call {
  readonly state = createStore<State>({ ready: false, muted: false, speaking: false, turns: {} });
  private readonly conversation: Conversation;
  private readonly socket = new WebSocket(socketAddress("/api/voice/ws"));
  private readonly speaker = new Speaker((speaking) => this.update({ speaking }));
  private microphone = new AbortController();
  /** Unset once the call is over. A problem is a sentence for the learner. */
  private onEnd?: (problem?: string) => void;

  constructor(conversation: Conversation, onEnd: (problem?: string) => void) {
    this.conversation = conversation;
    this.onEnd = onEnd;
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      if (!this.onEnd) return this.socket.close();
      this.send({ type: "start", session: conversation.session, language: language.get() });
      this.setMuted(false);
    };
    this.socket.onmessage = ({ data }) => {
      if (typeof data === "string") void this.receive(JSON.parse(data));
      else if (this.onEnd) this.speaker.play(data);
    };
    this.socket.onclose = () => this.end(new ApiError(0).message);
  }

  setMuted(muted: boolean): void {
    this.update({ muted });
    this.microphone.abort();
    if (muted) {
      this.send({ type: "mute" });
      return;
    }
    this.microphone = new AbortController();
    listen((frame) => this.send(frame), this.microphone.signal).catch(() =>
      this.end(
        t(
          "The microphone cannot be used: allow it in the browser.",
          "无法使用麦克风，请在浏览器中允许访问。",
        ),
      ),
    );
  }

  /** The socket stays open until the server has recorded the last turn, and closes it. */
  end(problem?: string): void {
    const { onEnd } = this;
    if (!onEnd) return;
    this.onEnd = undefined;
    this.microphone.abort();
    this.speaker.close();
    this.send({ type: "stop" });
    onEnd(problem);
  }

  private async receive(frame: Shapes["VoiceServerFrame"]): Promise<void> {
    switch (frame.type) {
      case "ready":
      case "reconnecting":
        return this.update({ ready: frame.type === "ready" });
      case "interrupted":
        return this.speaker.flush();
      case "transcript":
      case "notice": {
        const { turns } = this.state.get();
        const said = { [frame.type === "notice" ? "notice" : frame.speaker]: frame.text };
        return this.update({
          turns: { ...turns, [frame.turn]: { ...turns[frame.turn], ...said } },
        });
      }
      case "recorded": {
        await this.conversation.load();
        const { [frame.turn]: _, ...turns } = this.state.get().turns;
        refresh();
        return this.update({ turns });
      }
      case "ended":
        return this.end(frame.detail);
    }
  }

  private send(frame: Shapes["VoiceClientFrame"] | ArrayBuffer): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    if (!(frame instanceof ArrayBuffer)) this.socket.send(JSON.stringify(frame));
    else if (this.socket.bufferedAmount < MOST_UNSENT_BYTES) this.socket.send(frame);
  }

  private update(change: Partial<State>): void {
    this.state.set({ ...this.state.get(), ...change });
  }
}
