import { expect, test } from "vitest";
import { distance, type Place2D } from "./ground";
import { Paths } from "./paths";

const ROWS = ["..........", "....#.....", "....#..###", "....#..#..", "....#..#.."];
const paths = new Paths({ origin_xz: [-5, 0], cell: 1, rows: ROWS });

function legs(from: Place2D, to: Place2D): [Place2D, Place2D][] {
  return paths.route(from, to).map((point, i, route) => [route[i - 1] ?? from, point]);
}

test("goes straight where nothing is in the way", () => {
  expect(paths.route({ x: -4.2, z: 4.1 }, { x: -2, z: 0.3 })).toEqual([{ x: -2, z: 0.3 }]);
});

test("rounds a wall by a short way that never touches it", () => {
  const route = legs({ x: -2.5, z: 4.5 }, { x: 1.2, z: 4.4 });
  expect(route.every(([from, to]) => paths.isClear(from, to))).toBe(true);
  expect(route.at(-1)?.[1]).toEqual({ x: 1.2, z: 4.4 });
  expect(route.reduce((sum, [from, to]) => sum + distance(from, to), 0)).toBeLessThan(10.5);
});

test("stops as near as it can to a goal that is walled in", () => {
  expect(paths.route({ x: -4.5, z: 0.5 }, { x: 3.5, z: 4.5 }).at(-1)).toEqual({ x: 1.5, z: 4.5 });
});

test("finds its way from inside a wall and from off the map", () => {
  const goal = { x: 1.5, z: 3.5 };
  expect(paths.route({ x: -0.5, z: 3.5 }, goal).at(-1)).toEqual(goal);
  expect(paths.route({ x: -40, z: 30 }, goal).at(-1)).toEqual(goal);
});

test("has no route on a map with no room", () => {
  const full = new Paths({ origin_xz: [0, 0], cell: 1, rows: ["##"] });
  expect(full.route({ x: 0, z: 0 }, { x: 1, z: 0 })).toEqual([]);
});
