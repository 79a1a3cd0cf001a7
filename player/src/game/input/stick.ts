/** The thumb stick. It comes to wherever a thumb lands in its corner of the screen. */
import type { Pixel } from "../drawing/lens";
import { clamp } from "../easing";
import { box, moveTo, shape } from "../hud/shapes";
import type { Stride } from "../place/reader";

/** Pixels from the middle: within `dead` it does nothing, at `walk` it walks, and past `run` runs. */
const PUSH = { dead: 6, walk: 36, run: 64 };
/** Its corner, as shares of the screen from the left and from the bottom. */
const CORNER = { across: 0.45, up: 0.5 };
const COMPASS = "M0 -43 L8 -33 H-8 Z M43 0 L33 8 V-8 Z M0 43 L-8 33 H8 Z M-43 0 L-33 -8 V8 Z";

export class Stick {
  private readonly knob = box("knob", "Walk");
  private readonly ring = box("ring", shape("compass", COMPASS), this.knob);
  readonly element = box("stick", this.ring);
  /** Undefined while no thumb is on it. */
  stride?: Stride;
  private thumb?: Pixel & { id: number };

  constructor() {
    this.element.ariaHidden = "true";
  }

  /** Whether a place is on it, where it rests. */
  covers({ x, y }: Pixel): boolean {
    const { left, right, top, bottom } = this.element.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  }

  /** Returns whether the finger is now the stick's. */
  grab({ pointerId: id, x, y }: PointerEvent): boolean {
    const isNear = x < CORNER.across * innerWidth && y > (1 - CORNER.up) * innerHeight;
    if (this.thumb || !isNear) return false;
    const home = this.element.getBoundingClientRect();
    this.thumb = { id, x, y };
    this.element.classList.add("iw-held");
    moveTo(this.ring, { x: x - home.x - home.width / 2, y: y - home.y - home.height / 2 });
    return true;
  }

  push({ pointerId, x, y }: PointerEvent): void {
    if (pointerId !== this.thumb?.id) return;
    const [across, down] = [x - this.thumb.x, y - this.thumb.y];
    const pixels = Math.hypot(across, down) || 1;
    const share = clamp((pixels - PUSH.dead) / (PUSH.walk - PUSH.dead), 0, 1) / pixels;
    this.stride = { forward: -down * share, right: across * share, running: pixels > PUSH.run };
    const shown = Math.min(1, PUSH.run / pixels);
    this.show({ x: across * shown, y: down * shown });
  }

  /** Without a finger's id, it lets go of whichever it has. */
  release(id = this.thumb?.id): void {
    if (id !== this.thumb?.id) return;
    this.thumb = this.stride = undefined;
    this.element.classList.remove("iw-held");
    moveTo(this.ring, { x: 0, y: 0 });
    this.show({ x: 0, y: 0 });
  }

  private show(offset: Pixel): void {
    const isRunning = Boolean(this.stride?.running);
    moveTo(this.knob, offset);
    this.knob.classList.toggle("iw-running", isRunning);
    this.knob.textContent = isRunning ? "Run!" : "Walk";
  }
}
