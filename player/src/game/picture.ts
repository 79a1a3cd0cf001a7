/** Turns the state of play into a frame. */
import { Color, Quaternion, SRGBColorSpace, Vector3 } from "three";
import type { Adventure, CastHero } from "../schema";
import { AS_DRAWN } from "./body/move";
import type { Cast } from "./cast";
import { ease, mix, prefersStillness, turnBetween } from "./easing";
import type { Figure, Placing } from "./figure";
import { distance, onGround, UP } from "./ground";
import type { Star } from "./inspector/star";
import { leapPose } from "./leap";
import { aim, firstPersonLens, panelView, type Rect, type Size, type View } from "./lens";
import type { Stage } from "./stage";

const STRIDE_RADIANS_PER_METRE = 3.4;
const HEAD_BOB_METRES = 0.012;
/** A hero that the reader walks into fades out, within this distance, to spare them its insides. */
const GHOST_METRES = 0.75;
const PAPER = "#fffaee";

export interface Moment {
  size: Size;
  /** The part of the window, from the top left, that the inspector leaves free. */
  room: Size;
  panel: Rect;
  /** From 0 at the artist's camera to 1 at the reader's eyes. */
  opened: number;
  /** From 0 to 1 while the hero is in the air over the page and the world is not yet shown. */
  leapt: number | undefined;
}

/** Returns what must be painted together with the frame. */
export function compose(
  stage: Stage,
  cast: Cast,
  star: Star,
  adventure: Adventure,
  moment: Moment,
) {
  const { scenery, props, reader } = cast;
  const { figure, isComparing } = star;
  const { size, room, leapt } = moment;
  const view = viewAt(moment, cast, adventure);
  aim(stage.camera, view, size);

  const placing =
    leapt === undefined
      ? standing(figure, adventure.hero, moment.opened)
      : leaping(leapt, figure, adventure.hero, view, size);
  const paint = star.show(view, size, room, placing);
  const opened = isComparing ? 0 : moment.opened;
  const head = placing.position.clone().setY(Math.min(figure.size.y, view.eye.y));
  const clearance = ease((2 * head.distanceTo(view.eye)) / GHOST_METRES - 1);
  figure.mesh.opacity *= mix(1, clearance, opened);

  scenery.visible = leapt === undefined && !isComparing;
  stage.shadow.cast(figure, stage.camera, opened);

  const [red, green, blue] = adventure.world.place.palette.sky.map((byte) => byte / 255);
  const sky = new Color().setRGB(red, green, blue, SRGBColorSpace);
  stage.renderer.setClearColor(isComparing ? PAPER : sky, leapt === undefined ? 1 : 0);

  const sway = prefersStillness() ? 0 : reader.travelled * STRIDE_RADIANS_PER_METRE;
  for (const prop of props.values()) prop.show(stage.camera, sway, opened);
  return paint;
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

function viewAt({ size, panel, opened }: Moment, { reader }: Cast, { world }: Adventure): View {
  const drawn = panelView(world.place.camera, panel);
  const lens = firstPersonLens(size);
  const stride = prefersStillness() ? 0 : Math.sin(reader.travelled * STRIDE_RADIANS_PER_METRE);

  const eye = new Vector3(
    reader.x,
    reader.y + reader.eyeHeight + HEAD_BOB_METRES * stride,
    reader.z,
  );
  return {
    lens: {
      focal: mix(drawn.lens.focal, lens.focal, opened),
      x: mix(drawn.lens.x, lens.x, opened),
      y: mix(drawn.lens.y, lens.y, opened),
    },
    eye: drawn.eye.clone().lerp(eye, opened),
    yaw: drawn.yaw + turnBetween(drawn.yaw, reader.yaw) * opened,
    pitch: reader.pitch * opened,
  };
}
