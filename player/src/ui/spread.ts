/** An open book: its page on one side, its hero and what to do next on the other. */
import "./styles/sidebar.css";
import { prefersStillness } from "../game/easing";
import type { Book, Choices, Ending, Snapshot, Volume } from "../schema";
import { fileUrl, folderUrl, makeBook, redrawEnding } from "./api";
import { endingCard, questCard, redrawingCard, undrawnCard, unmadeCard } from "./cards";
import { html, loadImage, setChildren, whenChanged } from "./dom";
import { Marks } from "./marks";
import { dismissProblem, tellProblem } from "./notice";
import type { Point } from "./outlines";
import { Redrawing } from "./redrawing";
import { type Face, Sheet } from "./sheet";
import { situationOf } from "./situation";
import { Starring } from "./starring";
import { Steps } from "./steps";
import { Undrawn } from "./undrawn";
import { Versions } from "./versions";
import { hasWebGl2 } from "./webgl";

const HINT = "Click a panel to play there, or a character to make them the hero.";
const GUEST_HINT = "Click a panel to play there, or a character for your hero to replace.";
const PICKING_HINT = "Click whoever should be the hero, outlined or not.";

export class Spread {
  readonly elements: HTMLElement[];
  private readonly sheet = new Sheet();
  private readonly versions = new Versions((ending) => this.turnTo(ending).catch(tellProblem));
  private readonly steps = new Steps();
  private readonly next = html("div", { class: "next" });
  private readonly marks: Marks;
  private readonly starring: Starring;
  private readonly undrawn: Undrawn;
  private readonly original: Face;
  private readonly leaving = new AbortController();
  private shownEnding: number | null = null;
  private redrawing: Redrawing | null = null;
  private picking = false;
  private playing = false;

  /** `follow` shows the server's answer to a request, by calling `update`. */
  constructor(
    private volume: Volume,
    private readonly page: HTMLImageElement,
    private readonly follow: (request: Promise<Volume>) => Promise<void>,
  ) {
    this.undrawn = new Undrawn(volume.id);
    const size: Point = [page.naturalWidth, page.naturalHeight];
    const chooseHero = (at: Point) => this.remake({ hero_at: at });
    this.marks = new Marks(size, { chooseHero, choosePanel: (panel) => this.choosePanel(panel) });
    this.starring = new Starring({
      pageUrl: page.src,
      pageSize: size,
      rectOf: (box) => this.sheet.rectOf(box),
      chooseHero,
      chooseGuest: (guest) => this.remake({ guest }),
      togglePicking: () => this.setPicking(!this.picking),
    });
    page.alt = "The page as it was drawn";
    this.original = { size, layers: [page, this.marks.element] };
    this.sheet.show(this.original);
    this.elements = [
      html("div", { class: "easel" }, this.versions.element, this.sheet.element),
      html("aside", { class: "sidebar" }, this.starring.element, this.next),
    ];
    const onKey = ({ key }: KeyboardEvent) => key === "Escape" && this.setPicking(false);
    addEventListener("keydown", onKey, { signal: this.leaving.signal });
  }

  dispose(): void {
    if (this.playing) location.reload(); // The surest way out of a world that is still open.
    this.leaving.abort();
    this.redrawing?.skip();
    this.starring.rest();
  }

  update(volume: Volume): void {
    const before = situationOf(this.volume).work;
    this.volume = volume;
    const { work, book } = situationOf(volume);
    if (work?.kind === "redraw" && book) this.redrawing ??= this.startRedrawing(book);
    if (before && volume.job?.error) tellProblem(volume.job.error);
    if (before?.kind === "redraw" && !work) this.finishRedrawing().catch(tellProblem);
    this.render();
  }

  private render(): void {
    if (this.playing || this.leaving.signal.aborted) return;
    const { id } = this.volume;
    const { work, reading, panel, book, heroFile, hasGuest } = situationOf(this.volume);
    if (reading) this.marks.show(reading, panel, this.picking);
    this.marks.element.classList.toggle("is-reading", !!work && !reading?.characters.length);
    this.marks.element.classList.toggle("is-settled", !!book);
    const heroUrl = heroFile && fileUrl(id, heroFile);
    const name = (heroFile && this.volume.book?.adventure.hero.name) || null;
    const still = this.redrawing !== null;
    this.starring.show(reading, heroUrl, { picking: this.picking, still, hasGuest, name });
    const hint = hasGuest ? GUEST_HINT : HINT;
    this.starring.element.inert = this.redrawing !== null;
    if (this.redrawing || !reading) this.versions.show(0, null, "");
    else if (this.picking) this.versions.show(0, null, PICKING_HINT);
    else this.versions.show(this.volume.book?.endings.length ?? 0, this.shownEnding, hint);
    if (work?.kind === "make") this.steps.show(work);
    const undrawn = book ? this.undrawn.waitingIn(book) : undefined;
    this.showNext(work?.kind === "make", this.redrawing !== null, book, this.shownEnding, undrawn);
  }

