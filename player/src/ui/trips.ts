/** Leaving the page for the world or the story editor, and coming back to it. */
import { Progress } from "../game/story/progress";
import type { Book, Snapshot, Volume } from "../schema";
import { folderUrl, redrawEnding, visitBook, warmUp } from "./api";
import type { Easel } from "./easel";
import { loadGame } from "./engines";
import { dismissProblem, tellProblem } from "./notice";
import { Undrawn } from "./undrawn";
import { hasWebGl2 } from "./webgl";

export class Trips {
  readonly undrawn: Undrawn;
  isAway = false;

  /** `onChange` is called on leaving and on coming back. */
  constructor(
    private readonly bookId: string,
    private readonly pageImage: HTMLImageElement,
    private readonly easel: Easel,
    private readonly follow: (request: Promise<Volume>) => Promise<void>,
    private readonly onChange: () => void,
  ) {
    this.undrawn = new Undrawn(bookId);
  }

  stepIn(fresh = false): Promise<void> {
    return this.away((book) => this.play(book, fresh));
  }

  editStory(): Promise<void> {
    return this.away(async (book) => {
      const { editStory } = await import("./editor");
      const { bookId, pageImage } = this;
      const next = await editStory({ container: document.body, bookId, book, pageImage });
      const edited = await this.latestBook();
      if (next === "play") await this.play(edited, true);
    });
  }

  /** Where a playthrough that was left unfinished would carry on. */
  savedGoal({ adventure }: Book): string | null {
    const saved = new Progress(folderUrl(this.bookId), adventure).load();
    return saved ? adventure.graph.states[saved.state].goal : null;
  }

  redraw(snapshot: Snapshot): Promise<void> {
    dismissProblem();
    return this.follow(redrawEnding(this.bookId, snapshot));
  }

  private async away(trip: (book: Book) => Promise<void>): Promise<void> {
    if (this.isAway || !hasWebGl2()) return;
    dismissProblem();
    this.isAway = true;
    this.onChange();
    try {
      const [book] = await Promise.all([this.latestBook(), this.easel.turnTo(null, null)]);
      await trip(book);
    } catch (error) {
      tellProblem(error);
    }
    this.isAway = false;
    this.onChange();
  }

  private async latestBook(): Promise<Book> {
    const volume = await visitBook(this.bookId);
    await this.follow(Promise.resolve(volume));
    if (!volume.book) throw new Error("This page is not a book yet. Wait until it has been made.");
    return volume.book;
  }

  private async play(book: Book, fresh: boolean): Promise<void> {
    const { sheet } = this.easel;
    const { box } = book.pages[book.adventure.page].reading.panels[book.adventure.panel];
    const { playAdventure } = await loadGame();
    warmUp("redraw");
    sheet.bringIntoView(box);
    const snapshot = await playAdventure({
      container: document.body,
      book,
      fresh,
      bookUrl: folderUrl(this.bookId),
      pageImage: this.pageImage,
      panelRect: () => sheet.rectOf(box),
      onInterrupted: (soFar) => this.undrawn.keep(soFar, book),
    });
    this.undrawn.keep(snapshot, book);
    await this.redraw(snapshot);
  }
}
