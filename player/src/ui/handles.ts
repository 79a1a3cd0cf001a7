/** Points on a picture that are dragged, or moved with the arrow keys. */
import { html } from "./dom";
import type { Point } from "./outlines";
import { pointIn, within } from "./studio/framing";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** In pixels of the screen. */
const STEP = { plain: 3, shifted: 15 };
const LEAST_DRAG = 3;
/** What the keys have moved is let go once they have rested this long. */
const REST_MILLISECONDS = 700;

export interface Grip {
  /** The element that the picture fills. */
  surface: Element;
  size(): Point;
  at(): Point;
  move(to: Point): void;
  release(): void;
}

/** Where an arrow key takes a point; null for any other key. */
export function nudged(event: KeyboardEvent, from: Point, surface: Element, size: Point, pace = 1) {
  if (!(event.key in ARROWS)) return null;
  event.preventDefault();
  const step = (pace * STEP[event.shiftKey ? "shifted" : "plain"] * size[0]) / surface.clientWidth;
  const [[x, y], [right, down]] = [within(from, size), ARROWS[event.key]];
  return within([x + step * right, y + step * down], size);
}

export function handle(className: string, label: string, grip: Grip): HTMLElement {
  const element = html("button", {
    type: "button",
    class: className,
    "aria-label": label,
    "aria-description": "Drag it, or move it with the arrow keys",
  });
  let pressed: Point | undefined;
  let hasMoved = false;
  let timer: number | undefined;
  const move = (to: Point) => {
    hasMoved = true;
    clearTimeout(timer);
    grip.move(to);
  };
  const release = () => {
    pressed = undefined;
    if (!hasMoved) return;
    hasMoved = false;
    grip.release();
  };
  element.addEventListener("pointerdown", ({ pointerId, clientX, clientY }) => {
    element.setPointerCapture(pointerId);
    pressed = [clientX, clientY];
  });
  element.addEventListener("pointermove", (event) => {
    const way = pressed && Math.hypot(event.clientX - pressed[0], event.clientY - pressed[1]);
    if (way === undefined || (way < LEAST_DRAG && !hasMoved)) return;
    move(pointIn(grip.surface, grip.size(), event));
  });
  element.addEventListener("lostpointercapture", release);
  element.addEventListener("blur", release);
  element.addEventListener("keydown", (event) => {
    const to = nudged(event, grip.at(), grip.surface, grip.size());
    if (!to) return;
    move(to);
    timer = setTimeout(release, REST_MILLISECONDS);
  });
  return element;
}
