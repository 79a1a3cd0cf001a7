/** The playground's lie of the land: a fenced lawn, a hill, and things to go round. */
import { BoxGeometry, type BufferGeometry, CylinderGeometry, PlaneGeometry } from "three";
import { distance, type Ground, type Place2D } from "../game/place/ground";
import { Paths } from "../game/place/paths";
import { Solids } from "../game/place/solids";

export const FENCE = { radius: 9, height: 0.62 };
export const HILL = { x: 2.5, z: -4.6, radius: 3.6, height: 0.72 };
/** Where toys are brought back to. */
export const MAT = { x: 0, z: 0, radius: 0.8 };
const CELL = 0.2;
const ELBOW_ROOM = 0.35;

/** A round one has no `depth`, and `width` is its diameter. */
export interface Obstacle extends Place2D {
  kind: "kennel" | "wall" | "crate" | "tree" | "bush" | "rock";
  width: number;
  depth?: number;
  height: number;
  yaw: number;
}

export const OBSTACLES: Obstacle[] = [
  { kind: "kennel", x: -3.1, z: -3.6, width: 1.2, depth: 1.4, height: 1.35, yaw: 0.6 },
  { kind: "wall", x: -5, z: 0.4, width: 2.8, depth: 0.3, height: 0.72, yaw: 1.35 },
  { kind: "crate", x: 4.4, z: 1.7, width: 0.9, depth: 0.9, height: 0.9, yaw: 0.4 },
  { kind: "crate", x: 5.3, z: 2.3, width: 0.65, depth: 0.65, height: 0.65, yaw: 1 },
  { kind: "tree", x: -1.9, z: -7.2, width: 0.45, height: 2.2, yaw: 0 },
  { kind: "tree", x: -6.2, z: -3.9, width: 0.4, height: 1.9, yaw: 2 },
  { kind: "bush", x: 2, z: 6.2, width: 1.4, height: 0.95, yaw: 0 },
  { kind: "bush", x: -4.9, z: -5.9, width: 1.3, height: 0.9, yaw: 1 },
  { kind: "rock", x: -3.4, z: 5, width: 1, height: 0.55, yaw: 0 },
  { kind: "rock", x: 6.9, z: -0.9, width: 0.9, height: 0.5, yaw: 1 },
];

export const MEADOW: Ground = {
  height({ x, z }) {
    const out = ((x - HILL.x) ** 2 + (z - HILL.z) ** 2) / HILL.radius ** 2;
    return out < 1 ? HILL.height * (1 - out) ** 3 : 0;
  },
};

/** Metres from an obstacle; below zero inside it. */
export function outside({ x, z, width, depth, yaw }: Obstacle, place: Place2D): number {
  if (depth === undefined) return distance(place, { x, z }) - width / 2;
  const [sin, cos, dx, dz] = [Math.sin(yaw), Math.cos(yaw), place.x - x, place.z - z];
  const across = Math.abs(dx * cos - dz * sin) - width / 2;
  const along = Math.abs(dx * sin + dz * cos) - depth / 2;
  return across > 0 && along > 0 ? Math.hypot(across, along) : Math.max(across, along);
}

/** Metres from the nearest obstacle or the fence. */
export function clearance(place: Place2D): number {
  const gaps = OBSTACLES.map((obstacle) => outside(obstacle, place));
  return Math.min(FENCE.radius - distance(place, MAT), ...gaps);
}

export function hillGeometry(): BufferGeometry {
  const side = 2 * HILL.radius;
  const hill = new PlaneGeometry(side, side, 48, 48)
    .rotateX(-Math.PI / 2)
    .translate(HILL.x, 0, HILL.z);
  const { position } = hill.attributes;
  for (let i = 0; i < position.count; i++) {
    position.setY(i, MEADOW.height({ x: position.getX(i), z: position.getZ(i) }));
  }
  return hill;
}

export function meadowPaths(): Paths {
  const cells = Array.from(
    { length: (2 * FENCE.radius) / CELL },
    (_, i) => (i + 0.5) * CELL - FENCE.radius,
  );
  const rows = cells.map((z) =>
    cells.map((x) => (clearance({ x, z }) > ELBOW_ROOM ? "." : "#")).join(""),
  );
  return new Paths({ origin_xz: [-FENCE.radius, -FENCE.radius], cell: CELL, rows });
}

export function meadowSolids(): Promise<Solids> {
  const things = OBSTACLES.map(({ x, z, width, depth, height, yaw }) => {
    const shape = depth
      ? new BoxGeometry(width, height, depth)
      : new CylinderGeometry(width / 2, width / 2, height, 16);
    return shape.rotateY(yaw).translate(x, height / 2, z);
  });
  const { radius, height } = FENCE;
  const fence = new CylinderGeometry(radius, radius, height, 64, 1, true).translate(
    0,
    height / 2,
    0,
  );
  return Solids.of([hillGeometry(), fence, ...things], MEADOW);
}
