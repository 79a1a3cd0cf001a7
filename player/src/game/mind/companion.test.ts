import { BoxGeometry, Vector3 } from "three";
import { expect, test } from "vitest";
import { Actor } from "../body/actor";
import { NECK_LIMITS } from "../body/gaze";
import { turnBetween } from "../easing";
import { bearing, distance, FLAT } from "../place/ground";
import { Paths } from "../place/paths";
import { Solids } from "../place/solids";
import { Companion } from "./companion";
import { Escort } from "./company";
import { stickDog } from "./stick-dog";

/** Forty metres square, with a wall along z = 5.25 from x = -2.7 to 2.7. */
const paths = new Paths({
  origin_xz: [-20, -20],
  cell: 0.5,
  rows: Array.from({ length: 80 }, (_, row) =>
    row === 50 ? "#".repeat(12).padStart(46, ".").padEnd(80, ".") : ".".repeat(80),
  ),
});
const solids = await Solids.of([new BoxGeometry(5.4, 1.2, 0.1).translate(0, 0.6, 5.25)], FLAT);

function scene(tick = 1 / 60) {
  const reader = {
    x: 0,
    z: 0,
    yaw: Math.PI,
    velocity: { x: 0, z: 0 },
    eye: new Vector3(0, 1.5, 0),
  };
  const actor = Object.assign(new Actor(stickDog()), { x: 1, z: -3 });
  const hero = new Companion(actor, new Escort(actor, 0.6, reader, paths), paths, solids);
  const played: string[] = [];
  const run = (seconds: number, check = () => {}) => {
    for (let elapsed = 0; elapsed < seconds; elapsed += tick) {
      reader.eye.x = reader.x += reader.velocity.x * tick;
      reader.eye.z = reader.z += reader.velocity.z * tick;
      hero.think(tick);
      hero.move(tick);
      if (played.at(-1) !== actor.action) played.push(actor.action);
      check();
    }
  };
  const offCentre = () => Math.abs(turnBetween(reader.yaw, bearing(reader, actor)));
  return { reader, actor, hero, played, run, offCentre };
}

test.each([1 / 30, 1 / 144])(
  "keeps ahead of a walking reader, in view, at ticks of %f s",
  (tick) => {
    const { reader, actor, run, offCentre } = scene(tick);
    reader.velocity.z = -1.9;
    run(3);
    run(5, () => {
      expect(offCentre()).toBeLessThan(0.65);
      expect(distance(reader, actor)).toBeGreaterThan(2.2);
    });
  },
);

test("comes round into view, and rests, when the reader turns", () => {
  const { reader, actor, hero, run, offCentre } = scene();
  reader.yaw = Math.PI / 2;
  run(9);
  expect(offCentre()).toBeLessThan(0.65);
  expect([actor.action, hero.isLively]).toEqual(["idle", false]);
});

test("runs an errand round a wall at the speed of its gait, then acts once", () => {
  const { actor, hero, run } = scene();
  const effects: unknown[] = [];
  const target = new Vector3(1, 0, 7);
  hero.runErrand({ x: 0, z: 7 }, target, "dig", () => {
    const facing = Math.abs(turnBetween(actor.yaw, bearing(actor, target))) < 0.15;
    effects.push([actor.action, Math.abs(distance(actor, target) - 1) < 0.15, facing]);
  });
  let before = { x: actor.x, z: actor.z };
  run(12, () => {
    expect(solids.hasRoom(before, actor)).toBe(true);
    const shown = actor.playback.takes.sum(({ move, rate }) => move.speed * rate);
    expect(distance(before, actor) * 60).toBeCloseTo(shown, 3);
    before = { x: actor.x, z: actor.z };
  });
  expect(effects).toEqual([["dig", true, true]]);
});

test("sits until it is called", () => {
  const { reader, actor, hero, run } = scene();
  hero.perform("sit");
  reader.x = 12;
  run(5);
  expect([actor.x, actor.action]).toEqual([1, "sit"]);
  hero.come();
  run(9);
  expect(distance(reader, actor)).toBeLessThan(2.6);
});

test("gets up from lying and sits down before it begs", () => {
  const { hero, played, run } = scene();
  hero.demonstrate("lie_down");
  run(2);
  hero.demonstrate("beg");
  run(4);
  expect(played).toEqual(["lie_down", "rise_from_lie", "sit", "beg"]);
});

test("a new order calls off an errand", () => {
  const { hero, run } = scene();
  let done = false;
  hero.runErrand({ x: 9, z: 0 }, new Vector3(10, 0, 0), "dig", () => {
    done = true;
  });
  run(0.5);
  hero.stay();
  run(10);
  expect([done, hero.onErrand]).toEqual([false, false]);
});

test("follows a cursor that circles it for a while only, and within its neck's limits", () => {
  const { actor, hero, run } = scene();
  hero.stay();
  const interests = new Set<string>();
  let [turn, widest] = [0, 0];
  run(5, () => {
    turn += 0.04;
    hero.attention.seeCursor(new Vector3(1 + 2 * Math.sin(turn), 0.6, 2 * Math.cos(turn) - 3));
    const { x, z } = new Vector3(0, 0, 1).applyQuaternion(actor.pose.world[3].rotation);
    widest = Math.max(widest, Math.abs(Math.atan2(x, z)));
    if (turn > 0.1) interests.add(hero.attention.interest);
  });
  expect(widest).toBeGreaterThan(0.8);
  expect(widest).toBeLessThan(NECK_LIMITS.yaw);
  expect([...interests][0]).toBe("cursor");
  expect(interests.size).toBeGreaterThan(1);
});

test.each([
  [new Vector3(0, 0, -9), "fetched"],
  [new Vector3(0, 0, -40), "lost"],
])("a stick thrown to %j is %s", (to, expected) => {
  const { reader, hero, run } = scene();
  const outcomes: string[] = [];
  hero.fetch("stick", reader.eye, to, (outcome) => outcomes.push(outcome));
  run(30);
  expect(outcomes).toEqual([expected]);
  expect(distance(reader, hero.toy?.position ?? reader) < 3.5).toBe(expected === "fetched");
  hero.putToyAway();
});
