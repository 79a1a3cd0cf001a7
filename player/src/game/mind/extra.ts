/** What another character does: it stays, goes somewhere, flees or follows the reader. */
import type { ExtraState } from "../../schema";
import type { Actor } from "../body/actor";
import { type Script, turnBetween } from "../easing";
import { ahead, bearing, distance, onGround, type Place2D } from "../place/ground";
import type { Paths } from "../place/paths";
import type { Solids } from "../place/solids";
import { begin, express, finish, wait } from "./acting";
import { Attention } from "./attention";
import type { Leader } from "./company";
import { Walker } from "./walker";

/** One that is this near to where it should stay is there: it starts where it covers its drawing. */
const THERE_METRES = 1.2;
const FOLLOWING = { keeps: 2.1, setsOffAt: 2.9, aside: 0.3, unseenSeconds: 1.5, stillSpeed: 0.2 };
/** A walk for a way of a few metres, and as much faster as it is longer. */
const STROLL = { rate: 1.3, secondsAtMost: 5 };
/** It turns to a reader who is this near, once they are this many radians round. */
const NOTICING = { metres: 3.5, radians: 1.1 };
const PAUSE_SECONDS = 3.5;
/** At rest it is posed no more often than this, and not at all this many radians out of view. */
const RESTING = { seconds: 1 / 35, unseen: 1.3 };

export class Extra {
  isTravelling = false;
  private state?: ExtraState;
  private readonly walker: Walker;
  private readonly attention: Attention;
  private script: Script;
  private unposed = 0;

  /** `isTaken` says whether another extra stands at a place. */
  constructor(
    readonly actor: Actor,
    private readonly reader: Leader,
    paths: Paths,
    solids: Solids,
    private readonly isTaken: (place: Place2D) => boolean,
  ) {
    this.walker = new Walker(actor, paths, solids);
    this.attention = new Attention(actor, reader.eye);
    this.script = this.rest("idle");
  }

  /** Without a state, it stays where it is or is bound. */
  direct(state: ExtraState | undefined): void {
    const isSame = JSON.stringify(state) === JSON.stringify(this.state);
    if (isSame || (!state && this.state?.mode !== "follow")) return;
    this.state = state;
    this.script = this.obey();
  }

  /** Forgets what it was doing, as when the story starts again. */
  reset(): void {
    [this.state, this.script] = [undefined, this.rest("idle")];
  }

  /** Shows that it is the one speaking, unless it is busy or not on its feet. */
  speak(): void {
    const { actor } = this;
    if (this.isTravelling || actor.action !== "idle") return;
    this.script = this.obey(express(actor, "talk", "head_tilt"));
  }

  update(seconds: number): void {
    const { actor, reader } = this;
    this.script.next(seconds);
    this.attention.update(seconds);
    this.unposed += seconds;
    const isResting = actor.action === "idle" && !actor.isChanging && !this.isTravelling;
    if (isResting && this.unposed < RESTING.seconds) return;
    const aside = Math.abs(turnBetween(reader.yaw, bearing(reader, actor)));
    const isUnseen = aside > RESTING.unseen && distance(reader, actor) > NOTICING.metres;
    if (!isResting || !isUnseen) actor.update(this.unposed);
    this.unposed = 0;
  }

  private *obey(first?: Script): Script {
    const { actor, walker, state } = this;
    this.isTravelling = false;
    if (first) yield* first;
    if (state?.mode === "follow") return yield* this.follow();
    const goal = state && onGround(state.position);
    if (goal && (state.mode !== "stay" || distance(actor, goal) > THERE_METRES)) {
      const walk = walker.gaits[0] && STROLL.rate * walker.speedOf(walker.gaits[0]);
      const stroll = (metres: number) => Math.max(walk, metres / STROLL.secondsAtMost);
      this.isTravelling = true;
      yield* walker.travel(() => goal, {
        speed: state.mode === "flee" ? undefined : stroll,
        until: () => distance(actor, goal) < THERE_METRES && this.isTaken(goal),
      });
      this.isTravelling = false;
    }
    yield* this.rest(state?.action ?? "idle");
  }

  /** It trails a reader who walks, and comes round into sight of one who stands still. */
  private *follow(): Script {
    const { actor, walker, reader } = this;
    const round = () => turnBetween(reader.yaw, bearing(reader, actor));
    const isStill = () => Math.hypot(reader.velocity.x, reader.velocity.z) < FOLLOWING.stillSpeed;
    const inSight = () =>
      [Math.sign(round() || 1), -Math.sign(round() || 1)]
        .map((side) => ahead(reader, reader.yaw + side * FOLLOWING.aside, FOLLOWING.keeps))
        .find((place) => walker.paths.isClear(ahead(reader, bearing(reader, place), 0.5), place));
    const isNear = () => distance(actor, reader) < FOLLOWING.keeps;
    for (;;) {
      let unseen = 0;
      while (distance(actor, reader) < FOLLOWING.setsOffAt && unseen < FOLLOWING.unseenSeconds) {
        actor.play("idle");
        const seconds = yield;
        unseen = isStill() && Math.abs(round()) > 2 * FOLLOWING.aside ? unseen + seconds : 0;
      }
      const place = unseen > 0 ? inSight() : undefined;
      this.isTravelling = true;
      if (place) yield* walker.travel(() => place, { until: () => !isStill() });
      else yield* walker.travel(() => ({ x: reader.x, z: reader.z }), { until: isNear });
      if (isStill()) yield* walker.turnTo(() => bearing(actor, reader), NOTICING.radians);
      this.isTravelling = false;
      actor.play("idle");
      yield* wait(0.3);
    }
  }

  /** A loop or a posture is kept up, and any other action is done again now and then. */
  private *rest(action: string): Script {
    const { actor, walker, reader } = this;
    const wanted = actor.playback.moves.get(action);
    const move =
      wanted && !wanted.isGait && wanted.speed === 0 ? wanted : actor.playback.move("idle");
    for (;;) {
      if (distance(actor, reader) < NOTICING.metres) {
        yield* walker.turnTo(() => bearing(actor, reader), NOTICING.radians);
      }
      yield* begin(actor, move.name);
      if (move.ends !== "stand") for (;;) yield;
      yield* finish(actor);
      if (!move.loop) actor.play("idle");
      yield* wait(move.name === "idle" ? 0.5 : PAUSE_SECONDS);
    }
  }
}
