/** Turning a published book's pages, stepping into them, and watching them redraw. */
import type { Site, SitePage } from "../schema";
import { collect, pagesOf } from "../ui/collection";
import { button, html, loadImage, setChildren } from "../ui/dom";
import { Easel, type Shown } from "../ui/easel";
import { dismissProblem, tellProblem } from "../ui/notice";
import type { Box } from "../ui/outlines";
import { Versions } from "../ui/versions";
import { elsewhereCard, endingCard, hindrance, questCard, redrawingCard } from "./cards";
import { redrawnLeaf, showCloseUp } from "./close-up";
import { Gauge } from "./gauge";
import { Pager } from "./pager";
import { urlOf, Way } from "./way";

/** What the page's own HTML has. */
export interface Parts {
  main: HTMLElement;
  bar: HTMLElement;
  sheet: HTMLElement;
  picture: HTMLImageElement;
  next: HTMLElement;
}

const HINT = "Pick a panel to read it up close.";
/** A reader who leafs past a page sooner than this is not sent its world. */
const DWELL_MILLISECONDS = 1500;

function placed([x, y, width, height]: Box, { size: [across, down] }: SitePage): string {
  const shares = { left: x / across, top: y / down, width: width / across, height: height / down };
  return Object.entries(shares)
    .map(([side, share]) => `${side}: ${100 * share}%`)
    .join(";");
}

export class Reader {
  private readonly ways: Way[];
  private readonly gauge = new Gauge();
  private readonly pager: Pager;
  private readonly marks = html("div", { class: "doors" });
  private readonly versions = new Versions((ending) =>
    this.turnOver(ending === null ? null : { ending, leaf: 0 }),
  );
  private index = 0;
  private picture: HTMLImageElement;
  private easel: Easel;
  private way?: Way;
  /** The way that the reader has asked to step into, until its world is there. */
  private awaited?: Way;
  private lastWord = "";

  constructor(
    private readonly site: Site,
    private readonly parts: Parts,
  ) {
    this.ways = site.pages.flatMap(({ ways }, page) =>
      ways.toSorted((a, b) => a.panel - b.panel).map((about) => new Way(site, page, about)),
    );
    this.pager = new Pager("page", site.direction, (by) => this.turnTo(this.index + by));
    addEventListener(
      "keydown",
      (event) => document.querySelector("dialog") ?? this.pager.press(event),
    );
    parts.bar.append(this.pager.element, this.versions.element);
    this.picture = parts.picture;
    this.easel = this.lay(parts.sheet);
    this.choose(this.ways.find(({ page }) => page === 0));
  }

  /** At the panel under a pointer, or else at the first. */
  closeIn(pointer?: MouseEvent): void {
    const { shown, sheet, isRedrawing } = this.easel;
    const ending = shown && this.way?.book?.endings[shown.ending];
    const drawn = ending && pagesOf(ending)[shown.leaf];
    const leaf = drawn
      ? redrawnLeaf(this.site.pages[drawn.page], drawn, ending.captions)
      : this.page;
    const hit = leaf.panels.findIndex((box) => {
      const { left, right, top, bottom } = sheet.rectOf(box);
      const { x, y } = pointer ?? { x: left, y: top };
      return left <= x && x <= right && top <= y && y <= bottom;
    });
    const meanwhile = drawn ? undefined : this.picture.src;
    if (hit >= 0 && !isRedrawing) showCloseUp(leaf, hit, this.site.direction, meanwhile);
  }

  private get page(): SitePage {
    return this.site.pages[this.index];
  }

  private lay(inPlaceOf: HTMLElement): Easel {
    const face = { size: this.page.size, layers: [this.picture, this.marks] };
    const easel = new Easel((file) => urlOf(file).href, face);
    easel.sheet.element.addEventListener("click", (event) => {
      if (event.target instanceof HTMLImageElement) this.closeIn(event);
    });
    inPlaceOf.replaceWith(easel.sheet.element);
    return easel;
  }

  private turnTo(index: number): void {
    if (!this.site.pages[index] || this.parts.main.inert || this.easel.isRedrawing) return;
    this.index = index;
    const { file, alt_text } = this.page;
    this.picture = html("img", { src: file, alt: alt_text, draggable: "false" });
    this.easel = this.lay(this.easel.sheet.element);
    this.choose(this.ways.find(({ page }) => page === index));
    scrollTo(0, 0);
  }

  private choose(way: Way | undefined): void {
    [this.way, this.awaited, this.lastWord] = [way, undefined, ""];
    this.render();
    // Whatever fails now is tried again, and told of, when the reader steps in.
    this.fetchAhead(way).catch(console.warn);
  }

