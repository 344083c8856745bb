// The review queue. The next card shows at once; ratings are saved behind it, in order.
import { api, ok } from "../api/client";
import { queueLength, showQueueLength } from "../api/queries";
import type { Card, Shapes } from "../api/types";
import { createStore } from "../app/store";
import { complain } from "../ui/toasts";

export type Rating = Shapes["ReviewRequest"]["rating"];
type Due = Shapes["DueCard"];

interface State {
  cards: Due[];
  left: number;
  done: number;
  /** Whether the server has been heard from since the last change. */
  settled: boolean;
  error?: unknown;
}

export class Queue {
  readonly state = createStore<State>({ cards: [], left: 0, done: 0, settled: false });
  private readonly rated: { due: Due; review?: string }[] = [];
  private saving = Promise.resolve();

  /** Reads the head of the queue again. The card on screen stays there. */
  load(): void {
    this.enqueue(async () => {});
  }

  rate(rating: Rating): void {
    const due = this.advance();
    if (!due) return;
    const entry: (typeof this.rated)[number] = { due };
    this.rated.push(entry);
    this.enqueue(async () => {
      try {
        entry.review = (
          await ok(api.POST("/api/reviews", { body: { card: due.card.id, rating } }))
        ).id;
      } catch (error) {
        if (this.rated.includes(entry)) this.rated.splice(this.rated.indexOf(entry), 1);
        throw error; // the card is still due, so it comes back
      }
    });
  }

  undo(): void {
    const entry = this.rated.pop();
    if (!entry) return;
    const { cards, left } = this.state.get();
    this.update({
      cards: [entry.due, ...cards.filter((one) => one.card.id !== entry.due.card.id)],
      left: left + 1,
    });
    this.enqueue(async () => {
      const { review } = entry;
      if (review) await ok(api.DELETE("/api/reviews/{review}", { params: { path: { review } } }));
    });
  }

  suspend(): void {
    const card = this.advance()?.card.id;
    const body = { suspended: true };
    if (card)
      this.enqueue(() =>
        ok(api.PUT("/api/cards/{card}/suspension", { params: { path: { card } }, body })),
      );
  }

  replace(edited: Card[]): void {
    const cards = this.state.get().cards;
    this.update({
      cards: cards.map((due) => ({
        ...due,
        card: edited.find((one) => one.id === due.card.id) ?? due.card,
      })),
    });
  }

  private advance(): Due | undefined {
    const { cards, left } = this.state.get();
    this.update({ cards: cards.slice(1), left: Math.max(0, left - 1) });
    return cards[0];
  }

  private enqueue(change: () => Promise<unknown>): void {
    this.update({ settled: false });
    const saving = this.saving.then(async () => {
      await change().catch(complain);
      if (saving !== this.saving) return;
      try {
        const batch = await ok(api.GET("/api/reviews/due"));
        if (saving === this.saving) this.take(batch);
      } catch (error) {
        this.update({ error });
      }
    });
    this.saving = saving;
  }

  private take({ cards, counts }: Shapes["DueBatch"]): void {
    const shown = this.state.get().cards.slice(0, 1);
    const rest = cards.filter((due) => due.card.id !== shown[0]?.card.id);
    const left = Math.max(queueLength(counts), shown.length + rest.length);
    this.update({ cards: [...shown, ...rest], left, settled: true, error: undefined });
    showQueueLength(left);
  }

  private update(change: Partial<State>): void {
    this.state.set({ ...this.state.get(), ...change, done: this.rated.length });
  }
}
