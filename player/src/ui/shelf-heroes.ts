/** Every hero that can be played with: a person's own, and then each book's. */
import { fileUrl, getBook, listBooks } from "./api";
import { heroFileUrl, listHeroes, nameOf } from "./hero-api";

export async function shelfHeroes(): Promise<{ name: string; url: string }[]> {
  const [heroes, covers] = await Promise.all([listHeroes(), listBooks()]);
  const ready = covers.filter(({ state }) => state === "ready");
  const volumes = await Promise.all(ready.map(({ id }) => getBook(id)));
  return [
    ...heroes.flatMap((hero) =>
      hero.file ? [{ name: nameOf(hero), url: heroFileUrl(hero.id, hero.file) }] : [],
    ),
    ...volumes.flatMap(({ id, title, book }) =>
      book ? [{ name: `Hero of ${title}`, url: fileUrl(id, book.adventure.hero.file) }] : [],
    ),
  ];
}
