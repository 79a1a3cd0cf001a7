/** Geometry of what was found on a page, in the page's pixels. */
import type { Appearance, Character, Panel } from "../schema";

export type Point = [number, number];
export type Box = Panel["box"];

const SCAN_LINES = 24;

export function corners([x, y, width, height]: Box): Point[] {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

export function pathOf(outline: Point[]): string {
  return outline.length ? `M${outline.join("L")}Z` : "";
}

/** The drawing that shows most of a character. */
export function wholest({ appearances }: Character): Appearance {
  return appearances.reduce((best, next) => (next.wholeness > best.wholeness ? next : best));
}

/** The middle of a figure's widest part. Its box's middle may well lie between its legs. */
export function pointOn({ box: [x, top, width, height], outline }: Appearance): Point {
  let best = { length: 0, x: x + width / 2, y: top + height / 2 };
  for (let line = 0.5; line < SCAN_LINES; line++) {
    const y = top + (height * line) / SCAN_LINES;
    const crossings = outline
      .flatMap(([x0, y0], index) => {
        const [x1, y1] = outline[(index + 1) % outline.length];
        return y0 > y === y1 > y ? [] : [x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)];
      })
      .sort((a, b) => a - b);
    for (let i = 0; i < crossings.length; i += 2) {
      const length = crossings[i + 1] - crossings[i];
      if (length > best.length) best = { length, x: crossings[i] + length / 2, y };
    }
  }
  return [Math.floor(best.x), Math.floor(best.y)];
}
