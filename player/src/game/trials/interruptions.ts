/** Interrupts actions with one another at seeded moments, at seeded places, and measures the body. */
import { Vector3 } from "three";
import type { Actor } from "../body/actor";
import { AS_DRAWN, type Move } from "../body/move";
import { chance } from "../chance";
import { ahead, type Place2D } from "../place/ground";
import { Meter, type Worst } from "./meter";

/**
 * Over a shorter tick a smooth change of velocity shrinks, however swift, and a jump does not. So
 * each pair is played again, ever more finely, around its order and its sharpest moment.
 */
const TICK = { seconds: 1 / 60, parts: [8, 64, 512] };
/** In body lengths a second. At the finest tick, a jump of a hundredth of a millimetre makes as much. */
export const JOLT_LIMIT = 0.25;
const TICKS = { before: 18, after: 45, most: 600 };
const STEERING = 2;

export interface InterruptionOptions {
  /** Each pair is played somewhere within `radius` of this. */
  around: Place2D & { radius: number };
  /** By default, all of the hero's. */
  actions?: string[];
  /** Of the pairs, only about one in this many. */
  every?: number;
  /** Cuts from one action to the next, to show that the measure would notice. */
  hardCut?: boolean;
}

export function interruptions(actor: Actor, options: InterruptionOptions) {
  const { playback, confine } = actor;
  const { around, every = 1, hardCut } = options;
  const actions = options.actions ?? [...playback.moves.keys()].filter((name) => name !== AS_DRAWN);
  const pairs = actions.flatMap((first) => actions.map((second) => [first, second]));
  const meter = new Meter(actor);
  let longestWait = 0;

  /** Yields before each tick. */
  function* scene(index: number) {
    const random = chance(index);
    const either = (size: number) => size * (2 * random() - 1);
    const [first, second] = pairs[index].map((name) => playback.move(name));
    const begin = ({ name, speed, loop }: Move) =>
      loop && speed > 0 ? actor.drive(name, 1, either(STEERING)) : actor.play(name);
    const glance = () => new Vector3(actor.x + either(3), 2 * random(), actor.z + either(3));

    const place = ahead(around, either(Math.PI), around.radius * random());
    Object.assign(actor, place, { yaw: either(Math.PI) });
    actor.hold(first.name, Math.max(0, first.seconds * random() - TICKS.before * TICK.seconds));
    actor.gaze.lookAt(glance());
    // The layers that `hold` leaves out take effect at once.
    actor.update(TICK.seconds);
    meter.forget();
    if (first.loop) begin(first);
    for (let tick = 0; tick < TICKS.before; tick++) yield;
    if (hardCut) playback.cut(second.name, 0);
    else begin(second);
    actor.gaze.lookAt(glance());
    for (let tick = 1; playback.isPreparing && tick < TICKS.most; tick++) {
      longestWait = Math.max(longestWait, tick * TICK.seconds);
      yield;
    }
    if (second.loop) begin(second);
    for (let tick = 0; tick < TICKS.after; tick++) yield;
  }

  function play(index: number): { rough: Worst; fine: Worst } {
    const jolts = Array.from(scene(index), () => {
      actor.update(TICK.seconds);
      return meter.watch(TICK.seconds);
    });
    const [rough, sharpest] = [meter.jolt, jolts.indexOf(Math.max(...jolts))];
    const doubts = [TICKS.before - 1, TICKS.before, sharpest - 1, sharpest];
    for (const parts of TICK.parts) {
      replay(index, doubts, parts);
      if (meter.jolt.value < JOLT_LIMIT) break;
    }
    return { rough, fine: meter.jolt };
  }

  /** Watches only the ticks in doubt, each in this many parts. */
  function replay(index: number, doubts: number[], parts: number): void {
    const again = scene(index);
    for (let tick = 0; tick <= Math.max(...doubts) && !again.next().done; tick++) {
      if (!doubts.includes(tick)) {
        actor.update(TICK.seconds);
        meter.skip();
        continue;
      }
      for (let part = 0; part < parts; part++) {
        actor.update(TICK.seconds / parts);
        meter.watch(TICK.seconds / parts);
      }
    }
  }

  actor.confine = (_, to) => to;
  const results = [...pairs.keys()].filter((index) => chance(-index)() * every < 1).map(play);
  actor.confine = confine;
  const worstFirst = (a: Worst, b: Worst) => b.value - a.value;
  const fine = results.map((result) => result.fine).sort(worstFirst);
  return {
    pairs: results.length,
    jumps: fine.filter(({ value }) => value > JOLT_LIMIT).length,
    jolts: fine.slice(0, 8),
    sharpest: results
      .map(({ rough }) => rough)
      .sort(worstFirst)
      .slice(0, 4),
    drift: meter.drift,
    depth: meter.depth,
    stretch: meter.stretch,
    longestWait,
  };
}
