/** The sheet of paper on the desk. It shows one face at a time, and can be turned over. */
import { prefersStillness } from "../game/easing";
import { html, setChildren } from "./dom";
import type { Box, Point } from "./outlines";

const HALF_TURN_MILLISECONDS = 190;

export interface Face {
  /** In the page's pixels. */
  size: Point;
  layers: Element[];
}

export class Sheet {
  readonly element = html("div", { class: "sheet" });
  private face?: Face;
  private view: Box | null = null;

  show(face: Face): void {
    this.face = face;
    this.lay();
  }

  async turnTo(face: Face): Promise<void> {
    if (face === this.face) return;
    this.face = face;
    await this.turn(0, 90, "ease-in");
    this.lay();
    await this.turn(-90, 0, "ease-out");
  }

  /** Fills the sheet with a part of the page, or with null shows all of it again. */
  closeIn(view: Box | null): void {
    this.view = view;
    this.frame();
  }

  /** Where a box of the page is in the window. */
  rectOf([x, y, width, height]: Box): DOMRect {
    const sheet = this.element.getBoundingClientRect();
    const zoom = sheet.width / (this.face?.size[0] ?? sheet.width);
    return new DOMRect(sheet.x + x * zoom, sheet.y + y * zoom, width * zoom, height * zoom);
  }

  /** Scrolls a page that is taller than the window until a box of it is in view. */
  bringIntoView(box: Box): void {
    const { top, bottom } = this.rectOf(box);
    if (top >= 0 && bottom <= innerHeight) return;
    scrollBy(0, (top + bottom - innerHeight) / 2);
  }

  private lay(): void {
    this.frame();
    setChildren(this.element, ...(this.face?.layers ?? []));
  }

  private frame(): void {
    if (!this.face) return;
    const [width, height] = this.face.size;
    const [x, y, across, down] = this.view ?? [0, 0, width, height];
    const inset = [-y / down, 1 - (width - x) / across, 1 - (height - y) / down, -x / across];
    const { style, classList } = this.element;
    style.setProperty("--aspect", `${across / down}`);
    style.setProperty("--inset", inset.map((share) => `${100 * share}%`).join(" "));
    style.setProperty("--across", `${(100 * width) / across}%`);
    style.setProperty("--down", `${(100 * height) / down}%`);
    classList.toggle("is-close", this.view !== null);
  }

  private async turn(from: number, to: number, easing: string): Promise<void> {
    if (prefersStillness()) return;
    const transform = [from, to].map((degrees) => `perspective(2200px) rotateY(${degrees}deg)`);
    await this.element.animate({ transform }, { duration: HALF_TURN_MILLISECONDS, easing })
      .finished;
  }
}
