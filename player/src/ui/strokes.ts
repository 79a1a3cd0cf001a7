/** How a hand covers a panel: back and forth on a slant, from the top left to the bottom right. */
import type { Box, Point } from "./outlines";

export interface Hatching {
  points: Point[];
  /** Wide enough for the strokes to leave no gap. */
  width: number;
}

export function hatching([x, y, across, down]: Box, strokes: number): Hatching {
  const step = (across + down) / strokes;
  const points = Array.from({ length: strokes + 1 }, (_, index): Point => {
    const reach = index * step;
    return index % 2
      ? [x + Math.min(reach, across), y + Math.max(0, reach - across)]
      : [x + Math.max(0, reach - down), y + Math.min(reach, down)];
  });
  return { points, width: 2 * step };
}

/** The first `share` of a line of points, ending where the hand now is. */
export function partOf(points: Point[], share: number): Point[] {
  if (share >= 1) return points;
  const travelled = share * (points.length - 1);
  const whole = Math.floor(travelled);
  const [[x0, y0], [x1, y1]] = [points[whole], points[whole + 1]];
  const rest = travelled - whole;
  return [...points.slice(0, whole + 1), [x0 + rest * (x1 - x0), y0 + rest * (y1 - y0)]];
}
