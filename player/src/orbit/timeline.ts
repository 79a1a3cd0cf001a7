/** Which clip is showing, and how far into it. */
import { clamp } from "../game/easing";

export class Timeline {
  /** Null for the rest pose. */
  clip: string | null;
  seconds = 0;
  private paused: boolean;

  /** `durations` has each clip's length in seconds. */
  constructor(
    readonly durations: Map<string, number>,
    paused: boolean,
  ) {
    this.clip = [...durations.keys()].at(0) ?? null;
    this.paused = paused;
  }

  get duration(): number {
    return this.clip === null ? 0 : (this.durations.get(this.clip) ?? 0);
  }

  get isPlaying(): boolean {
    return !this.paused && this.duration > 0;
  }

  choose(clip: string | null): void {
    this.clip = clip;
    this.seconds = 0;
  }

  toggle(): void {
    this.paused = !this.paused;
  }

  /** Stops at that moment. */
  scrub(seconds: number): void {
    this.paused = true;
    this.seconds = clamp(seconds, 0, this.duration);
  }

  /** Every clip repeats here, whether or not it loops in a game. */
  advance(seconds: number): void {
    if (this.isPlaying) this.seconds = (this.seconds + seconds) % this.duration;
  }
}
