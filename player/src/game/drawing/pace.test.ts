import { expect, test } from "vitest";
import { chance } from "../chance";
import { GPU_BUDGET, Pace, SOFTWARE_BUDGET } from "./pace";

const { mostPixels } = GPU_BUDGET;

/** Seconds for every pixel of the largest view, and for every splat; and the display's rate. */
interface Machine {
  fill: number;
  splats: number;
  hertz: number;
}

/** Plays for a while. Returns the last frame's time, and the seconds at which the picture changed. */
function play(pace: Pace, { fill, splats, hertz }: Machine, seconds: number) {
  const random = chance(1);
  const changes: number[] = [];
  let frame = 0;
  for (let now = 0; now < seconds; now += frame) {
    const before = `${pace.pixels} ${pace.level}`;
    const work = (fill * pace.pixels) / mostPixels + splats / 2.5 ** pace.level;
    frame = Math.max(1 / hertz, work * (0.85 + 0.3 * random()));
    pace.report(frame);
    if (`${pace.pixels} ${pace.level}` !== before) changes.push(now);
  }
  return { frame, changes };
}

function inWorld(budget = GPU_BUDGET): Pace {
  return Object.assign(new Pace(budget), { levels: 2 });
}

test("sheds pixels until frames are quick, then hardly stirs, and wins them back", () => {
  const pace = inWorld();
  const { frame, changes } = play(pace, { fill: 0.06, splats: 0.002, hertz: 60 }, 600);
  expect([frame < GPU_BUDGET.slow, pace.level]).toEqual([true, 0]);
  expect(changes.filter((at) => at > 30).length).toBeLessThanOrEqual(4);
  play(pace, { fill: 0.005, splats: 0.002, hertz: 60 }, 330);
  expect(pace.pixels).toBe(mostPixels);
});

test("sheds splats where pixels do not help, and wins them back", () => {
  const pace = inWorld();
  const { frame, changes } = play(pace, { fill: 0.01, splats: 0.06, hertz: 60 }, 600);
  expect([frame < GPU_BUDGET.jerky, pace.level, pace.isRough]).toEqual([true, 1, false]);
  expect(changes.filter((at) => at > 30).length).toBeLessThanOrEqual(4);
  play(pace, { fill: 0.005, splats: 0.005, hertz: 60 }, 30);
  expect([pace.level, pace.pixels]).toEqual([0, mostPixels]);
});

test.each([30, 20])("a display of %i Hz is soon told from a slow GPU, for good", (hertz) => {
  const pace = inWorld();
  const { changes } = play(pace, { fill: 0.005, splats: 0.002, hertz }, 600);
  expect([pace.level, pace.pixels]).toEqual([0, mostPixels]);
  expect(changes.at(-1)).toBeLessThan(9);
});

test("at 30 Hz, quality that a busy spell took comes back", () => {
  const pace = inWorld();
  play(pace, { fill: 0.3, splats: 0.1, hertz: 30 }, 10);
  expect(pace.isRough).toBe(true);
  play(pace, { fill: 0.005, splats: 0.002, hertz: 30 }, 60);
  expect([pace.level, pace.pixels]).toEqual([0, mostPixels]);
});

test("software starts small, grows only with room to spare, and never goes rough", () => {
  const pace = inWorld(SOFTWARE_BUDGET);
  const unpaced = { fill: 1, hertz: Number.POSITIVE_INFINITY };
  play(pace, { ...unpaced, splats: 1 }, 60);
  expect([pace.level, pace.pixels]).toEqual([1, SOFTWARE_BUDGET.fewestPixels]);
  const { frame } = play(pace, { ...unpaced, splats: 0.01 }, 60);
  expect(frame).toBeLessThan(SOFTWARE_BUDGET.slow);
  expect(pace.pixels).toBeGreaterThan(2 * SOFTWARE_BUDGET.fewestPixels);
});

test("one stall costs nothing", () => {
  const pace = inWorld();
  pace.report(20);
  expect(play(pace, { fill: 0, splats: 0, hertz: 60 }, 5).changes).toEqual([]);
});
