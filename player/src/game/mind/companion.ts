/** What the hero does: keeping company, carrying out orders, and playing fetch. */
import type { Vector3 } from "three";
import type { Actor } from "../body/actor";
import type { Move } from "../body/move";
import { chance } from "../chance";
import { clamp, type Script } from "../easing";
import { ahead, bearing, distance, type Place2D } from "../place/ground";
import type { Paths } from "../place/paths";
import type { Solids } from "../place/solids";
import { Toy, type ToyKind } from "../things/toy";
import { act, begin, finish, wait } from "./acting";
import { Attention } from "./attention";
import type { Company } from "./company";
import { Fetch, type Outcome } from "./fetch";
import { ARRIVED_METRES, lengthOf, Walker } from "./walker";

/** A glance elsewhere does not send the hero running. */
const PATIENCE_SECONDS = 0.7;
/** It turns to the reader once it is this many radians from facing them well. */
const SLOUCH = 0.42;
/** The angle, at what it works on, between the hero and the reader. */
const SIDE_ON = 1.9;
const DETOUR = 1.5;
/** How long a trick that loops goes on. */
const TRICK_SECONDS = 4;
/** A gait is shown off round a ring of about this radius: so many seconds of it, within limits. */
const RING = { seconds: 1.2, least: 1.3, most: 3.5, stride: 0.9 };
/** The ball's radius, for a body of this length. It follows the hero's size, within limits. */
const BALL = { radius: 0.04, length: 0.85, least: 0.7, most: 1.2 };
const NUZZLE = { metres: 0.3, seconds: 3.6 };
const LET_GO_SECONDS = 0.5;

export class Companion {
  /** Whether it is carrying out a step of the quest. */
  onErrand = false;
  isFetching = false;
  /** Whether it is only keeping the reader company. */
  isFree = true;
  /** Whether it has one of the story's props. */
  isCarrying = false;
  toy?: Toy;
  readonly attention: Attention;
  readonly walker: Walker;
  private script: Script;
  /** What is still to be begun of a string of orders. Any other order ends it. */
  private agenda: (() => void)[] = [];
  private readonly random = chance(2);

  constructor(
    readonly actor: Actor,
    readonly company: Company,
    private readonly paths: Paths,
    private readonly solids: Solids,
  ) {
    this.walker = new Walker(actor, paths, solids);
    this.attention = new Attention(actor, company.eye);
    this.script = this.follow();
  }

  /** Whether it or its toy is doing more than breathing and glancing about. */
  get isLively(): boolean {
    const { actor, toy } = this;
    const { move, secondsLeft } = actor.playback.current;
    const isActing = move.name !== "idle" && secondsLeft > 0;
    const isWatching = this.attention.interest === "cursor";
    return isActing || isWatching || actor.isChanging || Boolean(toy && !toy.isAtRest);
  }

  /** Decides what to do in this tick. */
  think(seconds: number): void {
    if (this.script.next(seconds).done) this.carryOut(this.agenda);
    this.attention.update(seconds);
  }

  /** Moves its body, and its toy. */
  move(seconds: number): void {
    const { actor, toy } = this;
    actor.setCarrying(this.isCarrying || toy?.state === "held");
    actor.update(seconds);
    toy?.update(seconds, actor);
  }

  /** Drops what it is doing, and keeps the reader company. */
  dismiss(): void {
    this.begin(this.follow());
    this.isFree = true;
  }

  /** Each task gives it one order, and the next is begun when that is done. */
  carryOut([first, ...rest]: (() => void)[]): void {
    this.dismiss();
    first?.();
    this.agenda = rest;
  }

  obey(script: Script): void {
    this.begin(script);
  }

  /** Does an action once, where it is. */
  express(name: string): void {
    this.begin(act(this.actor, name));
  }

  /** Comes to a place, faces the reader, and enjoys it. */
  bePetted(place: Place2D, onReady: () => void): void {
    this.begin(this.nuzzle(place, onReady));
    this.attention.focus = this.company.eye;
  }

  come(): void {
    this.begin(this.walker.travel(() => this.company.station(true)));
  }

  stay(): void {
    this.begin(this.keep("idle"));
  }

  /** Turns to the reader and does a trick. A posture is kept until the next order. */
  perform(name: string): void {
    this.begin(this.trick(this.actor.playback.move(name)));
  }

  /** Does an action where it is, and keeps a loop going until the next order. */
  demonstrate(name: string): void {
    this.begin(this.show(this.actor.playback.move(name), Number.POSITIVE_INFINITY));
  }

  /** Drops what it meant to do, and sees through whatever action its body is put in. */
  carryOn(): void {
    this.begin(this.seeThrough());
  }

  runErrand(stand: Place2D, target: Vector3, clip: string, onEffect: () => void): void {
    this.begin(this.errand(stand, target, clip, onEffect));
    this.onErrand = true;
    this.attention.focus = target;
  }

  /** A new toy is thrown, in place of the last, and the hero goes after it. */
  fetch(kind: ToyKind, from: Vector3, to: Vector3, onEnd: (outcome: Outcome) => void): void {
    this.retrieve(this.newToy(kind, from, to), onEnd);
  }

  retrieve(toy: Toy, onEnd: (outcome: Outcome) => void): void {
    const { actor, company, walker, attention } = this;
    const home = { place: () => company.station(false), yaw: () => bearing(actor, company.eye) };
    const end = (outcome: Outcome) => {
      this.isFetching = false;
      onEnd(outcome);
    };
    this.begin(new Fetch(toy, actor, walker, attention, home).run(end));
    this.isFetching = true;
  }

