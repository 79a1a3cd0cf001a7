/** The first screen: a place to drop a page, above the books made so far. */
import "./styles/shelf.css";
import type { Cover } from "../schema";
import { coverUrl, listBooks, removeBook } from "./api";
import { art, button, html, setChildren, whenChanged } from "./dom";
import { featured } from "./featured";
import { listHeroes } from "./hero-api";
import { tellProblem } from "./notice";
import { addressOf } from "./route";
import { masthead, strip } from "./splash";
import { STAMPS, Troupe } from "./troupe";
import { webGl2Warning } from "./webgl";

const POLL_MILLISECONDS = 1500;
const BAND_COLOURS = ["red", "blue", "green", "night"];

export class Shelf {
  private readonly rack = html("ul", { class: "rack" });
  private readonly strip = strip();
  private readonly troupe = new Troupe(() => this.refresh());
  readonly element = html(
    "main",
    { class: "shelf" },
    masthead(),
    webGl2Warning(),
    this.strip,
    this.troupe.element,
    html("section", { class: "bookcase" }, html("h2", {}, "Your shelf"), this.rack),
  );
  private timer?: number;

  constructor() {
    document.title = "Inkwalk";
    void this.refresh();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.element.remove();
  }

  private async refresh(): Promise<void> {
    try {
      const [covers, heroes] = await Promise.all([listBooks(), listHeroes()]);
      this.troupe.show(heroes);
      this.show(covers);
      clearTimeout(this.timer);
      if (
        this.element.isConnected &&
        [...covers, ...heroes].some(({ state }) => state === "busy")
      ) {
        this.timer = setTimeout(() => this.refresh(), POLL_MILLISECONDS);
      }
    } catch (error) {
      tellProblem(error);
    }
  }

  private readonly show = whenChanged((covers: Cover[]) => {
    const empty = html("li", { class: "gap" }, "Your first book goes here");
    const isEmpty = covers.every(({ shipped }) => shipped);
    setChildren(this.rack, ...covers.map((cover) => this.issue(cover)), isEmpty && empty);
    const first = covers.find(({ shipped, state }) => shipped && state !== "damaged");
    this.strip.querySelector(".featured")?.remove();
    if (first) this.strip.prepend(featured(first));
  });

  private issue(cover: Cover): HTMLElement {
    const { id, title, shipped, removable } = cover;
    const question = shipped ? `Start “${title}” afresh?` : `Take “${title}” off the shelf?`;
    const remove = async () => {
      if (!confirm(`${question} Its endings will be gone.`)) return;
      await removeBook(id).catch(tellProblem);
      await this.refresh();
    };
    return html(
      "li",
      {},
      coverOf(cover),
      removable && button({ class: "round", "aria-label": `Remove ${title}` }, remove, "×"),
    );
  }
}

export function coverOf({ id, title, state, endings, page_count }: Cover): HTMLElement {
  const stamp = state === "unmade" && page_count > 1 ? `${page_count} pages` : STAMPS[state];
  const band = BAND_COLOURS[id.charCodeAt(0) % BAND_COLOURS.length];
  return html(
    "a",
    { href: addressOf(id), class: "cover", style: `--band: var(--${band})`, title },
    html("span", { class: "cover-title" }, title),
    state !== "damaged" && art(coverUrl(id), "cover-art"),
    stamp && html("span", { class: "stamp" }, stamp),
    endings > 0 &&
      html(
        "span",
        { class: "flash" },
        html("b", {}, `${endings}`),
        endings > 1 ? "endings" : "ending",
      ),
  );
}
