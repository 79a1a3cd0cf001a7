/** Places on the ground, seen from above. */
import { Vector3 } from "three";
import type { Stance } from "../../schema";

export interface Place2D {
  x: number;
  z: number;
}

/** At yaw 0 one faces +Z. */
export interface Footing extends Place2D {
  yaw: number;
}

export interface Ground {
  height(place: Place2D): number;
}

export const FLAT: Ground = { height: () => 0 };
export const UP = new Vector3(0, 1, 0);

/** Across this many metres each way. */
export function normalAt(ground: Ground, { x, z }: Place2D, metres = 0.05): Vector3 {
  const across = ground.height({ x: x - metres, z }) - ground.height({ x: x + metres, z });
  const along = ground.height({ x, z: z - metres }) - ground.height({ x, z: z + metres });
  return new Vector3(across, 2 * metres, along).normalize();
}

export function onGround([x, , z]: Stance["position"]): Place2D {
  return { x, z };
}

export function stanceOf({ x, z, yaw }: Footing): Stance {
  return { position: [x, 0, z], yaw };
}

export function distance(a: Place2D, b: Place2D): number {
  return Math.hypot(b.x - a.x, b.z - a.z);
}

export function bearing(from: Place2D, to: Place2D): number {
  return Math.atan2(to.x - from.x, to.z - from.z);
}

export function ahead(from: Place2D, yaw: number, metres: number): Place2D {
  return { x: from.x + Math.sin(yaw) * metres, z: from.z + Math.cos(yaw) * metres };
}
