/** The player's entry points. The page imports this module only when it needs them. */
import type { Adventure, Book, Snapshot } from "../schema";
import { loadCast } from "./cast";
import type { Rect } from "./drawing/lens";
import { box } from "./hud/shapes";
import { watchInput } from "./input/device";
import { takeScreen } from "./input/screen";
import { isStepped } from "./loop";
import { Progress } from "./story/progress";
import { probe } from "./trials/probe";
import { Visit } from "./visit";

export { type Marker, Survey, type SurveyOptions } from "./survey";
export { type HeroOptions, showHero } from "./turntable";

export interface AdventureOptions {
  /** Gets an overlay that covers the window for as long as the adventure lasts. */
  container: HTMLElement;
  book: Book;
  /** One of the book's ways in; by default, the last chosen. */
  adventure?: Adventure;
  /** Whether to start from the beginning, whatever progress was saved. */
  fresh?: boolean;
  /** A published book's phrase table. Without one, Python is asked what an order means. */
  phrasesUrl?: URL;
  /** Whether the finest world is fetched only once play has begun. */
  isThrifty?: boolean;
  /** The book's files are fetched relative to this. */
  bookUrl: string;
  /** The page as it was drawn, already loaded. */
  pageImage: CanvasImageSource;
  /** Where the played panel's box is in the window; asked on the way in and on the way out. */
  panelRect: () => Rect;
  /** Gets the playthrough so far if the tab is closed or reloaded once something has been done. */
  onInterrupted?: (snapshot: Snapshot) => void;
}

/** Resolves once the reader is back on the page. Rejects with a message that is fit to show. */
export async function playAdventure(options: AdventureOptions): Promise<Snapshot> {
  const { container, book, pageImage, panelRect, onInterrupted } = options;
  const { adventure = book.adventure } = options;
  const progress = new Progress(options.bookUrl, adventure);
  if (options.fresh) progress.forget();
  const { reading } = book.pages[adventure.page];
  const root = box("game", box("loading", box("caption", "Meanwhile, inside the panel…")));
  root.tabIndex = -1;
  watchInput();
  const giveScreenBack = takeScreen();
  container.append(root);
  root.focus({ preventScroll: true });
  let visit: Visit | undefined;
  const interrupt = () => {
    const snapshot = visit?.game.snapshot;
    if (snapshot) progress.keep(snapshot);
    if (snapshot?.deeds.length) onInterrupted?.(snapshot);
  };
  addEventListener("pagehide", interrupt);
  try {
    const cast = await loadCast(
      adventure,
      new URL(options.bookUrl, location.href),
      options.isThrifty,
    );
    return await new Promise((resolve, reject) => {
      const opening = new Visit({
        root,
        adventure,
        cast,
        progress,
        pageImage,
        reading,
        panelRect,
        phrasesUrl: options.phrasesUrl,
        resolve,
        reject,
      });
      visit = opening;
      opening.begin().then(() => {
        if (isStepped()) window.inkwalk = probe(opening);
      }, reject);
    });
  } finally {
    removeEventListener("pagehide", interrupt);
    delete window.inkwalk;
    root.remove();
    giveScreenBack();
    await visit?.dispose();
  }
}
