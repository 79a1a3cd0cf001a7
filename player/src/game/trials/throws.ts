/** Throws toys in seeded directions, and measures each game of fetch. */
import { Vector3 } from "three";
import { chance } from "../chance";
import { mix } from "../easing";
import type { Companion } from "../mind/companion";
import type { Outcome } from "../mind/fetch";
import { ahead, distance, type Place2D } from "../place/ground";
import { TOY_KINDS, type ToyKind } from "../things/toy";
import { Meter } from "./meter";

const TICK = 1 / 60;
const STUCK_SECONDS = 90;
const THROW = { nearest: 1.5, furthest: 10, height: 1.3 };
/** A toy on the ground is in reach if it is in sight of a free cell within this many metres. */
const REACH_METRES = 0.6;
const WALL_HEIGHT = 0.15;

export interface ThrowOptions {
  from: Place2D;
  count: number;
  kinds?: ToyKind[];
}

export function throws(hero: Companion, { from, count, kinds = [...TOY_KINDS] }: ThrowOptions) {
  const { actor } = hero;
  const { paths, solids } = hero.walker;
  const above = ({ x, z }: Place2D, metres: number) =>
    new Vector3(x, actor.ground.height({ x, z }) + metres, z);
  const isReachable = (at: Vector3, radius: number) =>
    at.y < above(at, 2 * radius).y &&
    Array.from({ length: 16 }, (_, i) => ahead(at, (i * Math.PI) / 8, REACH_METRES)).some(
      (place) => paths.isFree(place) && solids.canSee(above(place, WALL_HEIGHT), at),
    );
  const meter = new Meter(actor);
  const ends = { fetched: 0, caught: 0, lost: 0, lostInReach: 0, stuck: 0 };
  /** In metres, but for the toy's speed as it is taken, and the seconds of one game. */
  const worst = { heldGap: 0, touchGap: 0, takingSpeed: 0, seconds: 0 };
  const failures: string[] = [];
  let throughWalls = 0;

  for (let i = 0; i < count; i++) {
    const random = chance(i);
    const kind = kinds[i % kinds.length];
    const aim = ahead(from, 2 * Math.PI * random(), mix(THROW.nearest, THROW.furthest, random()));
    let outcome: Outcome | undefined;
    hero.fetch(kind, above(from, THROW.height), above(aim, 0), (how) => {
      outcome = how;
    });
    const { toy } = hero;
    if (!toy) continue;
    let seconds = 0;
    for (; !outcome && seconds < STUCK_SECONDS; seconds += TICK) {
      const [heroWas, toyWas, state] = [above(actor, WALL_HEIGHT), toy.position.clone(), toy.state];
      const gap = () => actor.pose.gripAt(actor.grip).distanceTo(toy.handleAt);
      const gapBefore = gap();
      hero.think(TICK);
      if (state === "loose" && toy.state !== "loose")
        worst.touchGap = Math.max(worst.touchGap, gapBefore);
      hero.move(TICK);
      meter.watch(TICK);
      if (toy.state === "held") worst.heldGap = Math.max(worst.heldGap, gap());
      if (state === "touched") {
        worst.takingSpeed = Math.max(worst.takingSpeed, toyWas.distanceTo(toy.position) / TICK);
      }
      if (distance(heroWas, actor) > 0 && !solids.canSee(heroWas, above(actor, WALL_HEIGHT)))
        throughWalls++;
    }
    const end =
      outcome === "lost" && isReachable(toy.position, toy.radius)
        ? "lostInReach"
        : (outcome ?? "stuck");
    ends[end]++;
    worst.seconds = Math.max(worst.seconds, seconds);
    if (end === "lostInReach" || end === "stuck") {
      failures.push(
        `${i}: ${kind} ${end} at ${toy.position.toArray().map((metres) => metres.toFixed(2))}`,
      );
    }
  }
  const { drift, depth, stretch } = meter;
  return { ...ends, throughWalls, ...worst, failures, drift, depth, stretch };
}
