/** Keeps a playthrough in the browser until its ending is in the book, whatever the server does. */
import type { Book, Snapshot } from "../schema";

interface Kept {
  snapshot: Snapshot;
  /** The state of the book that it was played in. */
  edition: string;
}

/** Changes when the book gains an ending, or is remade with another panel or hero. */
function editionOf({ adventure, endings }: Book): string {
  return [adventure.story, adventure.hero.file, adventure.world.splats, endings.length].join();
}

export class Undrawn {
  private readonly key: string;
  private kept: Kept | null = null;

  constructor(bookId: string) {
    this.key = `inkwalk.undrawn.${bookId}`;
    ifStorageWorks(() => {
      this.kept = JSON.parse(localStorage.getItem(this.key) ?? "null");
    });
  }

  keep(snapshot: Snapshot, book: Book): void {
    this.kept = { snapshot, edition: editionOf(book) };
    ifStorageWorks(() => localStorage.setItem(this.key, JSON.stringify(this.kept)));
  }

  /** The playthrough that still waits for its ending. One that the book has outgrown is dropped. */
  waitingIn(book: Book): Snapshot | undefined {
    if (this.kept && this.kept.edition !== editionOf(book)) {
      this.kept = null;
      ifStorageWorks(() => localStorage.removeItem(this.key));
    }
    return this.kept?.snapshot;
  }
}

/** Where a browser refuses storage, a playthrough lasts only as long as the book is open. */
function ifStorageWorks(use: () => void): void {
  try {
    use();
  } catch (error) {
    console.warn(error);
  }
}
