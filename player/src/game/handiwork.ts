/** The reader doing something: stepping up to it, looking at it, stooping, and the hands' part. */
import type { Vector3 } from "three";
import type { Cast } from "./cast";
import type { Cues } from "./cues";
import { prefersStillness, type Script } from "./easing";
import { distance } from "./ground";
import type { Tool } from "./hands/anatomy";
import { GESTURES, type GestureName } from "./hands/gestures";
import type { Stride } from "./reader";

/** The reader steps up to within this many metres of what they touch, for at most this long. */
const CLOSING = { metres: 0.8, seconds: 0.9 };
/** They stoop until their eyes are this far above what they touch, but no lower than a kneel. */
const STOOP = { above: 0.45, lowest: 0.8 };
const FORWARD: Stride = { forward: 1, right: 0, running: false };

export interface Task {
  gesture: GestureName;
  /** It may move. Without one, the view is left where it is. */
  target?: Vector3;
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

  private *run({ gesture, target, toy, onContact }: Task): Script {
    const { reader, hands } = this.cast;
    const { contact, alight, touches } = GESTURES[gesture];
    if (target && touches && !prefersStillness()) {
      for (let spent = 0; spent < CLOSING.seconds && distance(reader, target) > CLOSING.metres; ) {
        const seconds = yield;
        this.stride = reader.attend(target, seconds) ? FORWARD : undefined;
        spent += seconds;
      }
      this.stride = undefined;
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
      if (target) reader.attend(target, seconds);
    }
    this.isBusy = false;
    onContact();
    while (hands.seconds !== undefined) yield;
  }
}
