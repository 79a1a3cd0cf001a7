/** What to show of a book's open page, from what is stored and what its job has found so far. */
import type { Book, Job, Page, PageProof, PageReading, Volume } from "../schema";
import { workOf } from "./follower";
import { DRAWN } from "./guests";

const BEFORE_HERO = [undefined, "panels", "characters"];

export interface Situation {
  /** The job that is waiting or running. */
  work: Job | null;
  reading: PageReading | null;
  /** Whether the reading is whole, so that it can be corrected. */
  isRead: boolean;
  /** The panel to step into, once it is known. */
  panel: number | null;
  /** The page's panels that have a world. */
  ways: number[];
  /** The book, unless it is being made or remade. */
  book: Book | null;
  /** The hero's file, unless another hero is on the way. */
  heroFile: string | null;
  /** Whether a hero from the shelf plays the drawn one's part, or is about to. */
  hasGuest: boolean;
  clicks: PageProof["clicks"];
  canUndo: boolean;
}

export function storedPage({ book, page }: Volume): Page | undefined {
  return book?.pages.find(({ number }) => number === page);
}

export function situationOf(volume: Volume): Situation {
  const { book, job, proof } = volume;
  const work = workOf(job);
  const making = work?.kind === "make" ? work : null;
  const page = storedPage(volume);
  const stored = page && !page.skimmed ? page.reading : null;
  const here = book ? waysInto(book).filter((way) => book.pages[way.page] === page) : [];
  const newHero = Boolean(making?.choices.hero_at);
  const newGuest = making?.choices.guest;
  const keptPanel = newHero ? null : here[0]?.panel;
  const reading = proof?.reading ?? making?.progress?.reading ?? stored;
  // Until its own step starts, the reading still names the hero that is being replaced.
  const heroIsStale = newHero && BEFORE_HERO.includes(making?.progress?.step);
  const boxes = reading?.panels.map(({ box }) => `${box}`) ?? [];
  const kept = boxes.indexOf(`${stored?.panels[keptPanel ?? -1]?.box}`);
  return {
    work,
    reading: reading && heroIsStale ? { ...reading, hero: null } : reading,
    isRead: Boolean(proof ?? stored),
    panel: making?.choices.panel ?? proof?.panel ?? (kept < 0 ? null : kept),
    ways: here.map(({ panel }) => boxes.indexOf(`${stored?.panels[panel].box}`)),
    book: making || proof ? null : book,
    heroFile: here.length && !newHero && !newGuest ? here[0].hero.file : null,
    hasGuest: newGuest ? newGuest !== DRAWN : Boolean(book?.adventure.hero.guest),
    clicks: proof?.clicks ?? [],
    canUndo: volume.can_undo,
  };
}

export const waysInto = (book: Book) => [book.adventure, ...book.other_adventures];
