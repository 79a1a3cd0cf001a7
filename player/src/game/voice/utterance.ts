/** One press's sound, sent to Python as it comes. None of it is kept here. */
import type { Listening, Stretch, Surroundings, Understanding } from "../../schema";
import { call, postJson } from "../../ui/api";

const UTTERANCES = "api/voice/utterances";

export class Utterance {
  private unsent: Int16Array[] = [];
  private isSending = false;
  private isOver = false;
  /** Settles once all that has been sent has arrived, so that stretches keep their order. */
  private sent: Promise<string>;

  constructor(
    surroundings: Surroundings,
    private readonly onPartial: (text: string) => void,
  ) {
    this.sent = postJson<Listening>(UTTERANCES, surroundings).then(
      ({ id }) => `${UTTERANCES}/${id}`,
    );
    this.sent.catch(() => {}); // `end` tells of a failure.
  }

  add(samples: Int16Array): void {
    this.unsent.push(samples);
    if (this.isSending || this.isOver) return;
    this.isSending = true;
    this.sent = this.sent.then(async (url) => {
      const { partial } = await postJson<Listening>(url, this.take());
      if (partial) this.onPartial(partial);
      this.isSending = false;
      return url;
    });
    this.sent.catch(() => {});
  }

  /** What still comes goes with `end`, which saves a request while the reader waits. */
  release(): void {
    this.isOver = true;
  }

  async end(surroundings: Surroundings): Promise<Understanding> {
    const url = await this.sent;
    return postJson(`${url}/end`, { stretch: this.take(), surroundings });
  }

  abandon(): void {
    this.sent.then((url) => call(url, { method: "DELETE" })).catch(() => {});
  }

  private take(): Stretch {
    const parts = this.unsent
      .splice(0)
      .map(({ buffer }) => String.fromCharCode(...new Uint8Array(buffer)));
    return { pcm: btoa(parts.join("")) };
  }
}
