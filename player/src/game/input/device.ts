/** Whether fingers are in use. A laptop has both kinds of input, so the last that was used counts. */
import "./fingers.css";
import { forFingers } from "./wording";

/** Styles follow `:root[data-input="touch"]`. */
function use(isTouch: boolean): void {
  const { dataset } = document.documentElement;
  const input = isTouch ? "touch" : "keys";
  if (dataset.input !== input) dataset.input = input;
}

/** Begins to follow the input, unless that is already being done. */
export function watchInput(): void {
  if (document.documentElement.dataset.input) return;
  let isFinger = matchMedia("(pointer: coarse)").matches;
  const isOn = ({ target }: Event, parts: string) =>
    target instanceof Element && target.closest(parts);
  use(isFinger);
  const onPointer = (event: PointerEvent) => {
    isFinger = event.pointerType !== "mouse";
    // The layout must not change under a control that is being pressed.
    if (!isOn(event, "button, a, input, select, label")) use(isFinger);
  };
  const onKey = (event: KeyboardEvent) => {
    // A phone's own keyboard sends keys too.
    if (isOn(event, "input, textarea")) return;
    isFinger = false;
    use(false);
  };
  addEventListener("pointerdown", onPointer, { capture: true });
  addEventListener("click", () => use(isFinger), { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}

export function usesTouch(): boolean {
  watchInput();
  return document.documentElement.dataset.input === "touch";
}

/** An author's words, with gestures in place of keys where fingers are in use. */
export function worded(text: string): string {
  return usesTouch() ? forFingers(text) : text;
}
