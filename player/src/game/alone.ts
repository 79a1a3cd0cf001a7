/** `play.html`: plays the book in the folder `book/` beside it, with nothing but static files. */
import "../theme.css";
import type { Book } from "../schema";
import { fetchBytes } from "./downloads";
import { playAdventure } from "./index";

const FOLDER = "book/";

async function open(page: HTMLImageElement, button: HTMLButtonElement, status: HTMLElement) {
  const folder = new URL(FOLDER, location.href);
  const bytes = await fetchBytes(new URL("book.json", folder));
  const book: Book = JSON.parse(new TextDecoder().decode(bytes));
  const { graph, panel } = book.adventure;
  const { file, reading } = book.pages[book.adventure.page];
  document.title = book.title;
  page.src = new URL(file, folder).href;
  await page.decode();
  const panelRect = () => {
    const shown = page.getBoundingClientRect();
    const [x, y, width, height] = reading.panels[panel].box.map(
      (n) => (n * shown.width) / reading.size[0],
    );
    return { x: shown.x + x, y: shown.y + y, width, height };
  };
  for (;;) {
    button.disabled = false;
    button.focus();
    await new Promise((pressed) => button.addEventListener("click", pressed, { once: true }));
    button.disabled = true;
    const container = document.body;
    const { state } = await playAdventure({
      container,
      book,
      bookUrl: folder.pathname,
      pageImage: page,
      panelRect,
    });
    const { ending, closing } = graph.states[state];
    status.textContent = ending === null ? closing : graph.endings[ending].title;
  }
}

const [page, button, status] = ["img", "button", "output"].map((tag) =>
  document.querySelector(tag),
);
if (
  page instanceof HTMLImageElement &&
  button instanceof HTMLButtonElement &&
  status instanceof HTMLElement
) {
  open(page, button, status).catch((error) => {
    status.textContent = error instanceof Error ? error.message : `${error}`;
  });
}
