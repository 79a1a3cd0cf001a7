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
    if (!this.face) return;
    const { size, layers } = this.face;
    this.element.style.setProperty("--aspect", `${size[0] / size[1]}`);
    setChildren(this.element, ...layers);
  }

  private async turn(from: number, to: number, easing: string): Promise<void> {
    if (prefersStillness()) return;
    const transform = [from, to].map((degrees) => `perspective(2200px) rotateY(${degrees}deg)`);
    await this.element.animate({ transform }, { duration: HALF_TURN_MILLISECONDS, easing })
      .finished;
  }
}
