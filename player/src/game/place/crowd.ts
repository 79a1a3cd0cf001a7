/** Keeps the reader out of the hero and the extras. One who is in the way is edged out of it. */
import type { Vector3 } from "three";
import { clamp } from "../easing";
import type { Figure } from "../figure/figure";
import { ahead, bearing, distance, type Place2D } from "./ground";

const READER_METRES = 0.28;
/** A person's arms, spread as they are at rest, do not count. */
const GIRTH_METRES = { least: 0.12, person: 0.25, most: 0.5 };
/** So that no one can stop up a doorway for good. */
const YIELDING = { afterSeconds: 0.6, speed: 0.7 };

/** A body is a rounded bar along its heading. */
export function bulkOf({ size, actor }: Figure): { radius: number; halfLength: number } {
  const { least, person, most } = GIRTH_METRES;
  const radius = clamp(size.x / 2, least, actor.build.isBiped ? person : most);
  return { radius, halfLength: Math.max(0, 0.4 * size.z - radius) };
}

export class Crowd {
  private secondsPushed = 0;

  constructor(private readonly figures: () => Figure[]) {}

  /** Takes out of `step` whatever would bring the reader too near to anyone. */
  deflect(reader: Place2D, step: Vector3, seconds: number): void {
    let isPushing = false;
    for (const figure of this.figures()) {
      const { actor } = figure;
      const { radius, halfLength } = bulkOf(figure);
      const along = distance(actor, reader) * Math.cos(bearing(actor, reader) - actor.yaw);
      const nearest = ahead(actor, actor.yaw, clamp(along, -halfLength, halfLength));
      const way = bearing(reader, nearest);
      const [sin, cos] = [Math.sin(way), Math.cos(way)];
      const room = Math.max(0, distance(reader, nearest) - radius - READER_METRES);
      const excess = step.x * sin + step.z * cos - room;
      if (excess <= 1e-4) continue;
      step.x -= excess * sin;
      step.z -= excess * cos;
      isPushing = true;
      if (this.secondsPushed < YIELDING.afterSeconds) continue;
      const { x, z } = actor.confine(
        actor,
        ahead(actor, way, Math.min(excess, YIELDING.speed * seconds)),
      );
      Object.assign(actor, { x, z });
    }
    this.secondsPushed = isPushing ? this.secondsPushed + seconds : 0;
  }
}
