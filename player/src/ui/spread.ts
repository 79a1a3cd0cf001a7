/** An open page of a book on one side; its hero and what to do next on the other. */
import "./styles/sidebar.css";
import "./styles/quest.css";
import type { Choices, Snapshot, Volume } from "../schema";
import { Aim } from "./aim";
import { cancelJob, correctPage, fileUrl, getBook, makeBook, undoCorrection } from "./api";
import { endingCard, questCard, redrawingCard, undrawnCard, unmadeCard } from "./cards";
import { collect } from "./collection";
import { button, html, replaceKeepingFocus, whenChanged } from "./dom";
import { Easel, type Shown } from "./easel";
import { Fixer } from "./fix/fixer";
import { type Hit, Marks, type Offer } from "./marks";
import { dismissProblem, tellProblem } from "./notice";
import { middleOf, type Point } from "./outlines";
import { pagesAddressOf, SHELF_ADDRESS } from "./route";
import { shareButton } from "./share";
import { type Situation, situationOf, storedPage } from "./situation";
import { Starring } from "./starring";
import { Steps } from "./steps";
import { Trips } from "./trips";
import { Versions } from "./versions";

const HINTS = {
  plain: "Click a panel to play there, or a character to make them the hero.",
  guest: "Click a panel to play there, or a character for your hero to replace.",
  authored: "That is how it goes, unless you step in.",
};
const PICKING = "Click whoever should be the hero, outlined or not.";
const UNWRITTEN =
  "Its story does not go there, so Inkwalk would read the page and write one. Go on?";

export class Spread {
  readonly elements: HTMLElement[];
  private readonly versions = new Versions((ending) =>
    this.turnTo(ending === null ? null : { ending, leaf: 0 }),
  );
  private readonly steps = new Steps(() => void this.cancel().catch(tellProblem));
  private readonly next = html("div", { class: "next" });
  private readonly aim = new Aim(() => this.render());
  private readonly fix = button(
    { class: "action plain" },
    () => this.setFixing(true),
    "Fix the page",
  );
  private readonly share = shareButton(() => this.volume.id);
  private readonly leaving = new AbortController();
  private readonly size: Point;
  private readonly printedUrl: string;
  private readonly marks: Marks;
  private readonly starring: Starring;
  private readonly fixer: Fixer;
  private readonly easel: Easel;
  private readonly trips: Trips;
  private now: Situation;
  private fixing = false;
  /** The reader has asked to step in as soon as the story is written. */
  private isEager = false;

  /** `follow` shows the server's answer to a request, by calling `update`. */
  constructor(
    private volume: Volume,
    private readonly page: HTMLImageElement,
    private readonly follow: (request: Promise<Volume>) => Promise<void>,
  ) {
    const { id } = volume;
    const size: Point = [page.naturalWidth, page.naturalHeight];
    const original = storedPage(volume)?.original;
    [this.now, this.size] = [situationOf(volume), size];
    this.printedUrl = original ? fileUrl(id, original) : page.src;
    const chooseHero = ([x, y]: Point) => this.remake({ hero_at: [Math.floor(x), Math.floor(y)] });
    this.marks = new Marks(size, (hit) =>
      this.fixing ? this.fixer.offer(hit) : this.offer(hit, chooseHero),
    );
    this.starring = new Starring({
      pageUrl: this.printedUrl,
      pageSize: size,
      rectOf: (box) => this.easel.sheet.rectOf(box),
      chooseHero,
      chooseGuest: (guest) => this.remake({ guest }),
      togglePicking: () => void this.togglePicking(chooseHero),
    });
    this.fixer = new Fixer({
      bookId: id,
      size,
      chooseHero,
      choosePanel: (panel) => this.remake({ panel }),
      correct: (correction) => this.send(correctPage(id, correction)),
      undo: () => void this.send(undoCorrection(id)),
      ask: (question) => this.aim.ask({ ...question, size }),
      refresh: () => (this.aim.question ? this.aim.giveUp() : this.render()),
      close: () => this.setFixing(false),
    });
    const layers = [page, this.marks.element, this.fixer.layer, this.aim.element];
    this.easel = new Easel((name) => fileUrl(id, name), { size, layers });
    this.trips = new Trips(id, page, this.easel, follow, () => this.setAway());
    const pages = `Page ${(volume.page ?? 0) + 1} of ${volume.page_count}`;
    const browse =
      volume.page_count > 1 &&
      html("a", { class: "action plain", href: pagesAddressOf(id) }, pages);
    const bar = html("div", { class: "bar" }, browse, this.versions.element, this.fix, this.share);
    this.elements = [
      html("div", { class: "easel" }, bar, this.easel.sheet.element),
      html("aside", { class: "sidebar" }, this.starring.element, this.next, this.fixer.element),
    ];
    addEventListener("keydown", (event) => this.onKey(event), { signal: this.leaving.signal });
  }

