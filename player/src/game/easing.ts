/** Curves, angles and scripts that unfold over simulated time. */

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** The quintic ease: no jump in speed or acceleration at either end. Clamps its input. */
export function ease(progress: number): number {
  const t = clamp(progress, 0, 1);
  return t * t * t * (t * (6 * t - 15) + 10);
}

/** How far to move towards a goal in `seconds`, so that the frame rate makes no difference. */
export function settling(seconds: number, timeConstant: number): number {
  return 1 - Math.exp(-seconds / timeConstant);
}

/** The shortest signed turn from one heading to another, in radians. */
export function turnBetween(from: number, to: number): number {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}

/** Something that takes time. Each `yield` waits one tick and receives its length in seconds. */
export type Script = Generator<void, void, number>;

/** Calls `update` every tick with progress from 0 to exactly 1. */
export function* over(seconds: number, update: (progress: number) => void): Script {
  for (let elapsed = 0; elapsed < seconds; elapsed += yield) update(elapsed / seconds);
  update(1);
}

let stillness: MediaQueryList | undefined;

export function prefersStillness(): boolean {
  stillness ??= matchMedia("(prefers-reduced-motion: reduce)");
  return stillness.matches;
}
