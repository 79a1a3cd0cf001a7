/** A look into the world as it is now, beside how it was before the last correction. */
import type { Adventure } from "../../schema";
import { glimpseUrl } from "../api";
import { button, html, loadImage, setChildren } from "../dom";

export class Glimpse {
  private readonly title = html("h2", { class: "caption" });
  private readonly window = html("div", { class: "window rays" });
  private readonly status = html("p", { class: "caption status", role: "status" });
  private readonly compare = button(
    { class: "before", "aria-label": "Show the world as it was before", hidden: "" },
    () => this.lay(this.compare.ariaPressed !== "true"),
  );
  readonly element = html(
    "section",
    { class: "frame glimpse" },
    this.title,
    this.window,
    this.compare,
    this.status,
  );
  private wanted = "";
  private now?: HTMLImageElement;
  private before?: HTMLImageElement;

  constructor(private readonly bookId: string) {}

  /** `doing` is what the server is at, while there is no finished `adventure`. */
  show(panel: number | null, adventure: Adventure | null, doing: string): void {
    this.title.textContent = panel === null ? "Inside" : `Inside panel ${panel + 1}`;
    const figures = adventure ? [adventure.hero, ...adventure.extras].map(({ file }) => file) : [];
    const edition = adventure && [adventure.world.splats, ...figures].join();
    if (edition && edition !== this.wanted) void this.load(edition);
    else if (!edition || this.now?.dataset.edition === edition) this.tell(doing);
  }

  private tell(doing: string): void {
    if (this.status.textContent !== doing) this.status.textContent = doing;
    this.element.classList.toggle("is-stale", doing !== "");
  }

  private async load(edition: string): Promise<void> {
    this.wanted = edition;
    this.tell("Taking a look…");
    const picture = await loadImage(glimpseUrl(this.bookId, edition)).catch(() => undefined);
    if (edition !== this.wanted) return;
    this.tell(picture ? "" : "No picture could be drawn");
    if (!picture) return;
    picture.dataset.edition = edition;
    [this.before, this.now] = [this.now, picture];
    this.lay(false);
  }

  private lay(isSwapped: boolean): void {
    const { now, before } = this;
    if (now) now.alt = "The world, from a step to the right";
    if (before) before.alt = "The world as it was before";
    const [large, small] = isSwapped ? [before, now] : [now, before];
    setChildren(this.window, large);
    setChildren(this.compare, small, html("span", {}, isSwapped ? "Now" : "Before"));
    this.compare.ariaPressed = `${isSwapped}`;
    this.compare.hidden = !before;
  }
}
