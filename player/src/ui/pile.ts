/** Comics that were dropped together. They are sent and queued in order, whatever screen is open. */
import { cancelJob, makeBook } from "./api";
import { workOf } from "./follower";
import { messageOf } from "./notice";
import { type Named, nameOfComic, sendComic } from "./sending";

export interface Piled {
  name: string;
  /** How much of it has been sent, and then its book's id. */
  share: number;
  id?: string;
  problem?: string;
  stop: AbortController;
}

class Pile extends EventTarget {
  readonly entries = new Set<Piled>();
  private turn = Promise.resolve();

  add(comics: Named[][]): void {
    for (const files of comics) {
      const entry: Piled = { name: nameOfComic(files), share: 0, stop: new AbortController() };
      this.entries.add(entry);
      this.turn = this.turn.then(() => this.send(entry, files));
    }
    this.dispatchEvent(new Event("grow"));
  }

  /** Whether closing the tab would lose any. */
  get isSending(): boolean {
    return [...this.entries].some(({ id, problem }) => !id && !problem);
  }

  private async send(entry: Piled, files: Named[]): Promise<void> {
    const { signal } = entry.stop;
    const onProgress = (share: number) => {
      entry.share = share;
      this.dispatchEvent(new Event("progress"));
    };
    try {
      const { id, book, job } = await sendComic(files, { signal, onProgress });
      const isQueued = !book && !workOf(job) && !signal.aborted;
      if (isQueued) await makeBook(id, {});
      if (isQueued && signal.aborted) await cancelJob(id);
      entry.id = id;
    } catch (error) {
      entry.problem = messageOf(error);
    }
    this.dispatchEvent(new Event("shelved"));
  }
}

export const pile = new Pile();

addEventListener("beforeunload", (event) => pile.isSending && event.preventDefault());
