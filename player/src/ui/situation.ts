/** What to show of a book, from what is stored and what its job has found so far. */
import type { Book, Job, PageReading, Volume } from "../schema";
import { workOf } from "./follower";
import { DRAWN } from "./guests";

const BEFORE_HERO = [undefined, "panels", "characters"];

export interface Situation {
  /** The job that is waiting or running. */
  work: Job | null;
  reading: PageReading | null;
  /** The panel to step into, once it is known. */
  panel: number | null;
  /** The book, unless it is being made or remade. */
  book: Book | null;
  /** The hero's file, unless another hero is on the way. */
  heroFile: string | null;
  /** Whether a hero from the shelf plays the drawn one's part, or is about to. */
  hasGuest: boolean;
}

export function situationOf({ book, job }: Volume): Situation {
  const work = workOf(job);
  const making = work?.kind === "make" ? work : null;
  const stored = book?.pages[book.adventure.page].reading ?? null;
  const newHero = Boolean(making?.choices.hero_at);
  const newGuest = making?.choices.guest;
  const keptPanel = newHero ? null : book?.adventure.panel;
  const reading = making?.progress?.reading ?? stored;
  // Until its own step starts, the reading still names the hero that is being replaced.
  const heroIsStale = newHero && BEFORE_HERO.includes(making?.progress?.step);
  return {
    work,
    reading: reading && heroIsStale ? { ...reading, hero: null } : reading,
    panel: making?.choices.panel ?? making?.progress?.panel ?? keptPanel ?? null,
    book: making ? null : book,
    heroFile: book && !newHero && !newGuest ? book.adventure.hero.file : null,
    hasGuest: newGuest ? newGuest !== DRAWN : Boolean(book?.adventure.hero.guest),
  };
}
