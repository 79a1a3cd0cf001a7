/** When lightning strikes, and when its thunder is heard. */
import { chance } from "../chance";
import { mix } from "../easing";

/** However wild the storm, strikes are this many seconds apart: far too slow to be a strobe. */
const LEAST_GAP_SECONDS = 3;
/** The first comes this far into the usual wait, so that a short visit sees one. */
const FIRST_WAIT = 0.3;
const THUNDER_SECONDS = 0.7;
const FADE_SECONDS = 0.11;
const RESTRIKE = { seconds: 0.2, strength: 0.7 };
/** A bolt comes down within this many radians of where the reader looks. */
const SCATTER = 0.6;

export class Lightning {
  /** Of strikes so far. */
  count = 0;
  bearing = 0;
  private age = Number.POSITIVE_INFINITY;
  /** In mean gaps between strikes. */
  private wait = FIRST_WAIT;
  private readonly random = chance(3);

  /** From 0 to 1. */
  get flash(): number {
    const glow = (age: number) => (age < 0 || age > 1 ? 0 : Math.exp(-age / FADE_SECONDS));
    return Math.max(glow(this.age), RESTRIKE.strength * glow(this.age - RESTRIKE.seconds));
  }

  /** Returns whether the thunder begins in this tick. */
  update(seconds: number, perMinute: number, yaw: number): boolean {
    const thunders = this.age < THUNDER_SECONDS && this.age + seconds >= THUNDER_SECONDS;
    this.age += seconds;
    this.wait -= (seconds * perMinute) / 60;
    if (perMinute > 0 && this.wait <= 0 && this.age > LEAST_GAP_SECONDS) {
      [this.age, this.wait] = [0, mix(0.5, 1.5, this.random())];
      this.bearing = yaw + mix(-SCATTER, SCATTER, this.random());
      this.count += 1;
    }
    return thunders;
  }
}
