/** `window.inkwalk`, through which tests move time and look on. Only its trials act. */
import { Vector3 } from "three";
import { aim, firstPersonLens, sight, sizeOf } from "../drawing/lens";
import type { Stage } from "../drawing/stage";
import type { Star } from "../inspector/star";
import { onGround } from "../place/ground";
import type { Visit } from "../visit";
import { hear } from "./hearing";
import { type InterruptionOptions, interruptions } from "./interruptions";
import { readSplats } from "./readback";
import { type ThrowOptions, throws } from "./throws";

declare global {
  interface Window {
    inkwalk?: ReturnType<typeof probe>;
  }
}

/** What can be asked about the hero, in a world and in the playground alike. */
export function heroProbe(star: Star, stage: Stage) {
  return {
    hero: () => {
      const { actor, toy, attention } = star.hero;
      const { pose, build, playback } = actor;
      const head = pose.world[build.neck.at(-1) ?? 0];
      return {
        action: actor.action,
        seconds: playback.current.time,
        isChanging: actor.isChanging,
        position: pose.root.position.toArray(),
        yaw: actor.yaw,
        joints: Object.fromEntries(
          build.names.map((name, i) => [name, pose.world[i].position.toArray()]),
        ),
        facing: new Vector3(0, 0, 1).applyQuaternion(head.rotation).toArray(),
        interest: attention.interest,
        grip: pose.gripAt(actor.grip).toArray(),
        toy: toy ? { kind: toy.kind, state: toy.state, position: toy.handleAt.toArray() } : null,
      };
    },
    /** For each joint in the last frame, the map from rest to the figure's space, column by column. */
    heroBones: () => {
      const { bones, boneInverses } = star.figure.file.skeleton;
      return bones.map((bone, i) => bone.matrixWorld.clone().multiply(boneInverses[i]).toArray());
    },
    heroSplats: () => readSplats(stage, star.figure.mesh),
    interruptions: (options: InterruptionOptions) => interruptions(star.hero.actor, options),
    throws: (options: ThrowOptions) => throws(star.hero, options),
  };
}

export function probe(visit: Visit) {
  const { game, loop, stage } = visit;
  const { reader, props, hands, scenery, stagecraft } = visit.setting.cast;
  return {
    advance: (seconds: number) => loop.advance(seconds),
    draw: () => {
      visit.measure();
      return visit.painter.drawStill();
    },
    /** Draws as play does, which on a GPU waits for nothing. */
    drawMoving: () => visit.draw(),
    state: () => ({
      ...game.snapshot,
      phase: visit.phase,
      finished: game.quest.finished,
      pitch: reader.pitch,
      eye: stage.camera.position.toArray(),
      marker: game.marker ?? null,
      ending: game.quest.state.ending,
      /** Whether a step has been begun, and has yet to take effect. */
      isBusy: game.attempts.handiwork.isBusy || game.hero.onErrand,
      offers: visit.switchboard.offers,
      /** Every step that can be done next, with its spot as it is now. */
      steps: game.quest.state.edges.map((edge) => ({ edge, spot: game.spots.at(edge.spot) })),
    }),
    /** What is on the stage, besides the hero. */
    scene: () => ({
      passage: { ...visit.passage, leapt: visit.crossing.leapt ?? null },
      flash: stagecraft.flash,
      strikes: stagecraft.lightning.count,
      burning: stagecraft.moods.current.emitters.map(({ effect }) => effect),
      flying: stagecraft.sprays.flying,
      grip: hands.grip ?? null,
      splats: scenery.mesh.numSplats,
      props: Object.fromEntries(
        [...props.all].flatMap(([name, { state, centre }]) =>
          state ? [[name, { ...state, centre: centre.toArray() }]] : [],
        ),
      ),
    }),
    /** The splats that the last frame's rain and snow were made of. */
    fallSplats: () => readSplats(stage, stagecraft.fall?.mesh),
    /** The world's splats, lit and swayed as in the last frame. */
    worldSplats: () => readSplats(stage, scenery.mesh),
    hear,
    /** Where a point of the world would show in a frame drawn now. */
    pixelOf: (point: [number, number, number]) => {
      const size = sizeOf(visit.setting.root);
      const { eye, yaw, pitch } = reader;
      aim(stage.camera, { lens: firstPersonLens(size), eye, yaw, pitch }, size);
      const { x, y } = sight(new Vector3(...point), stage.camera, size, { x: 0, y: 0 });
      return [x, y];
    },
    /** Waypoints from the reader to a place on the ground. */
    route: (to: [number, number, number]) => game.troupe.paths.route(reader, onGround(to)),
    ...heroProbe(game.star, stage),
  };
}
