/** What the sheet shows: the page as it was drawn, one of its endings, or the redrawing of one. */
import { prefersStillness } from "../game/easing";
import type { Book, Ending } from "../schema";
import { pagesOf } from "./collection";
import { loadImage } from "./dom";
import { Redrawing } from "./redrawing";
import { type Face, Sheet } from "./sheet";

/** One page of one of the book's endings. */
export interface Shown {
  ending: number;
  leaf: number;
}

export class Easel {
  readonly sheet = new Sheet();
  shown: Shown | null = null;
  private redrawing: Promise<Redrawing> | null = null;

  constructor(
    private readonly urlOf: (name: string) => string,
    private readonly original: Face,
  ) {
    this.sheet.show(original);
  }

  get isRedrawing(): boolean {
    return this.redrawing !== null;
  }

  async turnTo(book: Book | null, shown: Shown | null): Promise<void> {
    this.shown = shown;
    const ending = shown && book?.endings[shown.ending];
    const face = ending ? await this.faceOf(ending, shown.leaf) : this.original;
    if (this.shown === shown) await this.sheet.turnTo(face);
  }

  skip(): void {
    this.redrawing?.then((redrawing) => redrawing.skip(), console.warn);
  }

  /** In a picture book the sheet is the later page, and all of it is rubbed out. */
  startRedrawing({ pages, adventure }: Book): void {
    const first = adventure.ending_pages[0] ?? adventure.page;
    const { file, reading } = pages[first];
    const { palette } = adventure.world.place;
    this.redrawing ??= loadImage(this.urlOf(file)).then((picture) => {
      const redrawing = new Redrawing(picture, reading, palette, (face) => this.sheet.show(face));
      if (prefersStillness()) redrawing.skip();
      redrawing.rubOutAfter(first === adventure.page ? adventure.panel : -1);
      return redrawing;
    });
  }

  /** Draws the book's last ending; with null, puts the page back as it was. */
  async finishRedrawing(book: Book | null): Promise<void> {
    const ending = book?.endings.at(-1);
    let face = this.original;
    try {
      const redrawing = await this.redrawing;
      if (!book || !ending) return redrawing?.skip();
      const finished = await this.faceOf(ending, 0);
      if (ending.redrawn.length) this.sheet.bringIntoView(ending.redrawn[0]);
      await redrawing?.draw(ending, finished.layers[0]);
      [face, this.shown] = [finished, { ending: book.endings.length - 1, leaf: 0 }];
    } finally {
      this.redrawing = null;
      this.sheet.show(face);
    }
  }

  private async faceOf(ending: Ending, leaf: number) {
    const { file, size } = pagesOf(ending)[leaf];
    const picture = await loadImage(this.urlOf(file));
    picture.alt = `The redrawn page. ${ending.captions.join(" ")}`;
    return { size, layers: [picture] };
  }
}
