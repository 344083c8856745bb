import { messageOf, newId } from "../api/client";
import { uploadDocument } from "../api/files";
import { refresh } from "../api/queries";
import type { Shapes } from "../api/types";
import { createStore } from "../app/store";

export interface Upload extends Partial<Shapes["Upload"]> {
  id: string;
  file: File;
  password?: string;
  /** The share that has been sent. At 1 the server is reading it. */
  sent: number;
}

/** Files go one at a time, so each has its own progress and its own error. */
export class Uploads {
  readonly state = createStore<Upload[]>([]);
  private queue = Promise.resolve();

  add = (files: File[], password?: string): void => {
    for (const file of files) {
      const upload = { id: newId(), file, password, sent: 0 };
      this.state.set([...this.state.get(), upload]);
      this.queue = this.queue.then(() => this.send(upload));
    }
  };

  remove(id: string): void {
    this.state.set(this.state.get().filter((one) => one.id !== id));
  }

  private async send({ id, file, password }: Upload): Promise<void> {
    if (!this.state.get().some((one) => one.id === id)) return;
    const amend = (change?: Partial<Upload>) =>
      this.state.set(this.state.get().map((one) => (one.id === id ? { ...one, ...change } : one)));
    try {
      amend(await uploadDocument(file, password, (sent) => amend({ sent })));
      refresh();
    } catch (error) {
      amend({ status: "failed", error: messageOf(error) });
    }
  }
}
