/** Reading a page a panel at a time, as large as the window allows. */
import type { Site } from "../schema";
import { button, html } from "../ui/dom";
import type { Box, Point } from "../ui/outlines";
import { Sheet } from "../ui/sheet";

/** Of the page's width, around a panel, for balloons that spill over its frame. */
const MARGIN = 0.014;
const SWIPE_PIXELS = 40;

export interface Leaf {
  src: string;
  alt: string;
  size: Point;
  panels: Box[];
}

function withMargin([x, y, width, height]: Box, size: Point): Box {
  const margin = MARGIN * size[0];
  const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
  const right = Math.min(size[0], x + width + margin);
  return [left, top, right - left, Math.min(size[1], y + height + margin) - top];
}

/** Going past the first or last panel closes it. */
export function showCloseUp(leaf: Leaf, first: number, direction: Site["direction"]): void {
  const { src, alt, size, panels } = leaf;
  const sheet = new Sheet();
  sheet.show({ size, layers: [html("img", { src, alt, draggable: "false" })] });
  const count = html("output", { class: "caption", dir: "ltr" });
  let shown = first;
  const step = (by: number) => {
    shown += by;
    if (!panels[shown]) return dialog.close();
    sheet.closeIn(withMargin(panels[shown], size));
    count.textContent = `Panel ${shown + 1} of ${panels.length}`;
  };
  const arrow = (label: string, by: number) =>
    button({ class: "action plain", "aria-label": label }, () => step(by), by < 0 ? "‹" : "›");
  const [back, on] = [arrow("Previous panel", -1), arrow("Next panel", 1)];
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "close-up", "aria-label": "Panel by panel" },
    html("div", { class: "lens" }, sheet.element),
    html("nav", { class: "pager", dir: direction }, back, count, on),
    button({ class: "action plain shut" }, () => dialog.close(), "Whole page"),
  );
  const rightwards = direction === "rtl" ? -1 : 1;
  dialog.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowRight" || key === "ArrowLeft")
      step(key === "ArrowRight" ? rightwards : -rightwards);
  });
  let downAt = 0;
  sheet.element.addEventListener("pointerdown", ({ clientX }) => {
    downAt = clientX;
  });
  sheet.element.addEventListener("pointerup", ({ clientX }) => {
    const moved = clientX - downAt;
    if (Math.abs(moved) > SWIPE_PIXELS) step(-Math.sign(moved) * rightwards);
  });
  sheet.element.addEventListener("click", ({ clientX }) => {
    if (Math.abs(clientX - downAt) <= SWIPE_PIXELS) step(1);
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  on.focus();
  step(0);
}
