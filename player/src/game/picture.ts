/** Turns the state of play into a frame. */
import { Color, SRGBColorSpace, Vector3 } from "three";
import type { Adventure, CastHero } from "../schema";
import type { Cast } from "./cast";
import { ease, mix, prefersStillness, turnBetween } from "./easing";
import type { Figure } from "./figure";
import { distance, type Footing, onGround } from "./ground";
import { leapPose } from "./leap";
import { aim, firstPersonLens, panelView, type Rect, type Size, type View } from "./lens";
import type { Stage } from "./stage";

const STRIDE_RADIANS_PER_METRE = 3.4;
const HEAD_BOB_METRES = 0.012;
/** A hero that the reader walks into fades out, within this distance, to spare them its insides. */
const GHOST_METRES = 0.75;

export interface Moment {
  size: Size;
  panel: Rect;
  /** From 0 at the artist's camera to 1 at the reader's eyes. */
  opened: number;
  /** From 0 to 1 while the hero is in the air over the page and the world is not yet shown. */
  leapt: number | undefined;
  hero: Footing;
}

export function compose(stage: Stage, cast: Cast, adventure: Adventure, moment: Moment): void {
  const { scenery, figure, props, reader } = cast;
  const { size, opened, leapt, hero } = moment;
  const view = viewAt(moment, cast, adventure);
  aim(stage.camera, view, size);

  const { position, yaw } =
    leapt === undefined
      ? { position: new Vector3(hero.x, 0, hero.z), yaw: hero.yaw }
      : leaping(leapt, figure, adventure.hero, view, size);
  // A drawn hero may start off the ground, on a seat or in mid-air, and comes down as play begins.
  const unmoved = distance(hero, onGround(adventure.hero.start.position)) === 0;
  if (leapt === undefined && unmoved) position.y = adventure.hero.start.position[1] * (1 - opened);
  figure.show(position, yaw, view);
  const head = position.clone().setY(Math.min(figure.size.y, view.eye.y));
  const clearance = ease((2 * head.distanceTo(view.eye)) / GHOST_METRES - 1);
  figure.mesh.opacity = mix(1, clearance, opened);

  scenery.visible = leapt === undefined;
  stage.shadow.cast(figure, stage.camera, opened);

  const [red, green, blue] = adventure.world.place.palette.sky.map((byte) => byte / 255);
  const sky = new Color().setRGB(red, green, blue, SRGBColorSpace);
  stage.renderer.setClearColor(sky, scenery.visible ? 1 : 0);

  const sway = prefersStillness() ? 0 : reader.travelled * STRIDE_RADIANS_PER_METRE;
  for (const prop of props.values()) prop.show(stage.camera, sway, opened);
}

/** The drawn pose has a turn of its own, which takes over from the leap's as that pose fades in. */
function leaping(progress: number, figure: Figure, hero: CastHero, view: View, size: Size) {
  const turn = hero.as_drawn ? figure.drawnHeading : 0;
  const landing = { ...hero.start, yaw: hero.start.yaw + turn };
  const { position, yaw } = leapPose(progress, landing, figure.size, view, size);
  return { position, yaw: yaw - turn * figure.animator.weightOf("as_drawn") };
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
