import { html } from "./dom";

let supported: boolean | undefined;

export function hasWebGl2(): boolean {
  if (supported === undefined) {
    const context = html("canvas").getContext("webgl2");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    supported = context !== null;
  }
  return supported;
}

/** Null in a browser that can show worlds. */
export function webGl2Warning(impossible = "step into a panel"): HTMLElement | null {
  if (hasWebGl2()) return null;
  return html(
    "p",
    { class: "caption warning", role: "alert" },
    `This browser has no WebGL2, so it cannot ${impossible}. ` +
      "Turn on graphics acceleration in its settings, or use another browser.",
  );
}
