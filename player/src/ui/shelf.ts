/** The first screen: a place to drop a page, above the books made so far. */
import "./styles/shelf.css";
import type { Cover } from "../schema";
import { coverUrl, listBooks, removeBook } from "./api";
import { art, button, html, setChildren, whenChanged } from "./dom";
import { featured } from "./featured";
import { listHeroes } from "./hero-api";
import { tellProblem } from "./notice";
import { pile } from "./pile";
import { Queue } from "./queue";
import { addressOf } from "./route";
import { masthead, strip } from "./splash";
import { STAMPS, Troupe } from "./troupe";
import { Wastebasket } from "./wastebasket";
import { webGl2Warning } from "./webgl";

const POLL_MILLISECONDS = 700;
const BAND_COLOURS = ["red", "blue", "green", "night"];

const isReadable = (state: Cover["state"]) => state !== "damaged" && state !== "newer";

export class Shelf {
  private readonly rack = html("ul", { class: "rack" });
  private readonly strip = strip();
  private readonly wastebasket = new Wastebasket(() => this.refresh());
  private readonly troupe = new Troupe(this.wastebasket);
  private readonly queue = new Queue(() => this.refresh());
  readonly element = html(
    "main",
    { class: "shelf" },
    masthead(),
    webGl2Warning(),
    this.queue.element,
    this.strip,
    this.troupe.element,
    html("section", { class: "bookcase" }, html("h2", {}, "Your shelf"), this.rack),
    this.wastebasket.element,
  );
  private readonly leaving = new AbortController();
  private covers: Cover[] = [];
  private requests = 0;
  private timer?: number;

  constructor() {
    document.title = "Inkwalk";
    const { signal } = this.leaving;
    const onGrow = () => {
      this.queue.show(this.covers);
      this.queue.element.scrollIntoView({ block: "nearest" });
    };
    pile.addEventListener("grow", onGrow, { signal });
    pile.addEventListener("progress", () => this.queue.show(this.covers), { signal });
    pile.addEventListener("shelved", () => this.refresh(), { signal });
    addEventListener("focus", () => this.refresh(), { signal });
    void this.refresh();
  }

  dispose(): void {
    this.leaving.abort();
    clearTimeout(this.timer);
    this.element.remove();
  }

  private async refresh(): Promise<void> {
    const [turn, shelved] = [++this.requests, [...pile.entries].filter(({ id }) => id)];
    clearTimeout(this.timer);
    try {
      const [covers, heroes] = await Promise.all([listBooks(), listHeroes()]);
      if (turn !== this.requests || this.leaving.signal.aborted) return;
      this.covers = covers;
      this.troupe.show(heroes);
      this.queue.keepOnly(covers, shelved);
      this.queue.show(covers);
      const books = covers.map((cover) => ({ ...cover, job: null }));
      this.showBooks(books);
      this.showFeatured(books.find(({ shipped, state }) => shipped && isReadable(state)));
      if ([...covers, ...heroes].some(({ state }) => state === "busy")) {
        this.timer = setTimeout(() => this.refresh(), POLL_MILLISECONDS);
      }
    } catch (error) {
      tellProblem(error);
    }
  }

  private readonly showBooks = whenChanged((covers: Cover[]) => {
    const empty = html("li", { class: "gap" }, "Your first book goes here");
    const isEmpty = covers.every(({ shipped }) => shipped);
    setChildren(this.rack, ...covers.map((cover) => this.issue(cover)), isEmpty && empty);
  });

  private readonly showFeatured = whenChanged((first?: Cover) => {
    this.strip.querySelector(".featured")?.remove();
    if (first) this.strip.prepend(featured(first));
  });

  private issue(cover: Cover): HTMLElement {
    const { id, title, shipped, removable } = cover;
    const words = shipped
      ? `“${title}” starts afresh. Your endings are in the wastebasket.`
      : `“${title}” is in the wastebasket.`;
    const remove = () => this.wastebasket.take(id, removeBook(id), words);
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
    isReadable(state) && art(coverUrl(id), "cover-art"),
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
