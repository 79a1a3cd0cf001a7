/** The hero alone, turning on the spot. */
import { Quaternion, Vector3 } from "three";
import { aim, sizeOf } from "./drawing/lens";
import { Painter } from "./drawing/painter";
import { Stage } from "./drawing/stage";
import { mix, prefersStillness } from "./easing";
import { Figure } from "./figure/figure";
import { isStepped, Loop } from "./loop";
import { UP } from "./place/ground";

/** It lingers on the hero's face, and hurries past the back, which the artist seldom drew. */
const RADIANS_PER_SECOND = { front: 0.25, back: 1.8 };
const FIRST_YAW = 0.7;
const PITCH = -0.16;
/** The camera stands this many of the hero's own sizes away, which keeps perspective mild. */
const DISTANCE = 3.5;
const SHARE_OF_BOX = 0.86;
const REST_SECONDS = 0.25;
/** Software GL takes the CPU from the book that is being made, so it rests between frames. */
const SOFTWARE_REST_MILLISECONDS = 250;

export interface HeroOptions {
  /** It must have a size of its own; the canvas fills it. */
  container: HTMLElement;
  url: string;
}

export async function showHero({ container, url }: HeroOptions): Promise<{ dispose(): void }> {
  const figure = await Figure.load(new URL(url, location.href));
  const stage = new Stage([figure.mesh]);
  stage.canvas.style.cssText = "display: block; width: 100%; height: 100%";
  container.append(stage.canvas);
  let yaw = FIRST_YAW;

  const arrange = () => {
    const size = sizeOf(container);
    const across = Math.hypot(figure.size.x, figure.size.z);
    const tall = figure.size.y + across * Math.sin(-PITCH);
    const away = DISTANCE * Math.max(across, tall);
    const focal = SHARE_OF_BOX * away * Math.min(size.width / across, size.height / tall);
    const eye = new Vector3(0, figure.middle.y - away * Math.sin(PITCH), away * Math.cos(PITCH));
    const lens = { focal, x: size.width / 2, y: size.height / 2 };
    const view = { lens, eye, yaw: Math.PI, pitch: PITCH };
    aim(stage.camera, view, size);
    const axis = figure.middle.clone().setY(0).applyAxisAngle(UP, yaw);
    figure.show(view, {
      position: axis.negate(),
      rotation: new Quaternion().setFromAxisAngle(UP, yaw),
    });
    return undefined;
  };
  const painter = new Painter(stage, {
    size: () => sizeOf(container),
    describe: () => `${yaw}`,
    arrange,
  });
  const loop = new Loop({
    tick(seconds) {
      painter.tick(seconds);
      if (prefersStillness()) return;
      const { front, back } = RADIANS_PER_SECOND;
      yaw -= mix(front, back, Math.sin(yaw / 2) ** 2) * seconds;
      figure.actor.update(seconds);
    },
    async draw() {
      await painter.draw(REST_SECONDS);
      if (stage.isSoftware)
        await new Promise((wake) => setTimeout(wake, SOFTWARE_REST_MILLISECONDS));
    },
    fail(error) {
      void loop.stop();
      reportError(error);
    },
  });

  await painter.drawStill();
  if (!isStepped()) loop.start();
  return {
    dispose() {
      stage.canvas.remove();
      void loop.stop().then(() => {
        figure.dispose();
        return stage.dispose();
      });
    },
  };
}
