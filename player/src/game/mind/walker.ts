/** Gets a hero from place to place, at the gait that suits the distance. */
import type { Actor } from "../body/actor";
import type { Move } from "../body/move";
import { clamp, type Script, turnBetween } from "../easing";
import { ahead, bearing, distance, type Place2D } from "../place/ground";
import type { Paths } from "../place/paths";
import type { Solids } from "../place/solids";

const GAITS = ["walk", "trot", "run"];
/** Outside these playback rates a gait looks dreamy or frantic. A new one is not hurried. */
const RATES = { slowest: 0.55, changing: 1.3, fastest: 2.2 };
/** It keeps a gait until the speed is this much nearer to another's, so that gaits never flicker. */
const LOYALTY = 1.25;
const REPLAN_SECONDS = 0.3;
const PASSED_METRES = 0.22;
export const ARRIVED_METRES = 0.06;
/** A goal this near is walked to straight, also through the margin that the map leaves. */
const NEAR_METRES = 1;
/** Speed wanted for each metre still to go, so that it slows as it arrives. */
const EAGERNESS = 3.2;
/** A change of pace takes this long to show. */
const BRAKING_SECONDS = 0.35;
/** It goes on about this long at its last speed as it stops, or stops turning. */
export const COASTING_SECONDS = { travel: 0.17, turn: 0.08 };
/** In radians a second: the most on the move and on the spot, and for each radian to go. */
const TURNING = { moving: 3, stepping: 1.7, fastestClip: 2, keenness: 4.5 };
/** With its way this far round, it turns on the spot, until the way is this near. */
const PIVOT = { from: 1.3, until: 0.5 };
const FACING_RADIANS = 0.06;
/** It gives up on a goal if it has not come this far in this long. */
const HEADWAY = { metres: 0.15, seconds: 5 };

export interface Pace {
  /** The most, in metres a second, for a way of this length. It never slackens on the way. */
  speed?: (metres: number) => number;
  /** This one gait, at its own speed. */
  gait?: Move;
  /** Ends the journey early. */
  until?: () => boolean;
}

export function lengthOf(from: Place2D, route: Place2D[]): number {
  return route.reduce((sum, to, i) => sum + distance(route[i - 1] ?? from, to), 0);
}

export class Walker {
  /** The slowest first. */
  readonly gaits: Move[];

  constructor(
    private readonly actor: Actor,
    readonly paths: Paths,
    readonly solids: Solids,
  ) {
    this.gaits = GAITS.flatMap((name) => actor.playback.moves.get(name) ?? []).filter(
      ({ speed }) => speed > 0,
    );
    actor.ground = solids.ground;
    // What it brushes, it slides along.
    actor.confine = (from, to) =>
      [to, { x: to.x, z: from.z }, { x: from.x, z: to.z }].find((place) =>
        this.canStep(from, place),
      ) ?? from;
  }

  speedOf(gait: Move): number {
    return gait.speed * this.actor.scale;
  }

  get topSpeed(): number {
    return RATES.fastest * Math.max(0, ...this.gaits.map((gait) => this.speedOf(gait)));
  }

  /** Waypoints that end at `to`, or as near to it as the hero can get. */
  plan(to: Place2D): Place2D[] {
    const isOpen = (from: Place2D) =>
      distance(from, to) < NEAR_METRES && this.solids.hasRoom(from, to);
    if (isOpen(this.actor)) return [to];
    const route = this.paths.route(this.actor, to);
    const last = route.at(-1);
    return last && last !== to && isOpen(last) ? [...route, to] : route;
  }

