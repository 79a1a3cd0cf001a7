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

export function middleOf([x, y, width, height]: Box): Point {
  return [x + width / 2, y + height / 2];
}

export function boxBetween([x0, y0]: Point, [x1, y1]: Point): Box {
  const [left, top] = [Math.min(x0, x1), Math.min(y0, y1)].map(Math.round);
  return [left, top, Math.round(Math.abs(x1 - x0)), Math.round(Math.abs(y1 - y0))];
}

/** The outline with one edge slid along its normal, until it runs through `to`. */
export function withEdgeAt(outline: Point[], edge: number, to: Point): Point[] {
  const ends = [edge, (edge + 1) % outline.length];
  const [[x0, y0], [x1, y1]] = ends.map((end) => outline[end]);
  const [across, down] = [y0 - y1, x1 - x0];
  const way = ((to[0] - x0) * across + (to[1] - y0) * down) / (across ** 2 + down ** 2 || 1);
  return outline.map(([x, y], i) =>
    ends.includes(i) ? [x + way * across, y + way * down] : [x, y],
  );
}
