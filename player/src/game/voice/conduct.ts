/** How a hero carries out one order, once it is known where. */
import { Vector3 } from "three";
import type { Order } from "../../schema";
import type { Move } from "../body/move";
import type { Script } from "../easing";
import { begin, express, finish, wait } from "../mind/acting";
import type { Companion } from "../mind/companion";
import type { Pace } from "../mind/walker";
import { ahead, bearing, distance } from "../place/ground";
import type { Site } from "./scene";

const RATES = { slow: 0.55, fast: 1.6 };
/** A loop with no count goes on this long; a pose between two orders is held this long. */
const SECONDS = { loop: 4, pose: 0.8, stay: 2.5 };
/** It stands this share of its length from a thing, whose radius may be that of its branches. */
const BESIDE = { lengths: 0.7, widest: 1.2 };
const FACING_RADIANS = 0.25;
const FOR_EVER = Number.POSITIVE_INFINITY;

export function* conduct(
  hero: Companion,
  order: Order,
  site: Site | undefined,
  isLast: boolean,
): Script {
  const { actor, walker, company } = hero;
  const { action, seconds } = order;
  const move = actor.playback.moves.get(action);
  const gait = move?.loop && move.speed > 0 ? move : undefined;
  if (action === "come" || action === "follow") {
    yield* walker.travel(() => company.station(action === "come"), paceOf(hero, order));
    return yield* walker.turnTo(() => bearing(actor, company.eye), 2 * FACING_RADIANS);
  }
  if (site) yield* goTo(hero, site, paceOf(hero, order, gait));
  if (action === "stay" || action === "go" || (gait && site)) {
    const held = action === "stay" ? SECONDS.stay : 0;
    return yield* keepStill(hero, seconds ?? (isLast ? FOR_EVER : held));
  }
  if (action === "praise") return yield* express(actor, "wag", "cheer", "jump");
  if (!move) {
    yield* begin(actor, "idle");
    return yield* wait(seconds ?? (isLast ? SECONDS.stay : SECONDS.pose));
  }
  if (move.loop && move.speed !== 0) return yield* hero.parade(move, lengthOf(order, move));
  if (move.loop && move.turn !== 0) return yield* turn(hero, order, move);
  if (!site && actor.playback.current.move.ends === "stand")
    yield* walker.turnTo(() => company.presentingYaw(), 2 * FACING_RADIANS);
  yield* repeat(hero, order, move);
  if (move.ends !== "stand") yield* wait(isLast && !seconds ? FOR_EVER : SECONDS.pose);
}

function paceOf({ walker }: Companion, { speed }: Order, gait?: Move): Pace {
  const chosen = gait ?? (speed === "slow" ? walker.gaits[0] : undefined);
  if (!chosen) return {};
  if (!speed || !walker.gaits.includes(chosen)) return { gait: chosen };
  return { speed: () => RATES[speed] * walker.speedOf(chosen) };
}

function lengthOf({ seconds, times }: Order, move: Move): number {
  return seconds ?? (times > 1 ? times * move.seconds : SECONDS.loop);
}

function* goTo({ actor, walker, attention }: Companion, site: Site, pace: Pace): Script {
  const apart = Math.min(site.radius, BESIDE.widest) + BESIDE.lengths * actor.length;
  const side = bearing(site.at(), actor);
  const { x, z } = site.at();
  attention.focus = new Vector3(x, 0, z);
  yield* walker.travel(() => site.stand?.() ?? ahead(site.at(), side, apart), pace);
  if (distance(actor, site.at()) > actor.length / 2)
    yield* walker.turnTo(() => bearing(actor, site.at()), FACING_RADIANS);
  attention.focus = undefined;
}

/** One that is sitting or lying stays so. */
function* keepStill({ actor }: Companion, seconds: number): Script {
  const { move } = actor.playback.current;
  if (move.ends === "stand" || move.isGait) actor.play("idle");
  yield* wait(seconds);
}

function* turn({ actor, walker }: Companion, order: Order, move: Move): Script {
  for (let done = 0; done < order.times; done++) {
    const yaw = actor.yaw + (Math.sign(move.turn) * Math.PI) / 2;
    yield* walker.turnTo(() => yaw);
  }
  actor.play("idle");
  yield* wait(SECONDS.stay);
}

function* repeat({ actor }: Companion, order: Order, move: Move): Script {
  const rate = order.speed ? RATES[order.speed] : 1;
  if (move.loop) {
    yield* begin(actor, move.name, rate);
    return yield* wait(order.seconds ?? lengthOf(order, move) / rate);
  }
  const isPosture = move.starts !== move.ends;
  const isThere = isPosture && actor.action === move.name && order.times === 1;
  const fills = isPosture ? 1 : Math.round(((order.seconds ?? 0) * rate) / move.seconds);
  for (let done = 0; done < Math.max(order.times, fills) && !isThere; done++) {
    yield* begin(actor, move.name, rate);
    yield* finish(actor);
  }
  if (isPosture) yield* wait(order.seconds ?? 0);
}
