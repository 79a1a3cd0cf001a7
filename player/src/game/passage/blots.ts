/** The ink that spreads over a panel and leaves a hole behind it. */

import type { Pixel, Rect } from "../drawing/lens";
import { clamp } from "../easing";

const SATELLITES = 46;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const OUTLINE_POINTS = 96;
/** A blot's edge strays at most this share of its radius. */
const RAGGEDNESS = 0.2;

export interface Blot extends Pixel {
  radius: number;
  /** Gives each its own outline. */
  seed: number;
}

function scatter(seed: number): number {
  return Math.abs(Math.sin(seed * 127.1) * 43758.5453) % 1;
}

/** One blot grows from `origin` until it covers `rect`; drops land ahead of it and swell. */
export function spreadBlots(rect: Rect, origin: Pixel, progress: number): Blot[] {
  const reach = Math.hypot(
    Math.max(origin.x - rect.x, rect.x + rect.width - origin.x),
    Math.max(origin.y - rect.y, rect.y + rect.height - origin.y),
  );
  const blots = [{ ...origin, radius: (reach * progress ** 1.7) / (1 - RAGGEDNESS), seed: 0 }];
  for (let seed = 1; seed <= SATELLITES; seed++) {
    const away = 0.12 + 0.88 * (seed / SATELLITES);
    const landsAt = 0.62 * away - 0.06 + 0.16 * scatter(seed);
    const age = clamp(progress - landsAt, 0, 1);
    blots.push({
      x: origin.x + Math.cos(seed * GOLDEN_ANGLE) * away * reach,
      y: origin.y + Math.sin(seed * GOLDEN_ANGLE) * away * reach,
      radius: reach * age ** 0.8 * (0.06 + 0.3 * scatter(seed + 0.5) ** 2),
      seed,
    });
  }
  return blots.filter(({ radius }) => radius > 0);
}

export function outline({ x, y, radius, seed }: Blot): Pixel[] {
  return Array.from({ length: OUTLINE_POINTS }, (_, i) => {
    const angle = (2 * Math.PI * i) / OUTLINE_POINTS;
    const wave = (lobes: number) => Math.sin(lobes * angle + 7 * scatter(seed + lobes));
    const stray = 0.4 * wave(3) + 0.3 * wave(5) + 0.2 * wave(8) + 0.1 * wave(13);
    const length = radius * (1 + RAGGEDNESS * stray);
    return { x: x + Math.cos(angle) * length, y: y + Math.sin(angle) * length };
  });
}
