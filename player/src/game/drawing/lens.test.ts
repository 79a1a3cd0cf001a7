import { PerspectiveCamera, Vector3 } from "three";
import { expect, test } from "vitest";
import type { PanelCamera, Stance } from "../../schema";
import { leapPose } from "../passage/leap";
import { aim, panelView, sight } from "./lens";

const WINDOW = { width: 1200, height: 800 };
const NO_MARGIN = { x: 0, y: 0 };
/** Its horizon lies above the panel. */
const DRAWN: PanelCamera = { size: [300, 200], focal: 400, principal: [100, -20], eye_height: 2 };
const view = panelView(DRAWN, { x: 500, y: 100, width: 600, height: 400 });
const camera = new PerspectiveCamera();
aim(camera, view, WINDOW);

test("a point shows over the panel's pixel in which it was drawn", () => {
  // In the panel: x = 100 + 400 · 1 / 8 = 150 and y = -20 + 400 · 2 / 8 = 80.
  const { x, y, inView } = sight(new Vector3(1, 0, -8), camera, WINDOW, NO_MARGIN);
  expect([x, y, inView]).toEqual([expect.closeTo(800), expect.closeTo(260), true]);
});

test("what is behind and to the left is pointed to at the left margin", () => {
  const { x, angle, inView } = sight(new Vector3(-1, 0, 8), camera, WINDOW, { x: 50, y: 50 });
  expect([x, Math.cos(angle), inView]).toEqual([expect.closeTo(50), -1, false]);
});

test("the leap starts below the window and lands exactly where the hero was drawn", () => {
  const landing: Stance = { position: [1, 0.2, -8], yaw: 2 };
  const [first, last] = [0, 1].map((t) => leapPose(t, landing, new Vector3(1, 1, 1), view, WINDOW));
  expect(
    first.position
      .clone()
      .setY(first.position.y + 1)
      .project(camera).y,
  ).toBeLessThan(-1);
  expect(last.position.distanceTo(new Vector3(...landing.position))).toBeLessThan(1e-9);
  expect(Math.cos(last.yaw - landing.yaw)).toBeCloseTo(1);
});
