/** The second screen: one book lies open, and this follows its jobs on the server. */
import "./styles/desk.css";
import type { Volume } from "../schema";
import { fileUrl, getBook, makeBook, pageUrl, visitBook } from "./api";
import { html, loadImage } from "./dom";
import { Follower, workOf } from "./follower";
import { tellProblem } from "./notice";
import { pagesAddressOf, SHELF_ADDRESS } from "./route";
import { storedPage } from "./situation";
import { Spread } from "./spread";

export class Desk {
  private readonly title = html("h1");
  readonly element = html(
    "main",
    { class: "desk" },
    html(
      "header",
      {},
      html("a", { href: SHELF_ADDRESS, class: "action plain back" }, "Shelf"),
      this.title,
    ),
  );
  private readonly follower = new Follower(
    (wait) => this.poll(wait),
    (volume) => void this.show(volume).catch(tellProblem),
  );
  private readonly leaving = new AbortController();
  private volume?: Volume;
  private spread?: Spread;
  /** Which picture lies on the desk, or is on its way there. */
  private picture?: string;

  constructor(private readonly id: string) {
    this.open().catch(tellProblem);
    // Whoever comes back from another window may have been editing the story there.
    addEventListener("focus", () => this.revisit(), { signal: this.leaving.signal });
  }

  dispose(): void {
    this.leaving.abort();
    this.follower.stop();
    this.spread?.dispose();
    this.element.remove();
  }

  private async open(): Promise<void> {
    const volume = await visitBook(this.id);
    if (this.leaving.signal.aborted) return;
    this.title.textContent = volume.title;
    document.title = `${volume.title} · Inkwalk`;
    const isUnread = volume.page !== null && !volume.book && !workOf(volume.job);
    await this.follower.follow(isUnread ? makeBook(this.id, {}) : Promise.resolve(volume));
  }

  private async poll(wait: boolean): Promise<Volume> {
    const volume = await getBook(this.id, wait);
    return wait && workOf(volume.job) ? { ...volume, book: this.volume?.book ?? null } : volume;
  }

  private revisit(): void {
    const { spread, volume } = this;
    if (!volume?.book || spread?.isAway || workOf(volume.job)) return;
    void this.follower.follow(visitBook(this.id));
  }

  private async show(volume: Volume): Promise<void> {
    const wasBusy = workOf(this.volume?.job ?? null);
    this.volume = volume;
    if (volume.page === null) return location.replace(pagesAddressOf(this.id));
    if (wasBusy && volume.job?.error && !workOf(volume.job)) tellProblem(volume.job.error);
    const stored = storedPage(volume);
    const picture = `${volume.page} ${stored?.original ? stored.file : ""}`;
    if (picture !== this.picture) {
      this.picture = picture;
      this.spread?.dispose();
      this.spread = undefined;
      const page = await loadImage(
        stored ? fileUrl(this.id, stored.file) : pageUrl(this.id, volume.page),
      );
      if (picture !== this.picture || this.leaving.signal.aborted) return;
      this.spread = new Spread(this.volume, page, (request) => this.follower.follow(request));
      this.element.append(...this.spread.elements);
    }
    this.spread?.update(this.volume);
  }
}
