/** Reading a page a panel at a time, as large as the window allows. */
import type { RedrawnPage, Site, SitePage } from "../schema";
import { art, button, html } from "../ui/dom";
import type { Box, Point } from "../ui/outlines";
import { Sheet } from "../ui/sheet";
import { Pager } from "./pager";

/** Of the page's width, around a panel, for balloons that spill over its frame. */
const MARGIN = 0.014;
const SWIPE_PIXELS = 40;

export type Leaf = Pick<SitePage, "file" | "size" | "alt_text" | "panels">;

function covers([x, y, width, height]: Box, box: Box): boolean {
  const [across, down] = [box[0] + box[2] / 2 - x, box[1] + box[3] / 2 - y];
  return across >= 0 && across <= width && down >= 0 && down <= height;
}

/** An ending's panels take the place of those that they cover, or follow them on a new strip. */
export function redrawnLeaf(page: SitePage, drawn: RedrawnPage, captions: string[]): Leaf {
  const kept = page.panels.filter((box) => !drawn.redrawn.some((over) => covers(over, box)));
  return { ...drawn, alt_text: captions.join(" "), panels: [...kept, ...drawn.redrawn] };
}

function withMargin([x, y, width, height]: Box, size: Point): Box {
  const margin = MARGIN * size[0];
  const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
  const right = Math.min(size[0], x + width + margin);
  return [left, top, right - left, Math.min(size[1], y + height + margin) - top];
}

/** Going past the first or last panel closes it. `meanwhile` shows until the leaf has loaded. */
export function showCloseUp(
  leaf: Leaf,
  first: number,
  direction: Site["direction"],
  meanwhile?: string,
): void {
  const { file, alt_text, size, panels } = leaf;
  const sheet = new Sheet();
  const sharp = html("img", { src: file, alt: alt_text, draggable: "false" });
  sheet.show({ size, layers: meanwhile ? [art(meanwhile, ""), sharp] : [sharp] });
  let shown = first;
  const step = (by: number) => {
    shown += by;
    if (!panels[shown]) return dialog.close();
    sheet.closeIn(withMargin(panels[shown], size));
    pager.show(`Panel ${shown + 1} of ${panels.length}`);
  };
  const pager = new Pager("panel", direction, step);
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "close-up", "aria-label": "Panel by panel" },
    html("div", { class: "lens", tabindex: -1, autofocus: "" }, sheet.element),
    pager.element,
    button({ class: "action plain shut" }, () => dialog.close(), "Whole page"),
  );
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation();
    pager.press(event);
  });
  let downAt = 0;
  sheet.element.addEventListener("pointerdown", ({ clientX }) => {
    downAt = clientX;
  });
  sheet.element.addEventListener("pointerup", ({ clientX }) => {
    const moved = clientX - downAt;
    if (Math.abs(moved) > SWIPE_PIXELS) pager.stepRightwards(-Math.sign(moved));
  });
  sheet.element.addEventListener("click", ({ clientX }) => {
    if (Math.abs(clientX - downAt) <= SWIPE_PIXELS) step(1);
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  step(0);
}
