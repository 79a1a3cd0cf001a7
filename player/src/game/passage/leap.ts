/** The hero's flight from in front of the page to its place in the panel. */
import { Vector3 } from "three";
import type { Stance } from "../../schema";
import type { Pixel, Size, View } from "../drawing/lens";
import { ease, mix, turnBetween } from "../easing";

/** At take-off the hero would fill this share of the window's shorter side. */
const FIRST_SIZE = 0.6;
/** Halfway, its head is this far down the window, unless that would make the arc too flat. */
const HEADROOM = 0.3;
const LOWEST_ARC = 0.05;

/** Where a point shows in a level view along -Z, and how far away it is. */
export function locate(point: Vector3, { lens, eye }: View): Pixel & { depth: number } {
  const depth = Math.max(eye.z - point.z, 0.1);
  const pixels = lens.focal / depth;
  return { x: lens.x + (point.x - eye.x) * pixels, y: lens.y - (point.y - eye.y) * pixels, depth };
}

/** The arc is drawn on screen, so that it looks the same whatever lens the artist used. */
export function leapPose(
  progress: number,
  landing: Stance,
  heroSize: Vector3,
  view: View,
  window: Size,
): { position: Vector3; yaw: number } {
  const { lens, eye } = view;
  const end = locate(new Vector3(...landing.position), view);
  const extent = Math.max(heroSize.y, heroSize.z);
  const firstDepth = Math.min(
    (lens.focal * extent) / (FIRST_SIZE * Math.min(window.width, window.height)),
    0.8 * end.depth,
  );
  // It comes from behind the way that it will face.
  const side = Math.sin(landing.yaw) >= 0 ? -1 : 1;
  const start = {
    x: window.width * (0.5 + 0.42 * side),
    y: window.height + (1.3 * heroSize.y * lens.focal) / firstDepth,
  };
  const feetAt = (share: number) => mix(start.y, end.y, 1 - (1 - share) ** 2);
  const depthAt = (share: number) => 1 / mix(1 / firstDepth, 1 / end.depth, share);
  const headHalfway = feetAt(0.5) - (heroSize.y * lens.focal) / depthAt(0.5);
  const rise = Math.max(headHalfway - HEADROOM * window.height, LOWEST_ARC * window.height);
  const arc = 4 * progress * (1 - progress) * rise;
  const depth = depthAt(progress);
  const metres = depth / lens.focal;
  const position = new Vector3(
    eye.x + (mix(start.x, end.x, progress) - lens.x) * metres,
    eye.y - (feetAt(progress) - arc - lens.y) * metres,
    eye.z - depth,
  );
  const inward = -side * 0.68 * Math.PI;
  return { position, yaw: inward + turnBetween(inward, landing.yaw) * ease(1.5 * progress - 0.5) };
}
