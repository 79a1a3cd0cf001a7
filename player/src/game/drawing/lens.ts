/** Pinhole views in the window's CSS pixels, so that a panel on screen and the world line up. */
import { type PerspectiveCamera, Vector3 } from "three";
import type { PanelCamera } from "../../schema";
import { mix } from "../easing";

export interface Size {
  width: number;
  height: number;
}

export interface Pixel {
  x: number;
  y: number;
}

export type Rect = Size & Pixel;

/** `x` and `y` are the principal point. */
export interface Lens extends Pixel {
  focal: number;
}

export interface View {
  lens: Lens;
  eye: Vector3;
  /** As for anyone standing: at 0 it looks along +Z. */
  yaw: number;
  pitch: number;
}

const NEAR_METRES = 0.06;
const FAR_METRES = 5000;
/** The field of view of a 3:2 window, from top to bottom. Other shapes show as much in all. */
const FIELD_OF_VIEW = (56 * Math.PI) / 180;
/** A long screen shows this much across its short side, unless that would distort its ends. */
const NARROWEST_VIEW = (53 * Math.PI) / 180;
const WIDEST_VIEW = (100 * Math.PI) / 180;

/** Never empty, even while the element is hidden. */
export function sizeOf({ clientWidth, clientHeight }: HTMLElement): Size {
  return { width: clientWidth || 1, height: clientHeight || 1 };
}

/** The artist's view, for a panel that lies at `rect` on screen. */
export function panelView(camera: PanelCamera, rect: Rect): View {
  const zoom = rect.width / camera.size[0];
  const [x, y] = camera.principal;
  return {
    lens: { focal: camera.focal * zoom, x: rect.x + x * zoom, y: rect.y + y * zoom },
    eye: new Vector3(0, camera.eye_height, 0),
    yaw: Math.PI,
    pitch: 0,
  };
}

export function firstPersonLens({ width, height }: Size): Lens {
  const usualHeight = Math.sqrt((width * height) / 1.5);
  const across = (side: number, radians: number) => side / 2 / Math.tan(radians / 2);
  const focal = Math.max(
    Math.min(across(usualHeight, FIELD_OF_VIEW), across(Math.min(width, height), NARROWEST_VIEW)),
    across(Math.max(width, height), WIDEST_VIEW),
  );
  return { focal, x: width / 2, y: height / 2 };
}

/** Radians from the middle of a first-person view to its side. */
export function halfViewOf(size: Size): number {
  return Math.atan(size.width / 2 / firstPersonLens(size).focal);
}

/** A picture's diagonal over its focal length. */
export function spanOf({ width, height }: Size, { focal }: Lens): number {
  return Math.hypot(width, height) / focal;
}

export function mixRects(from: Rect, to: Rect, share: number): Rect {
  return {
    x: mix(from.x, to.x, share),
    y: mix(from.y, to.y, share),
    width: mix(from.width, to.width, share),
    height: mix(from.height, to.height, share),
  };
}

/** The largest rectangle of this shape that takes up `share` of the window, in its middle. */
export function centred(shape: Size, window: Size, share: number): Rect {
  const zoom = share * Math.min(window.width / shape.width, window.height / shape.height);
  const [width, height] = [shape.width * zoom, shape.height * zoom];
  return { x: (window.width - width) / 2, y: (window.height - height) / 2, width, height };
}

export function aim(camera: PerspectiveCamera, view: View, { width, height }: Size): void {
  const { focal, x, y } = view.lens;
  const pixel = NEAR_METRES / focal;
  const [left, right, top, bottom] = [-x, width - x, y, y - height].map((side) => side * pixel);
  camera.projectionMatrix.makePerspective(left, right, top, bottom, NEAR_METRES, FAR_METRES);
  camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
  camera.position.copy(view.eye);
  camera.rotation.set(view.pitch, view.yaw - Math.PI, 0, "YXZ");
  camera.updateMatrixWorld();
}

export interface Sighting extends Pixel {
  /** False where the point is out of sight, and `x` and `y` are held at the margin. */
  inView: boolean;
  /** The way to it from the middle of the window, clockwise from the right. */
  angle: number;
}

/** Where a point shows, or which way to turn for it. */
export function sight(
  point: Vector3,
  camera: PerspectiveCamera,
  { width, height }: Size,
  margin: Pixel,
): Sighting {
  const local = point.clone().applyMatrix4(camera.matrixWorldInverse);
  const inFront = local.z < -NEAR_METRES;
  const clip = local.clone().applyMatrix4(camera.projectionMatrix);
  // What is behind is found by turning, not by looking up or down.
  const across = inFront ? (clip.x * width) / 2 : Math.sign(local.x || 1) * width;
  const down = inFront ? (-clip.y * height) / 2 : 0;
  const excess = Math.max(
    Math.abs(across) / Math.max(1, width / 2 - margin.x),
    Math.abs(down) / Math.max(1, height / 2 - margin.y),
    1,
  );
  return {
    x: width / 2 + across / excess,
    y: height / 2 + down / excess,
    inView: inFront && Math.abs(clip.x) < 1 && Math.abs(clip.y) < 1,
    angle: Math.atan2(down, across),
  };
}
