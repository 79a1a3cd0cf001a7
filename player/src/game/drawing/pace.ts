/**
 * Trades pixels, and then splats, for frame rate.
 *
 * Quality is a ladder. Rung 0 has every splat at the fewest pixels that still look sharp. Each
 * rung above has more pixels; each below has a coarser world, and past the coarsest a rough frame.
 */
import { clamp } from "../easing";

export interface Budget {
  /** Seconds a frame above which pixels are given up, and above which splats are too. */
  slow: number;
  jerky: number;
  /** A higher rung is tried when frames take less than this share of `slow`. */
  headroom: number;
  fewestPixels: number;
  mostPixels: number;
  /** How many rungs there are below the coarsest world. */
  roughRungs: number;
  /** Whether frames wait for the display, so that their times may say nothing about the work. */
  isPaced: boolean;
}

export const GPU_BUDGET: Budget = {
  slow: 1 / 48,
  jerky: 1 / 28,
  headroom: 1,
  fewestPixels: 960 * 600,
  mostPixels: 2560 * 1440,
  roughRungs: 2,
  isPaced: true,
};

export const SOFTWARE_BUDGET: Budget = {
  slow: 0.25,
  jerky: 0.25,
  headroom: 0.48,
  fewestPixels: 420 * 280,
  mostPixels: 1440 * 960,
  roughRungs: 0,
  isPaced: false,
};

const PIXELS_EACH_RUNG = 1.45;
/** Frames are judged in batches, less the longest, which are stalls and the ends of rests. */
const BATCH = { seconds: 0.6, frames: 3, keptShare: 0.8 };
/** Times that are within this factor of one another count as the same. */
const SAME = 1.12;
/** Frames that have become this much quicker are no longer held back by what held them. */
const FREED = 0.7;
/** Once this many rungs down have made no difference, it is not the drawing that is slow. */
const FUTILE_RUNGS = 3;
/** Batches of good frames before a higher rung is tried, which grow with each try that fails. */
const PATIENCE = { least: 4, growth: 5, most: 500 };
/** A higher rung that has lasted this many batches has held. */
const TRIAL_BATCHES = 4;
/** One level fades into another, and for this long frames have the work of both. */
const SETTLING_SECONDS = 1.3;

export class Pace {
  /** The pixels that the view would have if frames cost nothing. */
  fullPixels: number;
  /** How many levels of detail the scene has. */
  levels = 1;
  private chosen: number;
  private batch: number[] = [];
  /** Seconds a frame that will do. It is raised to what a slow display allows. */
  private accepted: number;
  /** The highest rung of this descent at which frames took as long as they do now. */
  private plateau?: { rung: number; seconds: number };
  private patience = PATIENCE.least;
  private secondsToSettle = 0;
  private goodBatches = 0;
  private isOnTrial = false;

  constructor(readonly budget: Budget) {
    this.fullPixels = budget.mostPixels;
    this.accepted = budget.slow;
    this.chosen = budget.isPaced ? Number.POSITIVE_INFINITY : 0;
  }

  get pixels(): number {
    const { rung, coarsest, fullPixels } = this;
    const least = Math.min(this.budget.fewestPixels, fullPixels);
    const steps = rung >= 0 ? rung : Math.min(0, rung - coarsest);
    return Math.min(fullPixels, least * PIXELS_EACH_RUNG ** steps);
  }

  /** From 0, the finest. */
  get level(): number {
    return clamp(-this.rung, 0, this.levels - 1);
  }

  /** Whether splats that are smaller than a pixel are to be thinned out. */
  get isRough(): boolean {
    return this.rung < this.coarsest;
  }

  report(frameSeconds: number): void {
    const { batch, budget, level } = this;
    this.secondsToSettle -= frameSeconds;
    if (this.secondsToSettle > 0) return;
    batch.push(frameSeconds);
    const kept = batch.toSorted((a, b) => a - b).slice(0, BATCH.keptShare * batch.length);
    const total = kept.reduce((sum, each) => sum + each, 0);
    if (batch.length < BATCH.frames || total < BATCH.keptShare * BATCH.seconds) return;
    this.batch = [];
    const seconds = total / kept.length;
    if (seconds < FREED * this.accepted && this.accepted > budget.slow) {
      [this.accepted, this.patience] = [budget.slow, PATIENCE.least];
    }
    if (seconds > this.accepted) this.descend(seconds);
    else this.hold(seconds < budget.headroom * this.accepted);
    if (this.level !== level) this.secondsToSettle = SETTLING_SECONDS;
  }

  private get rung(): number {
    return clamp(this.chosen, this.bottom, this.top);
  }

  private get top(): number {
    const spare = Math.max(1, this.fullPixels / this.budget.fewestPixels);
    return Math.ceil(Math.log(spare) / Math.log(PIXELS_EACH_RUNG));
  }

  private get coarsest(): number {
    return 1 - this.levels;
  }

  private get bottom(): number {
    return this.coarsest - this.budget.roughRungs;
  }

  private descend(seconds: number): void {
    const { rung, budget, isOnTrial } = this;
    [this.goodBatches, this.isOnTrial] = [0, false];
    if (isOnTrial) {
      this.patience = Math.min(PATIENCE.growth * this.patience, PATIENCE.most);
      this.chosen = rung - 1;
      return;
    }
    const before = this.plateau?.seconds ?? 0;
    if (!this.plateau || Math.max(before / seconds, seconds / before) > SAME) {
      this.plateau = { rung, seconds };
    }
    const lowest =
      seconds > budget.jerky ? this.bottom : Math.max(0, this.plateau.rung - FUTILE_RUNGS);
    if (rung > lowest) {
      // Frames that are far too slow skip a rung of pixels.
      this.chosen = rung - (seconds > 2 * budget.jerky && rung > 1 ? 2 : 1);
    } else if (budget.isPaced) {
      [this.chosen, this.accepted] = [this.plateau.rung, SAME * seconds];
    }
  }

  private hold(hasHeadroom: boolean): void {
    this.plateau = undefined;
    this.goodBatches += 1;
    if (this.isOnTrial && this.goodBatches >= TRIAL_BATCHES) {
      [this.isOnTrial, this.patience] = [false, PATIENCE.least];
    }
    if (this.isOnTrial || !hasHeadroom || this.goodBatches < this.patience) return;
    if (this.rung === this.top) return;
    [this.chosen, this.goodBatches, this.isOnTrial] = [this.rung + 1, 0, true];
  }
}
