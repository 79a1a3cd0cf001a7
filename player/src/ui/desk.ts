/** The second screen: one book lies open, and this follows its jobs on the server. */
import "./styles/desk.css";
import type { Volume } from "../schema";
import { getBook, makeBook, pageUrl } from "./api";
import { html, loadImage } from "./dom";
import { tellProblem } from "./notice";
import { SHELF_ADDRESS } from "./route";
import { situationOf } from "./situation";
import { Spread } from "./spread";

const POLL_MILLISECONDS = 400;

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
  private spread?: Spread;
  private timer?: number;
  private requests = 0;

  constructor(private readonly id: string) {
    this.open().catch(tellProblem);
  }

  dispose(): void {
    this.requests++;
    clearTimeout(this.timer);
    this.spread?.dispose();
    this.element.remove();
  }

  private async open(): Promise<void> {
    const volume = await getBook(this.id);
    const page = await loadImage(pageUrl(this.id));
    if (!this.element.isConnected) return;
    this.title.textContent = volume.title;
    document.title = `${volume.title} · Inkwalk`;
    this.spread = new Spread(volume, page, (request) => this.follow(request));
    this.element.append(...this.spread.elements);
    const isUnread = !volume.book && !situationOf(volume).work;
    await this.follow(isUnread ? makeBook(this.id, {}) : Promise.resolve(volume));
  }

  /** Shows the answer to a request, and keeps asking for as long as there is work on the book. */
  private async follow(request: Promise<Volume>): Promise<void> {
    const turn = ++this.requests;
    clearTimeout(this.timer);
    const volume = await request.catch((error) => {
      tellProblem(error);
      return getBook(this.id).catch(() => null); // Earlier work may still be going on.
    });
    if (!volume || turn !== this.requests) return;
    this.spread?.update(volume);
    if (situationOf(volume).work) {
      this.timer = setTimeout(() => this.follow(getBook(this.id)), POLL_MILLISECONDS);
    }
  }
}
