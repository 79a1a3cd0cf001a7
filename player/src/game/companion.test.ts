import { expect, test } from "vitest";
import { type ClipFacts, Companion } from "./companion";
import { turnBetween } from "./easing";
import { bearing, distance } from "./ground";
import { Paths } from "./paths";

const still = { seconds: 1, loop: false, speed: 0, contact: 0.6 };
const CLIPS = new Map<string, ClipFacts>([
  ["idle", { ...still, loop: true }],
  ["walk", { ...still, loop: true, speed: 0.8 }],
  ["run", { ...still, loop: true, speed: 2.6 }],
  ["sit", still],
  ["dig", still],
]);

/** Forty metres square, with a wall along z = 5 from x = -3 to 3. */
const paths = new Paths({
  origin_xz: [-20, -20],
  cell: 0.5,
  rows: Array.from({ length: 80 }, (_, row) =>
    row === 50 ? "#".repeat(12).padStart(46, ".").padEnd(80, ".") : ".".repeat(80),
  ),
});

function scene(tick = 1 / 60) {
  const reader = { x: 0, z: 0, yaw: Math.PI, velocity: { x: 0, z: 0 } };
  const playing = { clip: "idle", rate: 1 };
  const play = (clip: string, rate = 1) => Object.assign(playing, { clip, rate });
  const performer = { clips: CLIPS, play, restart: play };
  const hero = new Companion({ x: 1, z: -3, yaw: 0 }, reader, paths, performer, 0.6);
  const run = (seconds: number, check = () => {}) => {
    for (let elapsed = 0; elapsed < seconds; elapsed += tick) {
      reader.x += reader.velocity.x * tick;
      reader.z += reader.velocity.z * tick;
      hero.update(tick);
      check();
    }
  };
  const offCentre = () => Math.abs(turnBetween(reader.yaw, bearing(reader, hero)));
  return { reader, hero, playing, run, offCentre };
}

test.each([1 / 30, 1 / 144])(
  "keeps ahead of a walking reader, in view, at ticks of %f s",
  (tick) => {
    const { reader, hero, run, offCentre } = scene(tick);
    reader.velocity.z = -1.9;
    run(2);
    run(5, () => {
      expect(offCentre()).toBeLessThan(0.65);
      expect(distance(reader, hero)).toBeGreaterThan(2.2);
    });
  },
);

test("comes round into view, and rests, when the reader turns", () => {
  const { reader, hero, playing, run, offCentre } = scene();
  reader.yaw = Math.PI / 2;
  run(7);
  expect(offCentre()).toBeLessThan(0.65);
  expect([playing.clip, hero.lively]).toEqual(["idle", false]);
});

test("runs an errand round a wall with its gait matched to its speed, then acts once", () => {
  const { hero, playing, run } = scene();
  const effects: unknown[] = [];
  const target = { x: 1, z: 7 };
  hero.runErrand({ x: 0, z: 7 }, target, "dig", () => {
    const facing = Math.abs(turnBetween(hero.yaw, bearing(hero, target))) < 0.01;
    effects.push([playing.clip, Math.abs(distance(hero, target) - 1) < 0.15, facing]);
  });
  let before = { x: hero.x, z: hero.z };
  run(12, () => {
    expect(paths.isFree(hero)).toBe(true);
    const speed = distance(before, hero) * 60;
    const shown = (CLIPS.get(playing.clip)?.speed ?? 0) * playing.rate;
    if (speed > 0) expect(speed).toBeCloseTo(shown, 3);
    before = { x: hero.x, z: hero.z };
  });
  expect(effects).toEqual([["dig", true, true]]);
});

test("sits until it is called", () => {
  const { reader, hero, playing, run } = scene();
  hero.perform("sit");
  reader.x = 12;
  run(5);
  expect([hero.x, playing.clip]).toEqual([1, "sit"]);
  hero.come();
  run(8);
  expect(distance(reader, hero)).toBeLessThan(2.6);
});

test("a new order calls off an errand", () => {
  const { hero, run } = scene();
  let done = false;
  hero.runErrand({ x: 9, z: 0 }, { x: 10, z: 0 }, "dig", () => {
    done = true;
  });
  run(0.5);
  hero.stay();
  run(10);
  expect([done, hero.onErrand]).toEqual([false, false]);
});
