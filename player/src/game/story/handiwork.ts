/** The reader doing something: stepping up to it, looking at it, stooping, and the hands' part. */
import type { Vector3 } from "three";
import type { Cast } from "../cast";
import { prefersStillness, type Script, turnBetween } from "../easing";
import type { Tool } from "../hands/anatomy";
import { GESTURES, type GestureName } from "../hands/gestures";
import { ahead, bearing, distance, type Place2D } from "../place/ground";
import type { Stride } from "../place/reader";
import type { Cues } from "./cues";

/** The reader steps to this many metres from what they touch, taking at most this long. */
const CLOSING = { metres: 1.3, slack: 0.2, seconds: 0.9 };
/** They go round to its front, unless that is more radians away than this. */
const FRONT_RADIANS = 1.1;
/** They stoop until their eyes are this far above what they touch, but no lower than a kneel. */
const STOOP = { above: 0.5, lowest: 0.85, risingSeconds: 0.6 };

export interface Task {
  gesture: GestureName;
  /** It may move. Without one, the view is left where it is. */
  target?: Vector3;
  /** A place in front of the target. Without one, the reader stays where they are. */
  front?: Place2D;
  /** What to look at, if not the target. */
  sight?: Vector3;
  toy?: Tool;
  onContact(): void;
}

export class Handiwork {
  /** In place of the reader's own, while they step up. */
  stride?: Stride;
  /** Whether a task has yet to take effect. */
  isBusy = false;
  private script?: Script;

  constructor(
    private readonly cast: Cast,
    private readonly cues: Cues,
  ) {}

  get isActive(): boolean {
    return this.script !== undefined;
  }

  begin(task: Task): void {
    this.stop();
    this.isBusy = true;
    this.script = this.run(task);
  }

  stop(): void {
    this.script = this.stride = undefined;
    this.isBusy = false;
    this.cast.hands.stop();
    this.cast.reader.stoopTo(undefined);
  }

  update(seconds: number): void {
    const { script } = this;
    if (script?.next(seconds).done && script === this.script) this.stop();
  }

  private *stepUp(target: Vector3, front: Place2D): Script {
    const { reader } = this.cast;
    const own = bearing(target, reader);
    const round = turnBetween(own, bearing(target, front));
    const place = ahead(
      target,
      Math.abs(round) < FRONT_RADIANS ? own + round : own,
      CLOSING.metres,
    );
    for (let spent = 0; spent < CLOSING.seconds && distance(reader, place) > CLOSING.slack; ) {
      const way = bearing(reader, place) - reader.yaw;
      this.stride = { forward: Math.cos(way), right: -Math.sin(way), running: false };
      const seconds = yield;
      reader.attend(target, seconds);
      spent += seconds;
    }
    this.stride = undefined;
  }

  private *run({ gesture, target, front, sight = target, toy, onContact }: Task): Script {
    const { reader, hands } = this.cast;
    const { contact, alight, touches } = GESTURES[gesture];
    if (target && touches && !prefersStillness()) {
      if (front) yield* this.stepUp(target, front);
      reader.stoopTo(Math.max(STOOP.lowest, target.y + STOOP.above));
    }
    hands.play(gesture, target ?? reader.eye, toy);
    let isAlight = false;
    while (hands.seconds !== undefined && hands.seconds < contact) {
      if (alight !== undefined && !isAlight && hands.seconds > alight - 0.2) {
        isAlight = true;
        this.cues.play({ sound: "match" }, reader.eye);
      }
      const seconds = yield;
      if (sight) reader.attend(sight, seconds);
    }
    this.isBusy = false;
    onContact();
    const { yaw } = reader;
    while (hands.seconds !== undefined) yield;
    reader.stoopTo(undefined);
    // What was done stays in view as the reader gets up, unless they have turned to something else.
    if (!sight || !touches || gesture === "take" || reader.yaw !== yaw) return;
    for (let spent = 0; spent < STOOP.risingSeconds && !reader.isWalking; ) {
      const seconds = yield;
      reader.attend(sight, seconds, false);
      spent += seconds;
    }
  }
}
