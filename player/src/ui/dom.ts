/** Builds elements. Strings always become text, never markup. */

export type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  setChildren(element, ...children);
  return element;
}

export function setChildren(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Where the keyboard was on a labelled control, it stays on the one that takes its place. */
export function replaceKeepingFocus(parent: Element, child: Element): void {
  const { activeElement } = document;
  const label = parent.contains(activeElement) && activeElement?.ariaLabel;
  parent.replaceChildren(child);
  [...child.querySelectorAll("button")].find(({ ariaLabel }) => ariaLabel === label)?.focus();
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes: Attributes, action: () => void, ...children: Child[]) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** A picture that is only decoration. */
export function art(src: string, className: string): HTMLImageElement {
  return html("img", { src, alt: "", class: className, draggable: "false" });
}

export async function loadImage(src: string): Promise<HTMLImageElement> {
  const image = html("img", { src, draggable: "false" });
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () =>
      reject(new Error("A picture did not load. Reload this page, or make the book again."));
  });
  return image;
}

export function pen2d(width: number, height: number): CanvasRenderingContext2D {
  const pen = html("canvas", { width, height }).getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas. Try another browser.");
  return pen;
}

/** Redraws only when its inputs change, so that polling restarts no animation and keeps focus. */
export function whenChanged<Inputs extends unknown[]>(draw: (...inputs: Inputs) => void) {
  let last: string | undefined;
  return (...inputs: Inputs): void => {
    const key = JSON.stringify(inputs);
    if (key === last) return;
    last = key;
    draw(...inputs);
  };
}
