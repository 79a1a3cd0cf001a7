/** One game of fetch, from the throw to the drop. */
import { Vector3 } from "three";
import type { Actor } from "../body/actor";
import type { Move } from "../body/move";
import type { Script } from "../easing";
import { ahead, bearing, distance, type Footing, type Place2D, UP } from "../place/ground";
import type { Toy } from "../things/toy";
import { act, begin, express, finish, wait } from "./acting";
import type { Attention } from "./attention";
import { COASTING_SECONDS, type Walker } from "./walker";

export type Outcome = "fetched" | "caught" | "lost";

/** Up to this many body lengths it walks, and up to this many it trots. */
const STROLL = { walk: 2.5, trot: 5, rate: 1.3 };
const APPROACHES = 16;
const TRIES = 5;
/** In body lengths: how far off it may stand and still reach, and how near is a touch. */
const MISS = { standing: 0.22, leaping: 0.5, touch: 0.08 };
/** A toy is out of reach above this share of the head's height. */
const HIGHEST = 0.8;
/** A toy that has not come to rest by then is gone after as it is. */
const LONGEST_CHASE_SECONDS = 12;
/** It runs to where a rolling toy will be in this long. */
const LEAD_SECONDS = 0.5;
/** For a hero with no clip for it, stooping takes this long. */
const STOOP_SECONDS = 0.7;
const REACH_SECONDS = { standing: STOOP_SECONDS, leaping: 0.25, least: 0.15 };
const LANDING_SECONDS = 0.4;
const CLOSING_SECONDS = 0.5;
/** A disc is caught between these shares of the height that the clip reaches to. */
const CATCH = { highest: 1, lowest: 0.6, rate: 1.2, startSeconds: 0.6, speedShare: 0.7 };

export interface Home {
  place(): Place2D;
  /** The way that it faces there. */
  yaw(): number;
}

export class Fetch {
  constructor(
    private readonly toy: Toy,
    private readonly actor: Actor,
    private readonly walker: Walker,
    private readonly attention: Attention,
    private readonly home: Home,
  ) {}

  *run(onEnd: (outcome: Outcome) => void): Script {
    const { toy, actor, walker, attention, home } = this;
    attention.focus = toy.position;
    // Late for one meeting with a disc, it may still be in time for another.
    for (let tries = 0; tries < TRIES && toy.isGliding; tries++) yield* this.intercept();
    const wasCaught = this.hasToy;
    for (let tries = 0; tries < TRIES && !this.hasToy; tries++) {
      yield* this.chase();
      const stance = this.stance();
      if (!stance) break;
      yield* this.pickUp(stance);
    }
    if (!this.hasToy) yield* this.giveUp();
    attention.focus = undefined;
    yield* walker.travel(home.place, { speed: this.speed });
    yield* walker.turnTo(home.yaw);
    const outcome = wasCaught ? "caught" : this.hasToy ? "fetched" : "lost";
    if (this.hasToy) yield* this.drop();
    onEnd(outcome);
    if (outcome !== "lost") yield* express(actor, "wag", "cheer");
  }

  private get hasToy(): boolean {
    return this.toy.state === "held";
  }

  private readonly speed = (metres: number): number => {
    const { walker, actor } = this;
    const lengths = metres / actor.length;
    const gait = walker.gaits.at(lengths < STROLL.walk ? 0 : lengths < STROLL.trot ? 1 : -1);
    return gait ? STROLL.rate * walker.speedOf(gait) : 0;
  };

  /** How far `spot` will be from under `point` once the hero has stopped. */
  private miss(point: Place2D, spot: Vector3): number {
    const { actor } = this;
    const stop = ahead(actor, actor.yaw, COASTING_SECONDS.travel * actor.speed);
    return distance(stop, this.under(point, spot, actor.yaw)) / actor.length;
  }