  /** The page has the link to itself; then comes the world, and last the sharper page. */
  private async fetchAhead(way: Way | undefined): Promise<void> {
    const { picture, page } = this;
    await picture.decode();
    if (document.readyState !== "complete")
      await new Promise((loaded) => addEventListener("load", loaded));
    if (this.index > 0) await new Promise((wake) => setTimeout(wake, DWELL_MILLISECONDS));
    try {
      if (!way || way !== this.way || hindrance()) return;
      await way.open();
      if (way !== this.way) return;
      this.render();
      await way.load(() => this.showProgress());
    } finally {
      picture.src = (await loadImage(page.file)).src;
    }
  }

  private async stepIn(way: Way, fresh: boolean): Promise<void> {
    if (this.awaited === way) return;
    dismissProblem();
    this.awaited = way;
    this.showProgress();
    this.gauge.words.scrollIntoView({ block: "nearest" });
    try {
      await way.load(() => this.showProgress());
      if (this.awaited !== way) return;
      const outcome = await this.away(way, fresh);
      if (typeof outcome === "string") this.lastWord = outcome;
      else await this.redraw(way);
    } catch (error) {
      tellProblem(error);
    }
    this.awaited = undefined;
    this.render();
    this.parts.next.querySelector<HTMLElement>(".step-in")?.focus({ preventScroll: true });
  }

  private async away(way: Way, fresh: boolean) {
    const { sheet } = this.easel;
    const box = this.page.panels[way.about.panel];
    const setAway = (isAway: boolean) => {
      document.documentElement.classList.toggle("is-playing", isAway);
      this.parts.main.inert = isAway;
    };
    document.querySelector("dialog")?.close();
    setAway(true);
    try {
      await this.easel.turnTo(null, null);
      sheet.bringIntoView(box);
      return await way.play({ fresh, pageImage: this.picture, panelRect: () => sheet.rectOf(box) });
    } finally {
      setAway(false);
    }
  }

  private async redraw({ book }: Way): Promise<void> {
    if (!book) return;
    this.easel.startRedrawing(book);
    this.render();
    await this.easel.finishRedrawing(book);
  }

  private turnOver(shown: Shown | null): void {
    this.easel.turnTo(this.way?.book ?? null, shown).catch(tellProblem);
    this.render();
  }

  private showProgress(): void {
    this.gauge.show(this.way?.loaded ?? null, this.awaited !== undefined);
  }

  private render(): void {
    const { easel, way, index, page, site } = this;
    const book = easel.isRedrawing ? null : way?.book;
    const hint = easel.isRedrawing ? "" : HINT;
    this.versions.show(book ? collect(book) : null, easel.shown?.ending ?? null, hint);
    this.pager.show(`Page ${page.number + 1}`, index > 0, index + 1 < site.pages.length);
    this.pager.element.hidden = site.pages.length === 1;
    const doors = hindrance() ? [] : this.ways.filter((each) => each.page === index);
    setChildren(this.marks, ...doors.map((each) => this.door(each)));
    const hadFocus = this.parts.next.querySelector(".step-in:focus");
    setChildren(this.parts.next, this.card());
    if (hadFocus) this.parts.next.querySelector<HTMLElement>(".step-in")?.focus();
    this.showProgress();
  }

  /** The mark on a panel that is a way in. The first press on another way's only chooses it. */
  private door(way: Way): HTMLElement {
    const { panel } = way.about;
    const isChosen = way === this.way;
    const press = () => (isChosen ? this.stepIn(way, false) : this.choose(way));
    const label = { "aria-label": `The way in, in panel ${panel + 1}` };
    return html(
      "div",
      { class: isChosen ? "is-chosen" : "", style: placed(this.page.panels[panel], this.page) },
      button(label, press, isChosen ? "Way in" : "Another way in"),
    );
  }

  private card(): HTMLElement {
    const { easel, way } = this;
    if (!way) {
      const { page } = this.ways.findLast((each) => each.page < this.index) ?? this.ways[0];
      return elsewhereCard(this.site.pages[page].number, () => this.turnTo(page));
    }
    if (easel.isRedrawing) return redrawingCard(() => easel.skip());
    const door = { gauge: this.gauge, enter: (fresh: boolean) => this.stepIn(way, fresh) };
    if (!easel.shown || !way.book) return questCard(way, door, this.site.title, this.lastWord);
    return endingCard(way, way.book, easel.shown, (shown) => this.turnOver(shown), door);
  }
}
