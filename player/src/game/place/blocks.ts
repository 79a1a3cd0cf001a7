/** Upright boxes: the spaces under a roof, and barriers. */
import type { Block } from "../../schema";
import type { Place2D } from "./ground";

/** A shelter that is narrower than this is a porch or a shed. */
const ROOM_METRES = 3;

export function roomsAmong(shelters: Block[]): Block[] {
  return shelters.filter(({ size }) => Math.min(size[0], size[2]) >= ROOM_METRES);
}

/** Metres from a place to the block's nearest side, seen from above. Outside, it is negative. */
export function depthIn({ middle, size, yaw }: Block, { x, z }: Place2D): number {
  const [dx, dz, cos, sin] = [x - middle[0], z - middle[2], Math.cos(yaw), Math.sin(yaw)];
  return Math.min(
    size[0] / 2 - Math.abs(cos * dx - sin * dz),
    size[2] / 2 - Math.abs(sin * dx + cos * dz),
  );
}

/** Whether a place is more than `metres` inside any of them. */
export function isWithin(blocks: Block[], place: Place2D, metres = 0): boolean {
  return blocks.some((block) => depthIn(block, place) > metres);
}