  private readonly showNext = whenChanged(
    (
      making: boolean,
      redrawing: boolean,
      book: Book | null,
      ending: number | null,
      undrawn?: Snapshot,
    ) => {
      const stepIn = () => void this.stepIn();
      const card = () => {
        if (making) return this.steps.element;
        if (!book) return unmadeCard(() => this.remake({}));
        if (redrawing) return redrawingCard(() => this.redrawing?.skip());
        if (undrawn && ending === null) return undrawnCard(() => void this.redraw(undrawn), stepIn);
        if (ending === null) return questCard(book, stepIn);
        return endingCard(book.endings[ending], this.saveLink(book.endings[ending]), stepIn);
      };
      setChildren(this.next, card());
    },
  );

  private saveLink({ file }: Ending): HTMLElement {
    const { id, title } = this.volume;
    const download = `${title}, my ending.png`;
    return html("a", { class: "action loud", href: fileUrl(id, file), download }, "Save this page");
  }

  private setPicking(picking: boolean): void {
    this.picking = picking;
    if (picking) void this.turnTo(null);
    else this.render();
  }

  private choosePanel(panel: number): void {
    if (panel === situationOf(this.volume).panel) void this.stepIn();
    else this.remake({ panel });
  }

  private remake(choices: Partial<Choices>): void {
    dismissProblem();
    this.picking = false;
    void this.turnTo(null);
    void this.follow(makeBook(this.volume.id, choices));
  }

  private async turnTo(ending: number | null): Promise<void> {
    this.shownEnding = ending;
    this.picking &&= ending === null;
    this.render();
    const record = this.volume.book?.endings[ending ?? -1];
    const face = record ? faceOf(record, await this.pictureOf(record)) : this.original;
    if (this.shownEnding === ending) await this.sheet.turnTo(face);
  }

  private pictureOf({ file }: Ending): Promise<HTMLImageElement> {
    return loadImage(fileUrl(this.volume.id, file));
  }

  private async stepIn(): Promise<void> {
    const { book, reading } = situationOf(this.volume);
    if (!book || !reading || this.playing || !hasWebGl2()) return;
    const { id } = this.volume;
    const { box } = reading.panels[book.adventure.panel];
    dismissProblem();
    const turned = this.turnTo(null);
    this.setPlaying(true);
    try {
      const [{ playAdventure }] = await Promise.all([import("../game"), turned]);
      this.sheet.bringIntoView(box);
      const snapshot = await playAdventure({
        container: document.body,
        book,
        bookUrl: folderUrl(id),
        pageImage: this.page,
        panelRect: () => this.sheet.rectOf(box),
        onInterrupted: (soFar) => this.undrawn.keep(soFar, book),
      });
      this.undrawn.keep(snapshot, book);
      await this.redraw(snapshot);
    } catch (error) {
      tellProblem(error);
    }
    this.setPlaying(false);
  }

  private redraw(snapshot: Snapshot): Promise<void> {
    dismissProblem();
    return this.follow(redrawEnding(this.volume.id, snapshot));
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    document.documentElement.classList.toggle("is-playing", playing);
    for (const element of this.elements) element.inert = playing;
    if (playing) this.starring.rest();
    this.render();
  }

  private startRedrawing({ pages, adventure }: Book): Redrawing {
    const { reading } = pages[adventure.page];
    const { palette } = adventure.world.place;
    const redrawing = new Redrawing(this.page, reading, palette, (face) => this.sheet.show(face));
    if (prefersStillness()) redrawing.skip();
    redrawing.rubOutAfter(adventure.panel);
    return redrawing;
  }

  private async finishRedrawing(): Promise<void> {
    const { book, job } = this.volume;
    const ending = job?.state === "done" && book?.endings.at(-1);
    let face = this.original;
    try {
      if (!book || !ending) return this.redrawing?.skip();
      const picture = await this.pictureOf(ending);
      this.sheet.bringIntoView(ending.redrawn[0]);
      await this.redrawing?.draw(ending, picture);
      face = faceOf(ending, picture);
      this.shownEnding = book.endings.length - 1;
    } finally {
      this.redrawing = null;
      this.sheet.show(face);
      this.render();
    }
  }
}

function faceOf({ size, captions }: Ending, picture: HTMLImageElement): Face {
  picture.alt = `The redrawn page. ${captions.join(" ")}`;
  return { size, layers: [picture] };
}
