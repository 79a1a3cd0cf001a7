/** The endings that have been found from a page, against those that its story has. */
import type { Book, Ending, RedrawnPage } from "../schema";

export interface Found {
  title: string;
  /** Each playthrough that led to it, the latest last, as indexes into the book's endings. */
  takes: number[];
}

export interface Collection {
  found: Found[];
  /** How many endings the present story has, and how many of them are still to find. */
  total: number;
  missing: number;
}

export const playedPage = (ending: Ending) => ending.played_page ?? ending.page;
export const pagesOf = (ending: Ending): RedrawnPage[] => [ending, ...ending.more_pages];

export function collect({ adventure, endings }: Pick<Book, "adventure" | "endings">): Collection {
  const found = new Map<string, Found>();
  for (const [index, ending] of endings.entries()) {
    if (playedPage(ending) !== adventure.page) continue;
    const key = JSON.stringify([ending.panel, ending.name ?? index, ending.title]);
    found.set(key, { title: ending.title, takes: [...(found.get(key)?.takes ?? []), index] });
  }
  const keys = Object.entries(adventure.graph.endings).map(([name, { title }]) =>
    JSON.stringify([adventure.panel, name, title]),
  );
  const missing = keys.filter((key) => !found.has(key)).length;
  return { found: [...found.values()], total: keys.length, missing };
}

export function tally(book: Book): string {
  const { total, missing } = collect(book);
  if (total < 2) return "";
  return missing === total
    ? `${total} endings to find`
    : `${total - missing} of ${total} endings found`;
}