  /** Where the grip is when a move takes effect, from the hero's place, in the world's metres. */
  private spotOf(move: Move | undefined): Vector3 {
    const { grip, scale, build } = this.actor;
    if (move) return move.gripAt(grip, move.contact).multiplyScalar(scale);
    const [neck, mouth] = [
      build.rest[build.neck[0] ?? 0],
      build.rest[grip.joint].clone().add(grip.offset),
    ];
    return neck.clone().lerp(mouth, 0.6).setY(0).multiplyScalar(scale);
  }

  /** The stance, facing along `yaw`, that has `spot` under `point`. */
  private under(point: Place2D, spot: Vector3, yaw: number): Footing {
    const { x, z } = spot.clone().applyAxisAngle(UP, yaw);
    return { x: point.x - x, z: point.z - z, yaw };
  }

  private yawFor(point: Place2D, spot: Vector3): number {
    return bearing(this.actor, point) - Math.atan2(spot.x, spot.z);
  }

  private get stoop(): Move | undefined {
    return this.actor.playback.moves.get("pick_up");
  }

  /** Runs under a gliding disc and leaps for it, if there is time. */
  private *intercept(): Script {
    const { toy, actor, walker } = this;
    const move = actor.playback.moves.get("catch") ?? actor.playback.moves.get("jump");
    if (!toy.isGliding || !move) return;
    const [spot, windUp] = [this.spotOf(move), move.contact / CATCH.rate];
    const low = toy.forecast().filter(({ at }, i, path) => {
      const share = (at.y - actor.ground.height(at)) / spot.y;
      const isSinking = i > 0 && at.y < path[i - 1].at.y;
      return isSinking && share < CATCH.highest && share > CATCH.lowest && walker.paths.isFree(at);
    });
    const needs = (at: Vector3) =>
      CATCH.startSeconds + windUp + distance(actor, at) / (CATCH.speedShare * walker.topSpeed);
    const meeting = low.find(({ at, seconds }) => needs(at) < seconds) ?? low.at(-1);
    if (!meeting) return;

    const stance = this.under(meeting.at, spot, this.yawFor(meeting.at, spot));
    const dueAt = toy.secondsFlown + meeting.seconds;
    const isTime = () => !toy.isGliding || dueAt - toy.secondsFlown < windUp;
    yield* walker.travel(() => stance, { until: isTime });
    for (; !isTime(); yield) actor.play("idle");
    if (!toy.isGliding || this.miss(meeting.at, spot) > MISS.leaping) return;
    yield* begin(actor, move.name, CATCH.rate);
    yield* this.seize(dueAt - toy.secondsFlown);
  }

  private *chase(): Script {
    const { toy, actor, walker } = this;
    const spot = this.spotOf(this.stoop);
    const giveUpAt = toy.secondsFlown + LONGEST_CHASE_SECONDS;
    const until = () => toy.isAtRest || toy.secondsFlown > giveUpAt;
    const lead = () => toy.position.clone().addScaledVector(toy.velocity, LEAD_SECONDS);
    while (!until()) {
      if (distance(actor, lead()) > spot.length() + actor.length) {
        const near = () => this.under(lead(), spot, bearing(actor, lead()));
        yield* walker.travel(near, { until, speed: this.speed });
      }
      if (until()) return;
      yield* walker.turnTo(() => bearing(actor, toy.position), 1);
      actor.play("idle");
      yield* wait(0.2);
    }
  }

  /** Where to stand to pick the toy up: on the near side, or as near to it as there is room. */
  private stance(): Footing | undefined {
    const { toy, actor, walker } = this;
    const { ground, build, scale } = actor;
    const headHeight = build.rest[build.neck.at(-1) ?? 0].y * scale;
    if (toy.position.y - ground.height(toy.position) > HIGHEST * headHeight) return undefined;
    const spot = this.spotOf(this.stoop);
    const direct = bearing(walker.plan(toy.position).at(-2) ?? actor, toy.position);
    for (let i = 0; i < APPROACHES; i++) {
      const aside = ((-1) ** i * Math.ceil(i / 2) * 2 * Math.PI) / APPROACHES;
      const yaw = direct + aside - Math.atan2(spot.x, spot.z);
      toy.offerTo(yaw);
      const stance = this.under(toy.handleAt, spot, yaw);
      const eye = new Vector3(stance.x, ground.height(stance) + headHeight / 2, stance.z);
      const top = toy.position.clone().addScaledVector(UP, toy.radius);
      if (walker.solids.canSee(eye, top) && walker.plan(stance).at(-1) === stance) return stance;
    }
    return undefined;
  }

