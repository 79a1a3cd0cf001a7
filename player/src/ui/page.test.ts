import { expect, test } from "vitest";
import type { Book } from "../schema";
import { collect } from "./collection";
import { type Box, corners, type Point, pointOn, withEdgeAt } from "./outlines";
import { hatching, partOf } from "./strokes";
import { underdrawings } from "./underdrawing";

function distanceToSegment([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): number {
  const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - x0 - share * (x1 - x0), y - y0 - share * (y1 - y0));
}

test("the point on a figure is not in the gap between its legs", () => {
  const [xs, ys] = [
    [0, 100, 100, 80, 80, 20, 20, 0],
    [0, 0, 100, 100, 30, 30, 100, 100],
  ];
  const outline = xs.map((x, index): Point => [x, ys[index]]);
  const [x, y] = pointOn({ panel: 0, box: [0, 0, 100, 100], outline, wholeness: 1 });
  expect(x).toBe(50);
  expect(y).toBeLessThan(30);
});

test.each<Box>([
  [10, 20, 300, 280],
  [0, 0, 900, 120],
  [5, 5, 100, 700],
])("hatching leaves no gap in a panel at %i, %i of %i by %i", (...box) => {
  const { points, width } = hatching(box, 9);
  for (let x = box[0]; x <= box[0] + box[2]; x += 10) {
    for (let y = box[1]; y <= box[1] + box[3]; y += 10) {
      const distances = points.slice(1).map((end, i) => distanceToSegment([x, y], points[i], end));
      expect(Math.min(...distances)).toBeLessThanOrEqual(width / 2);
    }
  }
});

test("a stroke in progress ends under the hand", () => {
  const { points } = hatching([0, 0, 100, 100], 2);
  expect(partOf(points, 0.75).at(-1)).toEqual([100, 50]);
});

test("pencils and inks keep a drawing's line and leave out its colour", () => {
  const width = 20;
  const finished = new Uint8ClampedArray(4 * width * width).map((_, i) =>
    Math.floor(i / 4) % width === 10 ? 0 : [250, 200, 60, 255][i % 4],
  );
  const { pencils, inks } = underdrawings(finished, width, {
    paper: [255, 255, 255],
    ink: [9, 9, 9],
  });
  const at = (layer: Uint8ClampedArray, x: number) => [
    ...layer.subarray(4 * (5 * width + x), 4 * (5 * width + x) + 3),
  ];
  expect([at(pencils, 3), at(inks, 3)].flat()).toEqual(Array(6).fill(255));
  expect(at(inks, 10)).toEqual([9, 9, 9]);
  const [red, , blue] = at(pencils, 9);
  expect(blue - red).toBeGreaterThan(50);
});

test("a dragged edge stays parallel, and the other corners stay where they are", () => {
  const moved = withEdgeAt(corners([0, 0, 100, 50]), 1, [130, 999]);
  expect(moved).toEqual(corners([0, 0, 130, 50]));
});

test("endings are collected once each, and those of a rewritten story fill no blank", () => {
  const endings = [
    { page: 0, panel: 1, name: "warm", title: "Warm at last" },
    { page: 3, played_page: 0, panel: 1, name: "warm", title: "Warm at last" },
    { page: 0, panel: 1, name: "cold", title: "An older story's" },
    { page: 2, panel: 1, name: "cold", title: "Indoors but cold" },
  ];
  const graph = {
    endings: { warm: { title: "Warm at last" }, cold: { title: "Indoors but cold" } },
  };
  const book = { adventure: { page: 0, panel: 1, graph }, endings } as unknown as Book;
  const { found, total, missing } = collect(book);
  expect(found.map(({ takes }) => takes)).toEqual([[0, 1], [2]]);
  expect([total, missing]).toEqual([2, 1]);
});
