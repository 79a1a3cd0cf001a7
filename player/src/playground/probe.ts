/** `window.playground`, through which tests move time and look on. */
import { heroProbe } from "../game/trials/probe";
import type { Playground } from ".";

declare global {
  interface Window {
    playground?: ReturnType<typeof probe>;
  }
}

export function probe(playground: Playground) {
  return {
    advance: (seconds: number) => playground.loop.advance(seconds),
    draw: () => playground.painter.drawStill(),
    ...heroProbe(playground.star, playground.stage),
  };
}
