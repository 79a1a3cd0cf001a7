/** What is open is kept in the address, so that a reload or the Back button does what it should. */
const PREFIXES = {
  book: "#/book/",
  pages: "#/pages/",
  ending: "#/ending/",
  hero: "#/hero/",
  playground: "#/playground/",
};

export const SHELF_ADDRESS = "#/";
export const EXHIBIT_ADDRESS = "#/exhibit";

export const addressOf = (bookId: string) => PREFIXES.book + encodeURIComponent(bookId);
export const pagesAddressOf = (bookId: string) => PREFIXES.pages + encodeURIComponent(bookId);
export const endingPagesOf = (bookId: string) => PREFIXES.ending + encodeURIComponent(bookId);
export const studioOf = (heroId: string) => PREFIXES.hero + encodeURIComponent(heroId);
export const playgroundOf = (heroId: string) => PREFIXES.playground + encodeURIComponent(heroId);

/** The id that the address names, if it is this kind of address. */
export function inAddress(kind: keyof typeof PREFIXES): string | null {
  const [{ hash }, prefix] = [location, PREFIXES[kind]];
  return hash.startsWith(prefix) ? decodeURIComponent(hash.slice(prefix.length)) : null;
}
