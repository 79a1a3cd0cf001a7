/** Keys and mouse. Keys go by their place on the keyboard, so WASD suits any layout. */
import type { Stride } from "../place/reader";

const RADIANS_PER_PIXEL = 0.0024;
const KEY_TURN_RADIANS_PER_SECOND = 1.9;
const HELD_KEYS = /^(Key[WASD]|Arrow\w+|Shift\w+)$/;
const LIST_KEYS = /^Arrow|Enter$/;

export interface Listener {
  /** Called before input takes effect, with the time at which it really happened. */
  catchUp(timeStamp: number): void;
  look(turnLeft: number, tiltUp: number): void;
  /** Returns whether the key meant something. */
  press(code: string): boolean;
}

export class Controls {
  private readonly held = new Set<string>();
  private readonly listening = new AbortController();

  constructor(
    private readonly surface: HTMLElement,
    private readonly listener: Listener,
  ) {
    const options = { signal: this.listening.signal };
    addEventListener("keydown", (event) => this.keyDown(event), options);
    addEventListener("keyup", (event) => this.keyUp(event), options);
    addEventListener("blur", () => this.held.clear(), options);
    surface.addEventListener("pointermove", (event) => this.pointerMove(event), options);
    // Where the lock is refused, dragging still looks around.
    const lock = () => Promise.resolve(surface.requestPointerLock()).catch(() => {});
    surface.addEventListener("click", lock, options);
  }

  get isLocked(): boolean {
    return document.pointerLockElement === this.surface;
  }

  get stride(): Stride {
    return {
      forward: this.axis("KeyW", "KeyS"),
      right: this.axis("KeyD", "KeyA"),
      running: this.held.has("ShiftLeft") || this.held.has("ShiftRight"),
    };
  }

  update(seconds: number): void {
    const turn = KEY_TURN_RADIANS_PER_SECOND * seconds;
    const tilt = this.axis("ArrowUp", "ArrowDown") * turn * 0.6;
    this.listener.look(this.axis("ArrowLeft", "ArrowRight") * turn, tilt);
  }

  dispose(): void {
    this.listening.abort();
    if (this.isLocked) document.exitPointerLock();
  }

  private axis(positive: string, negative: string): number {
    return Number(this.held.has(positive)) - Number(this.held.has(negative));
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // The inspector's sliders and lists keep their own keys.
    const { target, code } = event;
    if (target instanceof HTMLSelectElement && LIST_KEYS.test(code)) return;
    if (target instanceof HTMLInputElement && code.startsWith("Arrow")) return;
    this.listener.catchUp(event.timeStamp);
    if (HELD_KEYS.test(event.code)) {
      this.held.add(event.code);
      event.preventDefault();
    } else if (!event.repeat && this.listener.press(event.code)) {
      event.preventDefault();
    }
  }

  private keyUp(event: KeyboardEvent): void {
    this.listener.catchUp(event.timeStamp);
    this.held.delete(event.code);
  }

  private pointerMove(event: PointerEvent): void {
    if (!this.isLocked && event.buttons === 0) return;
    this.listener.catchUp(event.timeStamp);
    this.listener.look(-event.movementX * RADIANS_PER_PIXEL, -event.movementY * RADIANS_PER_PIXEL);
  }
}
