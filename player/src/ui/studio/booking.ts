/** The button that casts a hero in a book, and the covers that it offers. */
import "../styles/shelf.css";
import { listBooks, makeBook } from "../api";
import { button, html, setChildren } from "../dom";
import { tellProblem } from "../notice";
import { addressOf, SHELF_ADDRESS } from "../route";
import { coverOf } from "../shelf";

export function booking(heroId: string): HTMLElement {
  const rack = html("ul", { class: "rack" });
  const heading = html("h2", { class: "caption" }, "In which book?");
  const close = button({ class: "round", "aria-label": "Close" }, () => dialog.close(), "×");
  const dialog = html("dialog", { class: "frame booking" }, heading, rack, close);

  const cast = async (bookId: string) => {
    dialog.close();
    await makeBook(bookId, { guest: heroId });
    location.hash = addressOf(bookId);
  };
  const offer = async () => {
    const covers = (await listBooks()).filter(({ state }) => state !== "damaged");
    const items = covers.map((cover) => {
      const link = coverOf(cover);
      link.addEventListener("click", (event) => {
        event.preventDefault();
        cast(cover.id).catch(tellProblem);
      });
      return html("li", {}, link);
    });
    const first = html("a", { href: SHELF_ADDRESS }, "Put a comic page on the shelf first");
    setChildren(rack, ...items, !items.length && html("li", { class: "gap" }, first));
    dialog.showModal();
  };
  const open = button(
    { class: "action plain" },
    () => offer().catch(tellProblem),
    "Star in a book",
  );
  return html("div", { class: "booker" }, open, dialog);
}