  get isAway(): boolean {
    return this.trips.isAway;
  }

  dispose(): void {
    if (this.isAway) location.reload(); // The surest way out of a world that is still open.
    this.leaving.abort();
    this.easel.skip();
    this.starring.rest();
    for (const element of this.elements) element.remove();
  }

  update(volume: Volume): void {
    const before = this.now.work;
    [this.volume, this.now] = [volume, situationOf(volume)];
    const { work, book } = this.now;
    const isDone = volume.job?.state === "done";
    if (work?.kind === "redraw" && book) this.easel.startRedrawing(book);
    if (before?.kind === "redraw" && !work) {
      const drawn = this.easel.finishRedrawing(isDone ? book : null);
      void drawn.catch(tellProblem).then(() => this.render());
    }
    this.render();
    if (!this.isEager || work) return;
    this.isEager = false;
    if (before && isDone && book && !book.adventure.premise.offers.length) void this.trips.stepIn();
  }

  private render(): void {
    if (this.isAway || this.leaving.signal.aborted) return;
    const { volume, now, fixing, easel } = this;
    const { work, reading, book, heroFile, hasGuest } = now;
    const tool = fixing ? this.fixer.show(now) : null;
    easel.sheet.closeIn(tool?.view ?? null);
    const picking = this.aim.question !== null;
    if (reading) this.marks.show(reading, tool ? tool.lit : now.panel, now.ways);
    const { classList, dataset } = this.marks.element;
    classList.toggle("is-reading", !!work && !now.isRead);
    classList.toggle("is-settled", !!book && !fixing && !picking);
    dataset.fixing = fixing ? this.fixer.mode : "";
    this.page.alt = `The page as it was drawn. ${reading?.alt_text ?? ""}`.trim();

    const name = (heroFile && volume.book?.adventure.hero.name) || null;
    const isStaged = Boolean(volume.book?.adventure.graph.page.length);
    const still = easel.isRedrawing || fixing;
    this.starring.show(reading, heroFile && fileUrl(volume.id, heroFile), {
      picking,
      still,
      hasGuest,
      isStaged,
      name,
    });
    this.starring.element.inert = easel.isRedrawing;
    this.starring.element.hidden = this.next.hidden = fixing;
    this.fixer.element.hidden = this.fixer.layer.hidden = !fixing;
    this.share.hidden = !book || fixing || easel.isRedrawing;
    this.fix.hidden = fixing || isStaged || !now.isRead || easel.isRedrawing;

    const usual =
      HINTS[book?.adventure.premise.authored ? "authored" : hasGuest ? "guest" : "plain"];
    const hint = this.aim.question?.prompt ?? tool?.hint ?? (reading && !still ? usual : "");
    const collection = book && !still && !picking ? collect(book) : null;
    this.versions.show(collection, easel.shown?.ending ?? null, hint);
    if (work?.kind === "make") this.steps.show(work);
    const undrawn = book ? this.trips.undrawn.waitingIn(book) : undefined;
    this.showCard(undrawn, work?.kind, easel.isRedrawing, easel.shown, book, volume.story_problem);
  }

