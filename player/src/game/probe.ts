/** `window.inkwalk`, through which tests move time and look on. It gives no way to act. */
import { onGround } from "./ground";
import { readSplats } from "./readback";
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
    heroSplats: () => readSplats(visit.stage, figure.mesh),
  };
}