  /** It is still moving when this ends, and what follows brings it to a stop. */
  *travel(destination: () => Place2D, pace: Pace = {}): Script {
    const { actor } = this;
    let route: Place2D[] = [];
    let [sincePlan, sinceHeadway, isPivoting, speed] = [REPLAN_SECONDS, 0, false, actor.speed];
    let milestone = { x: actor.x, z: actor.z };
    while (this.gaits.length && sinceHeadway < HEADWAY.seconds && !pace.until?.()) {
      if (sincePlan >= REPLAN_SECONDS) [route, sincePlan] = [this.plan(destination()), 0];
      while (route.length > 1 && distance(actor, route[0]) < PASSED_METRES) route.shift();
      const left = lengthOf(actor, route);
      if (left < ARRIVED_METRES + actor.speed * COASTING_SECONDS.travel) return;
      speed = Math.max(speed, pace.speed?.(left) ?? this.topSpeed);
      const turn = turnBetween(actor.yaw, bearing(actor, route[0]));
      if (left < PASSED_METRES && Math.abs(turn) > PIVOT.from && actor.speed > 0.1) return;
      const isSlow = actor.speed < 1.5 * this.speedOf(this.gaits[0]);
      isPivoting = isSlow && Math.abs(turn) > (isPivoting ? PIVOT.until : PIVOT.from);
      // With far to go and room ahead, it wheels round, which is quicker.
      const canWheel = left > 3 * actor.length && this.hasWay(actor.length);
      if (isPivoting && !canWheel) this.pivot(turn);
      else this.stride(route, turn, speed, pace.gait);

      const seconds = yield;
      sincePlan += seconds;
      sinceHeadway += actor.playback.isPreparing ? 0 : seconds;
      if (distance(milestone, actor) < HEADWAY.metres) continue;
      [milestone, sinceHeadway] = [{ x: actor.x, z: actor.z }, 0];
    }
  }

  /** Steps round on the spot, unless it is facing that way within `slack` radians. */
  *turnTo(yaw: () => number, slack = 2 * FACING_RADIANS): Script {
    const left = () => turnBetween(this.actor.yaw, yaw());
    if (Math.abs(left()) < slack || !this.gaits.length) return;
    for (let waited = 0; waited < HEADWAY.seconds; waited += yield) {
      const turning = this.pivot(left());
      if (Math.abs(left()) < FACING_RADIANS + turning * COASTING_SECONDS.turn) return;
    }
  }

  /** Whether there is room for it to go this far straight on, or back. */
  hasWay(metres: number): boolean {
    return this.solids.hasRoom(this.actor, ahead(this.actor, this.actor.yaw, metres));
  }

  private canStep(from: Place2D, to: Place2D): boolean {
    return this.paths.isFree(to) || this.solids.hasRoom(from, to);
  }

  /** Without a clip for turning, the feet find their own steps. Returns radians a second. */
  private pivot(turn: number): number {
    const move = this.actor.playback.moves.get(turn > 0 ? "turn_left" : "turn_right");
    const own = Math.abs(move?.turn ?? 0);
    const most = own ? TURNING.fastestClip * own : TURNING.stepping;
    const turning = clamp(TURNING.keenness * Math.abs(turn), 0.4 * most, most);
    this.actor.drive(
      move && own ? move.name : "idle",
      own ? turning / own : 1,
      Math.sign(turn) * turning,
    );
    return turning;
  }

  private stride(route: Place2D[], turn: number, speed: number, gait?: Move): void {
    const { actor } = this;
    // The sharper the next corner, the less the way beyond it counts.
    const corner = route[1]
      ? turnBetween(bearing(actor, route[0]), bearing(route[0], route[1]))
      : 0;
    const beyond = lengthOf(route[0], route.slice(1));
    const clear = distance(actor, route[0]) + Math.min(beyond, 0.5 / (Math.abs(corner) + 0.05));
    const wanted =
      clamp(EAGERNESS * (clear - BRAKING_SECONDS * actor.speed), 0, speed) *
      Math.max(0, Math.cos(turn)) ** 2;
    const move = gait ?? this.gaitFor(wanted);
    const most = gait ? 1 : actor.playback.takes.isFading ? RATES.changing : RATES.fastest;
    const rate = clamp(wanted / this.speedOf(move), RATES.slowest, most);
    actor.drive(move.name, rate, clamp(TURNING.keenness * turn, -TURNING.moving, TURNING.moving));
  }

  private gaitFor(speed: number): Move {
    const { current, takes } = this.actor.playback;
    if (takes.isFading && this.gaits.includes(current.move)) return current.move;
    const misfit = (gait: Move) =>
      Math.abs(Math.log((speed + 1e-3) / this.speedOf(gait))) -
      (gait === current.move ? Math.log(LOYALTY) : 0);
    // It goes through each gait in turn, as it gathers or loses speed.
    const at = Math.max(0, this.gaits.indexOf(current.move));
    const near = this.gaits.slice(Math.max(0, at - 1), at + 2);
    return near.reduce((best, gait) => (misfit(gait) < misfit(best) ? gait : best));
  }
}