  private card(undrawn?: Snapshot): HTMLElement {
    const { volume, easel, trips } = this;
    const { work, book } = this.now;
    if (work?.kind === "make") return this.steps.element;
    if (!book) return unmadeCard(() => this.remake({}));
    if (easel.isRedrawing) return redrawingCard(() => easel.skip());
    const way = {
      savedGoal: trips.savedGoal(book),
      enter: (fresh: boolean) => trips.stepIn(fresh),
    };
    if (easel.shown) return endingCard(volume, book, easel.shown, (to) => this.turnTo(to), way);
    if (undrawn) return undrawnCard(() => void trips.redraw(undrawn), way);
    const page = { url: this.printedUrl, reading: book.pages[book.adventure.page].reading };
    return questCard(volume, book, page, {
      ...way,
      stepIn: (changes) =>
        Object.keys(changes).length ? this.remake(changes, true) : trips.stepIn(),
      choosePlot: (plot, changes) => this.remake({ ...changes, plot }),
      editStory: () => void trips.editStory(),
    });
  }

  /** Only when something that the card shows has changed, so that what is typed in it stays. */
  private readonly showCard = whenChanged((undrawn: Snapshot | undefined, ..._rest: unknown[]) =>
    replaceKeepingFocus(this.next, this.card(undrawn)),
  );

  private offer({ panel, character, at }: Hit, chooseHero: (at: Point) => void): Offer {
    const { reading, ways, book } = this.now;
    if (at && character !== undefined && character !== reading?.hero) {
      return { label: "Make this one the hero", accept: () => chooseHero(at) };
    }
    if (panel === this.now.panel)
      return { label: "This is the way in", accept: () => this.stepIn() };
    const isUnwritten = book?.adventure.premise.authored && !ways.includes(panel);
    const accept = () => (!isUnwritten || confirm(UNWRITTEN)) && this.remake({ panel });
    return { label: `Play in panel ${panel + 1}`, accept };
  }

  private onKey(event: KeyboardEvent): void {
    if (this.isAway) return;
    if (event.key === "Escape" && this.aim.question) this.aim.giveUp();
    else if (this.fixing) this.fixer.onKey(event);
    else if (event.key === "Enter" && event.target === document.body && !event.repeat)
      this.stepIn();
  }

  /** Through the quest's form where that is shown, so that what was typed in it counts. */
  private stepIn(): void {
    const form = this.next.querySelector("form");
    if (form) form.requestSubmit();
    else if (this.now.book && !this.easel.isRedrawing) void this.trips.stepIn();
  }

  private async togglePicking(answer: (at: Point) => void): Promise<void> {
    if (this.aim.question) return this.aim.giveUp();
    await this.turnTo(null);
    const from = middleOf(
      this.now.reading?.panels[this.now.panel ?? 0].box ?? [0, 0, ...this.size],
    );
    this.aim.ask({ shape: "point", prompt: PICKING, size: this.size, from, answer });
  }

  private setFixing(fixing: boolean): void {
    this.fixing = fixing;
    this.aim.giveUp();
    void this.turnTo(null);
    if (fixing) this.fixer.focus();
  }

  private setAway(): void {
    document.documentElement.classList.toggle("is-playing", this.isAway);
    for (const element of this.elements) element.inert = this.isAway;
    if (this.isAway) this.starring.rest();
    this.render();
  }

  private remake(choices: Partial<Choices>, isEager = false): void {
    void this.send(makeBook(this.volume.id, choices));
    this.isEager = isEager;
  }

  private async cancel(): Promise<void> {
    const { id, book } = this.volume;
    await cancelJob(id);
    if (book) await this.send(getBook(id));
    else location.hash = SHELF_ADDRESS;
  }

  private send(request: Promise<Volume>): Promise<void> {
    dismissProblem();
    this.isEager = false;
    this.aim.giveUp();
    void this.turnTo(null);
    return this.follow(request);
  }

  private turnTo(shown: Shown | null): Promise<void> {
    const turned = this.easel.turnTo(this.volume.book, shown).catch(tellProblem);
    this.render();
    return turned;
  }
}
