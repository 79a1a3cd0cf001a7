/** The second screen: one book lies open, and this follows its jobs on the server. */
import "./styles/desk.css";
import { getBook, makeBook, pageUrl } from "./api";
import { html, loadImage } from "./dom";
import { Follower } from "./follower";
import { tellProblem } from "./notice";
import { SHELF_ADDRESS } from "./route";
import { situationOf } from "./situation";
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
  private spread?: Spread;
  private readonly follower = new Follower(
    () => getBook(this.id),
    (volume) => this.spread?.update(volume),
  );

  constructor(private readonly id: string) {
    this.open().catch(tellProblem);
  }

  dispose(): void {
    this.follower.stop();
    this.spread?.dispose();
    this.element.remove();
  }

  private async open(): Promise<void> {
    const volume = await getBook(this.id);
    const page = await loadImage(pageUrl(this.id));
    if (!this.element.isConnected) return;
    this.title.textContent = volume.title;
    document.title = `${volume.title} · Inkwalk`;
    this.spread = new Spread(volume, page, (request) => this.follower.follow(request));
    this.element.append(...this.spread.elements);
    const isUnread = !volume.book && !situationOf(volume).work;
    await this.follower.follow(isUnread ? makeBook(this.id, {}) : Promise.resolve(volume));
  }
}
