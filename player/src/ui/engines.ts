/** The parts of the player that draw splats. They are large, so each loads when it is needed. */

let latest: Promise<unknown> = Promise.resolve();

/**
 * Spark awaits its WebAssembly as it is imported. Before Safari 27, a second import in that time
 * resolves too soon, with nothing defined: WebKit bug 242740.
 */
export function inTurn<Part>(load: () => Promise<Part>): Promise<Part> {
  const part = latest.then(load, load);
  latest = part;
  return part;
}

export const loadGame = () => inTurn(() => import("../game"));
export const loadOrbit = () => inTurn(() => import("../orbit"));
export const loadPlayground = () => inTurn(() => import("../playground"));
