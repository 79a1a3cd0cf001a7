/** `window.inkwalk`, through which tests move time and look on. It gives no way to act. */
import { defines } from "@sparkjsdev/spark";
import { onGround } from "./ground";
import type { Visit } from "./visit";

declare global {
  interface Window {
    inkwalk?: ReturnType<typeof probe>;
  }
}

export function probe(visit: Visit) {
  const { game, loop } = visit;
  const { reader, figure } = visit.setting.cast;
  return {
    advance: (seconds: number) => loop.advance(seconds),
    draw: () => visit.drawStill(),
    state: () => ({
      ...game.snapshot,
      phase: visit.phase,
      finished: game.quest.finished,
      pitch: reader.pitch,
      eye: visit.stage.camera.position.toArray(),
      marker: game.quest.marker ?? null,
      offers: (["reader", "hero"] as const).flatMap(
        (actor) => game.quest.offer(actor, reader) ?? [],
      ),
      heroSeconds: figure.animator.time,
      heroIsFading: figure.animator.isFading,
    }),
    /** Waypoints from the reader to a place on the ground. */
    route: (to: [number, number, number]) => game.paths.route(reader, onGround(to)),
    heroSplats: () => readHeroSplats(visit),
  };
}

/** The hero's splats in the last frame, as the GPU has them: x, y, z and whether each shows. */
function readHeroSplats({ stage, setting }: Visit): number[][] {
  const { renderer, gl, spark } = stage;
  const placed = spark.display.mapping.find(({ node }) => node === setting.cast.figure.mesh);
  if (!placed) throw new Error("Draw a frame first.");
  const width = defines.SPLAT_TEX_WIDTH;
  const rows = Math.ceil(placed.count / width);
  const words = new Uint32Array(4 * width * rows);
  renderer.setRenderTarget(spark.display.target, 0);
  gl.readBuffer(gl.COLOR_ATTACHMENT0);
  gl.readPixels(0, placed.base / width, width, rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
  renderer.setRenderTarget(null);
  const floats = new Float32Array(words.buffer);
  return Array.from({ length: placed.count }, (_, i) => [
    ...floats.subarray(4 * i, 4 * i + 3),
    Math.sign(words[4 * i + 3] & 0xffff),
  ]);
}
