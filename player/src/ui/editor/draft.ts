/** The story being edited. The server checks each change, and keeps text and story in step. */
import type { Manuscript, Proof, Story } from "../../schema";
import { call, postJson } from "../api";

const PAUSE_MS = 350;

export class Draft {
  proof: Proof;
  /** The forms change this in place. It is null while the text cannot be read. */
  story: Story | null;
  text: string;
  private changed?: "story" | "text";
  private timer?: number;
  private queue: Promise<unknown> = Promise.resolve();

  static async open(bookId: string): Promise<Draft> {
    const url = `api/books/${encodeURIComponent(bookId)}/story`;
    return new Draft(url, await (await call(url)).json());
  }

  private constructor(
    private readonly url: string,
    public saved: Manuscript,
  ) {
    this.proof = saved.proof;
    this.story = saved.proof.story;
    this.text = saved.proof.text;
  }

  onChange = (): void => {};
  onError = (_error: unknown): void => {};

  get isUnsaved(): boolean {
    return this.changed !== undefined || this.text !== this.saved.proof.text;
  }

  /** Says that `story` or `text` has just been changed. */
  touch(what: "story" | "text"): void {
    this.changed = what;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.check().catch(this.onError), PAUSE_MS);
    this.onChange();
  }

  /** Resolves once every change so far has been checked. */
  check(): Promise<void> {
    return this.inTurn(async () => {
      while (this.changed) {
        const what = this.changed;
        const revision = { text: this.text, story: what === "story" ? this.story : null };
        this.changed = undefined;
        try {
          this.proof = await postJson(`${this.url}/check`, revision);
        } catch (error) {
          this.changed ??= what;
          throw error;
        }
        if (what === "story") this.text = this.proof.text;
        else this.story = this.proof.story;
      }
      this.onChange();
    });
  }

  /** Resolves to whether the book now plays this draft. One with a mistake is not saved. */
  async save(): Promise<boolean> {
    await this.check();
    if (this.proof.mistake) return false;
    await this.inTurn(async () => {
      if (!this.isUnsaved) return;
      this.saved = await postJson(this.url, { text: this.text, version: this.saved.version });
      this.onChange();
    });
    return true;
  }

  /** A shot of the saved story, as it is drawn on the page. */
  async picture(ending: string, index: number): Promise<Blob> {
    const query = new URLSearchParams({ ending, index: `${index}` });
    return (await call(`${this.url}/shot?${query}`)).blob();
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