  /** Leaves a ball on the ground. */
  layToy(at: Vector3): void {
    this.newToy("ball", at.clone().setY(2 * BALL.radius), at);
  }

  putToyAway(): void {
    this.toy?.dispose();
    this.toy = undefined;
  }

  private newToy(kind: ToyKind, from: Vector3, to: Vector3): Toy {
    const { build, scale } = this.actor;
    const size = clamp(build.length / BALL.length, BALL.least, BALL.most) * scale;
    this.putToyAway();
    this.toy = new Toy(kind, BALL.radius * size, this.solids, from, to);
    return this.toy;
  }

  private begin(script: Script): void {
    this.script = script;
    this.agenda = [];
    this.onErrand = this.isFetching = this.isFree = false;
    this.attention.focus = undefined;
    this.actor.reach.to(undefined, LET_GO_SECONDS);
    this.toy?.release();
  }

  private *follow(): Script {
    const { actor, company, walker } = this;
    for (;;) {
      for (let unseen = 0; unseen < PATIENCE_SECONDS; ) {
        const isSettled = company.isWellPlaced() && !company.isOnTheMove;
        const turning = walker.turnTo(() => company.presentingYaw(), SLOUCH);
        if (isSettled && !turning.next(0).done) {
          while (!turning.next(yield).done && company.isWellPlaced());
        }
        if (!company.isOnTheMove || company.isWellPlaced()) actor.play("idle");
        const seconds = yield;
        unseen = company.isWellPlaced() ? 0 : unseen + seconds * (company.isOnTheMove ? 4 : 1);
      }
      yield* walker.travel(() => company.station(false));
      actor.play("idle");
    }
  }

  private *keep(name: string): Script {
    yield* begin(this.actor, name);
    for (;;) yield;
  }

  private *trick(move: Move): Script {
    // One that is sitting or lying does not get up just to face the reader.
    if (this.actor.playback.current.move.ends === "stand" && !move.isGait) {
      yield* this.walker.turnTo(() => this.company.presentingYaw(), SLOUCH / 2);
    }
    yield* this.show(move, TRICK_SECONDS);
  }

  private *show(move: Move, loopSeconds: number): Script {
    const { actor } = this;
    if (move.loop && move.speed !== 0) return yield* this.parade(move, loopSeconds);
    yield* begin(actor, move.name);
    yield* this.seeThrough(loopSeconds);
  }

  private *seeThrough(loopSeconds = Number.POSITIVE_INFINITY): Script {
    const { move } = this.actor.playback.current;
    if (move.loop && move.speed !== 0) return yield* this.parade(move, loopSeconds);
    yield* move.loop ? wait(loopSeconds) : finish(this.actor);
    if (move.ends !== "stand") for (;;) yield;
  }

  /** Shows a gait: round a ring, or backwards for as long as there is room. */
  *parade(gait: Move, seconds: number): Script {
    const { actor, walker } = this;
    let elapsed = 0;
    if (gait.speed < 0) {
      yield* begin(actor, gait.name);
      while (elapsed < seconds && walker.hasWay(-actor.length)) elapsed += yield;
      return;
    }
    const radius = clamp(RING.seconds * walker.speedOf(gait), RING.least, RING.most);
    const side = this.random() < 0.5 ? 1 : -1;
    const middle = this.company.station(false);
    const onward = () => ahead(middle, bearing(middle, actor) + side * RING.stride, radius);
    const lap = walker.travel(onward, { gait, until: () => elapsed > seconds });
    for (let tick = 0; !lap.next(tick).done; elapsed += tick) tick = yield;
  }

  private *errand(stand: Place2D, target: Vector3, clip: string, onEffect: () => void): Script {
    const { actor, walker } = this;
    const place = this.sideOn(stand, target);
    yield* walker.travel(() => place);
    if (distance(actor, target) > 2 * ARRIVED_METRES)
      yield* walker.turnTo(() => bearing(actor, target));
    yield* act(actor, clip, () => {
      this.onErrand = false;
      onEffect();
    });
    if (actor.playback.move(clip).ends !== "stand") yield* wait(TRICK_SECONDS);
  }

  private *nuzzle(place: Place2D, onReady: () => void): Script {
    const { actor, walker, company } = this;
    yield* walker.travel(() => place, { until: () => distance(actor, place) < NUZZLE.metres });
    yield* walker.turnTo(() => bearing(actor, company.eye), SLOUCH);
    actor.play(actor.can("wag") ? "wag" : "idle");
    onReady();
    yield* wait(NUZZLE.seconds);
  }

  /** As far from `target` as `stand` is, but where the reader sees the work and not a back. */
  private sideOn(stand: Place2D, target: Place2D): Place2D {
    const towardsReader = bearing(target, this.company.eye);
    const places = [1, -1].map((side) =>
      ahead(target, towardsReader + side * SIDE_ON, distance(stand, target)),
    );
    places.sort((a, b) => distance(this.actor, a) - distance(this.actor, b));
    // The way there may bend round what it works on, but not round a wall.
    const isAtHand = (place: Place2D) => {
      const route = this.paths.route(stand, place);
      return route.at(-1) === place && lengthOf(stand, route) < DETOUR * distance(stand, place);
    };
    return places.find((place) => this.paths.isFree(place) && isAtHand(place)) ?? stand;
  }
}
