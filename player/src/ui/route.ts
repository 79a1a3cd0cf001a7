/** The open book is kept in the address, so that a reload or the Back button does what it should. */
const BOOK = "#/book/";

export const SHELF_ADDRESS = "#/";
export const EXHIBIT_ADDRESS = "#/exhibit";

export function addressOf(bookId: string): string {
  return BOOK + encodeURIComponent(bookId);
}

export function bookInAddress(): string | null {
  const { hash } = location;
  return hash.startsWith(BOOK) ? decodeURIComponent(hash.slice(BOOK.length)) : null;
}
