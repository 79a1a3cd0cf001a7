/** The elements and inked shapes that the overlay is made of. */
import type { Pixel } from "../drawing/lens";

const SVG = "http://www.w3.org/2000/svg";

export function box(name: string, ...children: (Node | string)[]): HTMLDivElement {
  const element = document.createElement("div");
  element.className = `iw-${name}`;
  element.append(...children);
  return element;
}

export function key(label: string): HTMLElement {
  const element = document.createElement("kbd");
  element.textContent = label;
  return element;
}

/** It never takes the focus from a click, so that Enter and Space stay the game's. */
export function button(name: string, action: () => void, ...children: (Node | string)[]) {
  const element = document.createElement("button");
  element.type = "button";
  element.className = `iw-${name}`;
  element.append(...children);
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("click", action);
  // A browser makes no click of a finger while another is down, as on the stick.
  element.addEventListener("touchend", (event) => {
    const { clientX, clientY } = event.changedTouches[0];
    if (!event.cancelable || !element.contains(document.elementFromPoint(clientX, clientY))) return;
    event.preventDefault();
    element.click();
  });
  return element;
}

/** A path in a square from -50 to 50, stretched to the element. */
export function shape(name: string, outline: string): SVGSVGElement {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("class", `iw-shape iw-${name}`);
  svg.setAttribute("viewBox", "-50 -50 100 100");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

function polar(turns: number, radius: number): string {
  const angle = 2 * Math.PI * turns;
  return `${radius * Math.cos(angle)} ${radius * Math.sin(angle)}`;
}

/** Points to the right. */
export const ARROW = "M-44 -17 L0 -13 L-4 -42 L46 0 L-4 42 L0 13 L-44 17 Z";
/** Open at the top, where it joins a balloon. */
export const TAIL = "M-38 -50 Q-18 5 -42 50 Q22 15 38 -50";

export function burst(spikes: number): string {
  const points = Array.from({ length: 2 * spikes }, (_, i) =>
    polar(i / (2 * spikes), (i % 2 ? 35 : 46) + 4 * Math.sin(i * i)),
  );
  return `M${points.join(" L")} Z`;
}

/** Wedges that radiate from an empty middle. */
export function rays(count: number): string {
  return Array.from({ length: count }, (_, i) => {
    const [turns, half, outer] = [i / count, 0.16 / count, i % 2 ? 39 : 50];
    return `M${polar(turns, 24)} L${polar(turns - half, outer)} L${polar(turns + half, outer)} Z`;
  }).join("");
}

export function moveTo(element: HTMLElement, { x, y }: Pixel): void {
  element.style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
}
