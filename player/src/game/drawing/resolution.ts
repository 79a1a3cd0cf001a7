/** Trades sharpness for frame rate. */
import { clamp } from "../easing";

export interface Budget {
  /** Frames that take longer than `slow` seconds lose pixels, and those under `quick` gain some. */
  slow: number;
  quick: number;
  fewestPixels: number;
  mostPixels: number;
}

/** `slow` lies just above the 30 frames a second to which a laptop on battery holds itself. */
export const GPU_BUDGET: Budget = {
  slow: 1 / 28,
  quick: 1 / 55,
  fewestPixels: 960 * 600,
  mostPixels: 2560 * 1440,
};

export const SOFTWARE_BUDGET: Budget = {
  slow: 0.25,
  quick: 0.12,
  fewestPixels: 420 * 280,
  mostPixels: 1440 * 960,
};

/** Resizing is not free, so frames are judged in batches that last this long. */
const BATCH_SECONDS = 0.6;
const SHRINK = 0.7;
const GROW = 1.2;

export class Resolution {
  /** Whether frames have been slow when there were no more pixels to give up. */
  isExhausted = false;
  private frames = 0;
  private seconds = 0;

  constructor(
    readonly budget: Budget,
    public pixels: number,
  ) {}

  report(frameSeconds: number): void {
    const { slow, quick, fewestPixels, mostPixels } = this.budget;
    this.frames += 1;
    // One long stall, such as a hidden tab, must not count for much.
    this.seconds += Math.min(frameSeconds, 3 * slow);
    if (this.seconds < BATCH_SECONDS) return;
    const mean = this.seconds / this.frames;
    const change = mean > slow ? SHRINK : mean < quick ? GROW : 1;
    this.isExhausted ||= mean > slow && this.pixels === fewestPixels;
    this.pixels = clamp(this.pixels * change, fewestPixels, mostPixels);
    this.frames = this.seconds = 0;
  }
}
