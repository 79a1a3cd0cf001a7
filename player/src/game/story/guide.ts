/** Keeps a low goal from slipping under the view as the reader walks up to it. */
import type { Spot } from "../../schema";
import { turnBetween } from "../easing";
import { bearing, distance, onGround } from "../place/ground";
import type { Reader } from "../place/reader";

/** The reader counts as facing what lies within this many radians. */
const GAZE_CONE = 0.7;
/** The gaze goes on settling this long after a walk or a step of the quest, and is then left be. */
const GAZE_SECONDS = 1;

export class Guide {
  private secondsLeft = 0;
  private arrived = false;

  constructor(private readonly reader: Reader) {}

  /** Takes the gaze at once, however lately the reader tilted it. */
  lead(): void {
    this.reader.yieldGaze();
    this.secondsLeft = GAZE_SECONDS;
  }

  /** Leaves the gaze on what the reader has just done, until they walk on. */
  rest(): void {
    this.reader.yieldGaze();
    this.secondsLeft = 0;
  }

  update(seconds: number, spot: Spot | undefined, heroHeight: number, isWatching: boolean): void {
    const { reader } = this;
    const target = spot && onGround(spot.position);
    const facing = target && Math.abs(turnBetween(reader.yaw, bearing(reader, target))) < GAZE_CONE;
    const goal = facing ? { metres: distance(reader, target), height: spot.height } : undefined;
    const arrived = Boolean(spot && goal && goal.metres <= spot.reach);
    if (arrived && !this.arrived) this.lead();
    this.arrived = arrived;
    if (reader.isWalking || isWatching) this.secondsLeft = GAZE_SECONDS;
    if (this.secondsLeft <= 0) return;
    this.secondsLeft -= seconds;
    reader.keepInView(goal, heroHeight, seconds);
  }
}
