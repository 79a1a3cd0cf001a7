/** Keys, mouse and fingers. Keys go by their place on the keyboard, so WASD suits any layout. */
import type { Pixel } from "../drawing/lens";
import type { Stride } from "../place/reader";
import { Stick } from "./stick";
import { onTap } from "./taps";

/** A thumb has far less room than a mouse. */
const RADIANS_PER_PIXEL = { mouse: 0.0024, finger: 0.006 };
const KEY_TURN_RADIANS_PER_SECOND = 1.9;
/** Looking up and down is this much slower than turning, by key or by finger. */
const TILT_SHARE = 0.6;
const HELD_KEYS = /^(Key[WASD]|Arrow\w+|Shift\w+)$/;
const LIST_KEYS = /^Arrow|Enter$/;

export interface Listener {
  /** Called before input takes effect, with the time at which it really happened. */
  catchUp(timeStamp: number): void;
  look(turnLeft: number, tiltUp: number): void;
  /** Returns whether the key meant something. */
  press(code: string): boolean;
  /** A finger has tapped the world. */
  tap(event: PointerEvent): void;
  /** A mouse that is free has moved over it. */
  hover(event: PointerEvent): void;
}

/** `refused` is where the mouse cannot be locked, as in most frames. Dragging still looks. */
export type MouseLock = "free" | "locked" | "refused";

export class Controls {
  readonly stick = new Stick();
  private readonly held = new Set<string>();
  /** Where each finger that is looking round was last. */
  private readonly fingers = new Map<number, Pixel>();
  private readonly listening = new AbortController();
  private isRefused = false;

  /** `surface` has the world's canvas in it. */
  constructor(
    private readonly surface: HTMLElement,
    private readonly listener: Listener,
  ) {
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.keyDown(event), { signal });
    addEventListener("keyup", (event) => this.keyUp(event), { signal });
    addEventListener("blur", () => this.letGo(), { signal });
    // Once the screen has turned, a thumb is no longer where it was.
    matchMedia("(orientation: portrait)").addEventListener("change", () => this.letGo(), {
      signal,
    });
    const onWorld = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      act: (event: HTMLElementEventMap[Name]) => void,
    ) => surface.addEventListener(name, (event) => this.isOnWorld(event) && act(event), { signal });
    onWorld("pointerdown", (event) => this.pointerDown(event));
    onWorld("pointermove", (event) => this.pointerMove(event));
    for (const end of ["pointerup", "pointercancel"] as const) {
      surface.addEventListener(end, (event) => this.pointerUp(event), { signal });
    }
    onWorld("click", () => void this.lock());
    // This keeps a finger from bringing up a magnifier or a menu, and from passing for a mouse.
    onWorld("touchstart", (event) => event.cancelable && event.preventDefault());
    onTap(surface, signal, (event) => {
      if (event.pointerType === "mouse" || !this.isOnWorld(event) || this.stick.covers(event))
        return;
      listener.catchUp(event.timeStamp);
      listener.tap(event);
    });
  }

  get mouse(): MouseLock {
    if (document.pointerLockElement === this.surface) return "locked";
    return this.isRefused ? "refused" : "free";
  }

  get stride(): Stride {
    return (
      this.stick.stride ?? {
        forward: this.axis("KeyW", "KeyS"),
        right: this.axis("KeyD", "KeyA"),
        running: this.held.has("ShiftLeft") || this.held.has("ShiftRight"),
      }
    );
  }

  update(seconds: number): void {
    const turn = KEY_TURN_RADIANS_PER_SECOND * seconds;
    const tilt = this.axis("ArrowUp", "ArrowDown") * turn * TILT_SHARE;
    this.listener.look(this.axis("ArrowLeft", "ArrowRight") * turn, tilt);
  }

  freeMouse(): void {
    if (this.mouse === "locked") document.exitPointerLock();
  }

  dispose(): void {
    this.listening.abort();
    this.freeMouse();
  }

  private isOnWorld({ target }: Event): boolean {
    return target === this.surface || target instanceof HTMLCanvasElement;
  }

  private async lock(): Promise<void> {
    try {
      await this.surface.requestPointerLock();
      this.isRefused = false;
    } catch {
      this.isRefused = true;
    }
  }

  private letGo(): void {
    this.held.clear();
    this.fingers.clear();
    this.stick.release();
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

  private pointerDown(event: PointerEvent): void {
    if (event.pointerType === "mouse") return;
    // This puts the on-screen keyboard away.
    this.surface.focus({ preventScroll: true });
    this.freeMouse();
    if (!this.stick.grab(event)) this.fingers.set(event.pointerId, { x: event.x, y: event.y });
  }

  private pointerMove(event: PointerEvent): void {
    const { listener } = this;
    const { pointerType, pointerId, x, y } = event;
    const isLocked = this.mouse === "locked";
    if (pointerType === "mouse" && !isLocked) listener.hover(event);
    if (!isLocked && event.buttons === 0) return;
    listener.catchUp(event.timeStamp);
    const { mouse, finger } = RADIANS_PER_PIXEL;
    const last = this.fingers.get(pointerId);
    if (pointerType === "mouse") listener.look(-event.movementX * mouse, -event.movementY * mouse);
    else if (last) {
      listener.look((last.x - x) * finger, (last.y - y) * finger * TILT_SHARE);
      this.fingers.set(pointerId, { x, y });
    } else this.stick.push(event);
  }

  private pointerUp({ pointerId, timeStamp }: PointerEvent): void {
    this.listener.catchUp(timeStamp);
    this.fingers.delete(pointerId);
    this.stick.release(pointerId);
  }
}
