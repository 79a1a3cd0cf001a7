/** Between a picture's pixels and the page. Things are placed in percentages, to scale with it. */
import type { Box, Point } from "../outlines";

/** Beyond a cut-out's own margin, so that what it missed can be seen and clicked. */
const MARGIN = 0.025;
/** The narrowest and widest view that still fills the desk well. */
const ASPECTS = [1, 1.6];

/** The part of a picture in which to work on the figure in `box`. */
export function closeUp([x, y, width, height]: Box, [wide, tall]: Point): Box {
  const margin = 2 * MARGIN * Math.max(width, height);
  const across = Math.min(wide, Math.max(width + margin, (height + margin) * ASPECTS[0]));
  const down = Math.min(tall, Math.max(height + margin, across / ASPECTS[1]));
  const left = clamp(x + (width - across) / 2, wide - across);
  return [left, clamp(y + (height - down) / 2, tall - down), across, down];
}

export function placeAt({ style }: HTMLElement, [x, y]: Point, [width, height]: Point): void {
  style.left = `${(100 * x) / width}%`;
  style.top = `${(100 * y) / height}%`;
}

export function placeIn(element: HTMLElement, [x, y, across, down]: Box, size: Point): void {
  placeAt(element, [x, y], size);
  element.style.width = `${(100 * across) / size[0]}%`;
  element.style.height = `${(100 * down) / size[1]}%`;
}

/** The pixel under the pointer, in a picture that fills `element`. */
export function pointIn(element: Element, size: Point, { clientX, clientY }: MouseEvent): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return within([((clientX - x) * size[0]) / width, ((clientY - y) * size[1]) / height], size);
}

export function within([x, y]: Point, [width, height]: Point): Point {
  return [clamp(x, width - 1), clamp(y, height - 1)];
}

function clamp(value: number, most: number): number {
  return Math.min(Math.max(value, 0), most);
}
