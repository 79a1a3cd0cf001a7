/** Turns the state of play into a frame. */
import { Color, Quaternion, SRGBColorSpace, Vector3 } from "three";
import type { Adventure, CastHero } from "../schema";
import { AS_DRAWN } from "./body/move";
import type { Cast } from "./cast";
import {
  aim,
  firstPersonLens,
  panelView,
  type Rect,
  type Size,
  spanOf,
  type View,
} from "./drawing/lens";
import { ease, mix, prefersStillness, turnBetween } from "./easing";
import type { Figure, Placing } from "./figure/figure";
import type { Star } from "./inspector/star";
import type { Crossing } from "./passage/crossing";
import { leapPose } from "./passage/leap";
import { isWithin } from "./place/blocks";
import { distance, onGround, UP } from "./place/ground";

const STRIDE_RADIANS_PER_METRE = 3.4;
const HEAD_BOB_METRES = 0.012;
/** One who walks through the reader fades out, within this distance, to spare them its insides. */
const GHOST_METRES = 0.5;
const PAPER = "#fffaee";

export interface Moment {
  size: Size;
  /** The part of the window, from the top left, that the inspector leaves free. */
  room: Size;
  panel: Rect;
  crossing: Crossing;
}

/** Returns what must be painted together with the frame. */
export function compose(cast: Cast, star: Star, adventure: Adventure, moment: Moment) {
  const { stage, reader, hands, stagecraft } = cast;
  const { figure, isComparing } = star;
  const { place } = adventure.world;
  const { size, room, panel, crossing } = moment;
  const { leapt } = crossing;
  const view = viewAt(moment, cast, adventure);
  aim(stage.camera, view, size);

  const placing =
    leapt === undefined
      ? standing(figure, adventure.hero, crossing.opened)
      : leaping(leapt, figure, adventure.hero, view, size);
  const paint = star.show(view, size, room, placing);
  const opened = isComparing ? 0 : crossing.opened;
  fadeNear(figure, view, opened);

  // An author's panel is a view of the dressed world. Any other has its light drawn in, and no props.
  const presence = place.hero_yaw === null || isComparing ? opened : 1;
  const isShown = leapt === undefined && !isComparing;
  const sway = prefersStillness() ? 0 : reader.travelled * STRIDE_RADIANS_PER_METRE;
  hands.show(stage.camera, sway, opened);
  const span = mix(
    spanOf(panel, panelView(place.camera, panel).lens),
    spanOf(size, view.lens),
    opened,
  );
  stagecraft.show({ eye: view.eye, span, presence, sway: opened, flame: hands.flame });
  showSet(cast, figure, adventure, view, { isShown, presence, opened });
  if (isComparing) stage.graphics.renderer.setClearColor(PAPER, 1);

  const { toy } = star.hero;
  const { inside, outside } = stagecraft.lighting;
  if (toy) star.toys.light.copy(isWithin(place.shelters, toy.position) ? inside : outside);
  return paint;
}

interface Showing {
  /** False while only the hero is to be seen. */
  isShown: boolean;
  /** How much of the props shows. */
  presence: number;
  /** From 0 at the artist's camera to 1 at the reader's eyes. */
  opened: number;
}

/** The scenery, sky, props, extras and shadows. Call it once the stagecraft has been shown. */
export function showSet(
  cast: Cast,
  hero: Figure,
  adventure: Adventure,
  view: View,
  showing: Showing,
) {
  const { stage, scenery, props, extras, stagecraft } = cast;
  const { isShown, presence, opened } = showing;
  for (const object of [scenery.object, ...stagecraft.meshes]) object.visible = isShown;
  props.show(hero, isShown ? presence : 0);
  for (const drawn of adventure.extras) {
    const figure = extras.get(drawn.character ?? -1);
    if (!figure) continue;
    figure.show(view, standing(figure, drawn, opened));
    figure.mesh.opacity = Number(isShown);
    fadeNear(figure, view, opened);
  }
  stage.shadow.cast([hero, ...extras.values()], stage.camera, opened);

  const { sky } = adventure.world.place.palette;
  const lit = new Vector3(...sky)
    .divideScalar(255)
    .multiply(stagecraft.lighting.outside)
    .clampScalar(0, 1);
  stage.graphics.renderer.setClearColor(
    new Color().setRGB(...lit.toArray(), SRGBColorSpace),
    Number(isShown),
  );
}

function fadeNear({ mesh, size }: Figure, { eye }: View, opened: number): void {
  const head = mesh.position.clone().setY(Math.min(size.y, eye.y));
  mesh.opacity *= mix(1, ease((2 * head.distanceTo(eye)) / GHOST_METRES - 1), opened);
}

/** A drawn hero may start off the ground, on a seat or in mid-air, and comes down as play begins. */
function standing({ actor }: Figure, { start }: CastHero, opened: number): Placing {
  const { position, rotation } = actor.pose.root;
  const unmoved = distance(actor, onGround(start.position)) === 0;
  const lift = unmoved ? start.position[1] * (1 - opened) : 0;
  return { position: position.clone().addScaledVector(UP, lift), rotation };
}

/** The drawn pose has a turn of its own, which takes over from the leap's as that pose fades in. */
function leaping(progress: number, figure: Figure, hero: CastHero, view: View, size: Size) {
  const turn = hero.as_drawn ? figure.drawnHeading : 0;
  const landing = { ...hero.start, yaw: hero.start.yaw + turn };
  const { position, yaw } = leapPose(progress, landing, figure.size, view, size);
  const own = turn * figure.actor.playback.weightOf(AS_DRAWN);
  return { position, rotation: new Quaternion().setFromAxisAngle(UP, yaw - own) };
}

function viewAt({ size, panel, crossing }: Moment, { reader }: Cast, { world }: Adventure): View {
  const { opened, trail } = crossing;
  const drawn = panelView(world.place.camera, panel);
  const lens = firstPersonLens(size);
  const stride = prefersStillness() ? 0 : Math.sin(reader.travelled * STRIDE_RADIANS_PER_METRE);

  const eye = drawn.eye
    .clone()
    .lerp(reader.eye.clone().addScaledVector(UP, HEAD_BOB_METRES * stride), opened);
  return {
    lens: {
      focal: mix(drawn.lens.focal, lens.focal, opened),
      x: mix(drawn.lens.x, lens.x, opened),
      y: mix(drawn.lens.y, lens.y, opened),
    },
    eye: trail && opened < 1 ? trail.getPointAt(opened).setY(eye.y) : eye,
    yaw: drawn.yaw + turnBetween(drawn.yaw, reader.yaw) * opened,
    pitch: reader.pitch * opened,
  };
}
