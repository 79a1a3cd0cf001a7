/** Tells taps and clicks from drags. A browser's own `click` never comes from a second finger. */

/** A press that strays this many pixels is a drag. A finger rolls a little as it lands. */
const STRAY_PIXELS = { mouse: 5, finger: 12 };

/** `isAlone` is whether no other pointer was down on the element meanwhile. */
export function onTap(
  element: HTMLElement,
  signal: AbortSignal,
  act: (event: PointerEvent, isAlone: boolean) => void,
): void {
  const presses = new Map<number, { x: number; y: number; isStill: boolean; isAlone: boolean }>();
  const down = ({ pointerId, x, y, button, isPrimary }: PointerEvent) => {
    // A press whose end was missed is over by the time that a first finger lands.
    if (isPrimary) presses.clear();
    for (const press of presses.values()) press.isAlone = false;
    presses.set(pointerId, { x, y, isStill: button === 0, isAlone: presses.size === 0 });
  };
  const move = ({ pointerId, pointerType, x, y }: PointerEvent) => {
    const press = presses.get(pointerId);
    const most = STRAY_PIXELS[pointerType === "mouse" ? "mouse" : "finger"];
    if (press && Math.hypot(x - press.x, y - press.y) >= most) press.isStill = false;
  };
  const up = (event: PointerEvent) => {
    const press = presses.get(event.pointerId);
    presses.delete(event.pointerId);
    if (press?.isStill && event.type === "pointerup") act(event, press.isAlone);
  };
  element.addEventListener("pointerdown", down, { signal });
  element.addEventListener("pointermove", move, { signal });
  element.addEventListener("pointerup", up, { signal });
  element.addEventListener("pointercancel", up, { signal });
}