  private *pickUp(stance: Footing): Script {
    const { toy, actor, walker, stoop } = this;
    const spot = this.spotOf(stoop);
    yield* walker.travel(() => stance, { speed: this.speed });
    yield* walker.turnTo(() => this.yawFor(toy.handleAt, spot), 0.25);
    if (this.miss(toy.handleAt, spot) > MISS.standing) {
      actor.play("idle");
      return yield* wait(STOOP_SECONDS / 2);
    }
    yield* begin(actor, stoop?.name ?? "idle");
    yield* this.seize(stoop ? stoop.contact - actor.playback.current.time : STOOP_SECONDS);
  }

  /** Reaches so as to meet the toy in this long, closes on it, and straightens up. */
  private *seize(seconds: number): Script {
    const { toy, actor } = this;
    const target = new Vector3();
    const gap = () => actor.pose.gripAt(actor.grip).distanceTo(toy.handleAt);
    // The clip does most of the reaching, so the rest is added late.
    const late = toy.isGliding ? REACH_SECONDS.leaping : REACH_SECONDS.standing;
    // It ends in the tick before they meet, so that a flying disc is never drawn backwards.
    let tick = 0;
    for (let left = Math.max(seconds, REACH_SECONDS.least); left > tick; left -= tick) {
      if (left <= late) actor.reach.to(target, left);
      toy.offerTo(actor.yaw);
      target.copy(toy.handleAt).addScaledVector(toy.velocity, toy.isGliding ? left : 0);
      tick = yield;
    }
    this.attention.focus = undefined;
    // After a leap, the body must be its own again by the time it lands.
    actor.reach.to(undefined, toy.isGliding ? LANDING_SECONDS : STOOP_SECONDS);
    if (gap() < MISS.touch * actor.length + toy.radius) toy.touch(actor);
    for (let left = CLOSING_SECONDS; left > 0 && toy.state === "touched"; ) left -= yield;
    if (!this.hasToy) {
      toy.release();
      this.attention.focus = toy.position;
    }
    yield* actor.playback.current.move.loop ? wait(STOOP_SECONDS / 2) : finish(actor);
  }

  /** Goes as near as it can, looks, and shows that it cannot get there. */
  private *giveUp(): Script {
    const { toy, actor, walker } = this;
    const nearest = walker.paths.route(actor, toy.position).at(-1) ?? actor;
    const until = () => distance(actor, nearest) < actor.length;
    yield* walker.travel(() => nearest, { until, speed: this.speed });
    yield* walker.turnTo(() => bearing(actor, toy.position));
    actor.play("idle");
    yield* wait(0.8);
    yield* express(actor, "shrug", "bark", "head_tilt", "jump");
  }

  private *drop(): Script {
    const { toy, actor } = this;
    if (actor.can("drop")) return yield* act(actor, "drop", () => toy.release());
    if (this.stoop) return yield* act(actor, this.stoop.name, () => toy.release());
    const low = this.spotOf(undefined).setY(0.5 * actor.build.legLength * actor.scale);
    actor.play("idle");
    actor.reach.to(low.applyAxisAngle(UP, actor.yaw).add(actor.pose.root.position), STOOP_SECONDS);
    yield* wait(STOOP_SECONDS);
    toy.release();
    actor.reach.to(undefined, STOOP_SECONDS);
    yield* wait(STOOP_SECONDS);
  }
}
