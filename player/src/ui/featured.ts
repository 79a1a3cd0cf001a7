/** The first panel of the first screen: the book that came with Inkwalk, ready to play. */
import type { Cover } from "../schema";
import { fileUrl, getBook } from "./api";
import { collect } from "./collection";
import { html, svg } from "./dom";
import { tellProblem } from "./notice";
import { addressOf } from "./route";

/** Cropped off the panel's top, where its caption would be under the title. */
const HEADROOM = 0.13;

export function featured({ id, title }: Cover): HTMLElement {
  const poster = svg("svg", { preserveAspectRatio: "xMidYMid slice", "aria-hidden": "true" });
  const caption = html("span", { class: "caption" }, "Start here!");
  getBook(id).then(({ book }) => {
    if (!book) return;
    const { file, reading } = book.pages[book.adventure.page];
    const [x, y, across, down] = reading.panels[book.adventure.panel].box;
    const [width, height] = reading.size;
    const rim = 0.015 * Math.min(across, down); // The panel's own frame.
    const top = y + HEADROOM * down;
    poster.setAttribute("viewBox", `${x + rim} ${top} ${across - 2 * rim} ${y + down - rim - top}`);
    poster.append(svg("image", { href: fileUrl(id, file), width, height }));
    const { total, missing } = collect(book);
    if (missing < total) caption.textContent = `${total - missing} of ${total} endings found`;
  }, tellProblem);
  return html(
    "a",
    { class: "frame featured", href: addressOf(id), "aria-label": `Play ${title}` },
    poster,
    caption,
    html("strong", {}, title),
    html("span", { class: "action" }, "Play!"),
  );
}
