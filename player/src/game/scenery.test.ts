import type { SplatMesh } from "@sparkjsdev/spark";
import { Object3D } from "three";
import { afterEach, expect, test, vi } from "vitest";
import type { Stage } from "./drawing/stage";
import { Scenery } from "./scenery";

const mesh = () => Object.assign(new Object3D(), { opacity: 1 }) as unknown as SplatMesh;
vi.mock("./files", () => ({ loadMesh: async () => mesh() }));
afterEach(() => void vi.useRealTimers());

async function refined(isSoftware: boolean) {
  vi.useFakeTimers();
  const pace = { level: 0 };
  const stage = { isSoftware, add() {}, cull() {}, levelAmong: () => pace.level };
  const scenery = new Scenery(stage as unknown as Stage, mesh(), new URL("file:///fine"), () => {});
  await scenery.refine();
  /** How solid the coarse and the fine world are in the next frame. */
  const frame = (isStill = false) => {
    vi.advanceTimersByTime(1000 / 60);
    scenery.choose(stage as unknown as Stage, isStill);
    return (scenery.object.children as SplatMesh[]).map((each) => +each.visible * each.opacity);
  };
  return { pace, frame };
}

test("the worlds fade into each other with no jump and no gap, even if the pace wavers", async () => {
  const { pace, frame } = await refined(false);
  let last = [1, 0];
  for (let count = 0; count < 200; count++) {
    pace.level = Number(count > 20);
    const now = frame();
    expect(Math.max(...now)).toBeCloseTo(1);
    expect(Math.max(...now.map((share, i) => Math.abs(share - last[i])))).toBeLessThan(0.07);
    if (count === 72) expect(now[0]).toBeLessThan(0.01);
    last = now;
  }
  expect(last).toEqual([1, 0]);
});

test("software draws the coarse world in motion, and the fine one at rest", async () => {
  const { pace, frame } = await refined(true);
  pace.level = 1;
  expect([frame(), frame(true), frame()].join(" ")).toBe("1,0 0,1 1,0");
});
