/** The top of the first screen: the masthead, and a strip whose first panel takes a page. */
import "./styles/splash.css";
import blot from "./art/blot.svg";
import leaping from "./art/blot-leaping.svg";
import page from "./art/page.svg";
import pen from "./art/pen.svg";
import redrawn from "./art/redrawn.svg";
import world from "./art/world.svg";
import { art, html } from "./dom";
import { folderPicker, picker, takeComic } from "./intake";
import { seal } from "./settings/seal";

export function masthead(): HTMLElement {
  return html(
    "header",
    { class: "masthead" },
    html("h1", {}, "Inkwalk"),
    html("p", { class: "tagline" }, "Walk into any comic.", html("b", {}, "Change how it ends!")),
    seal(),
  );
}

export function strip(): HTMLElement {
  const caption = (text: string) => html("span", { class: "caption" }, text);
  const dropPlace = html(
    "label",
    { class: "frame drop-place rays" },
    picker("Choose a comic page", takeComic),
    caption("It all began with one page…"),
    art(page, "drop-page"),
    art(blot, "drop-blot"),
    html(
      "span",
      { class: "balloon" },
      html("strong", { class: "when-idle" }, "Drop your comic here!"),
      html("strong", { class: "when-dragging" }, "Yes! Let go!"),
      html("strong", { class: "when-uploading" }, "Ooh, let me see…"),
      "or paste a page, or",
      html("span", { class: "action" }, "Choose a file"),
    ),
    html("small", {}, "Pictures, CBZ, CBR, PDF, EPUB, .inkwalk or ", folderPicker("a folder")),
  );
  return html(
    "section",
    { class: "strip", "aria-label": "How it works" },
    dropPlace,
    html(
      "div",
      { class: "frame" },
      art(world, "scenery"),
      caption("Then you step inside, with its hero…"),
      art(leaping, "leaping-blot"),
    ),
    html(
      "div",
      { class: "frame" },
      art(redrawn, "scenery"),
      caption("…and the ending redraws itself!"),
      art(blot, "drawn-blot"),
      art(pen, "drawing-pen"),
    ),
  );
}
