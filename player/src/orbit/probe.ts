/** `window.orbit`, through which tests move time and look on. It gives no way to act. */
import { readSplats } from "../game/trials/readback";
import type { Orbit } from ".";

declare global {
  interface Window {
    orbit?: ReturnType<typeof probe>;
  }
}

export function probe(orbit: Orbit) {
  const { stage, timeline, loop, subject, viewpoint } = orbit;
  return {
    advance: (seconds: number) => loop.advance(seconds),
    draw: () => orbit.painter.drawStill(),
    state: () => ({
      clip: timeline.clip,
      seconds: timeline.seconds,
      target: viewpoint.target.toArray(),
      /** Of the last frame, column by column. */
      worldFromCamera: stage.camera.matrixWorld.toArray(),
      size: [stage.canvas.width, stage.canvas.height],
      focal: (stage.camera.projectionMatrix.elements[5] * stage.canvas.height) / 2,
    }),
    splats: () => readSplats(stage, subject.splats.mesh),
  };
}
