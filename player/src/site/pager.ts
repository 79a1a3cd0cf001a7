/** Two arrows and a count, which run the way that the comic is read. */
import type { Site } from "../schema";
import { button, html } from "../ui/dom";

const RIGHTWARDS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

export class Pager {
  readonly element: HTMLElement;
  private readonly count = html("span", { class: "caption", dir: "ltr", "aria-live": "polite" });
  private readonly arrows: HTMLButtonElement[];

  /** `step` is given 1 to go on, and -1 to go back. */
  constructor(
    noun: string,
    private readonly direction: Site["direction"],
    private readonly step: (by: number) => void,
  ) {
    const arrow = (word: string, by: number, mark: string) =>
      button({ class: "action plain", "aria-label": `${word} ${noun}` }, () => step(by), mark);
    const [back, on] = [arrow("Previous", -1, "‹"), arrow("Next", 1, "›")];
    this.arrows = [back, on];
    this.element = html("nav", { class: "pager", dir: direction }, back, this.count, on);
  }

  show(count: string, canGoBack = true, canGoOn = true): void {
    this.count.textContent = count;
    this.arrows[0].ariaDisabled = `${!canGoBack}`;
    this.arrows[1].ariaDisabled = `${!canGoOn}`;
  }

  press({ key, altKey, metaKey }: KeyboardEvent): void {
    if (RIGHTWARDS[key] && !altKey && !metaKey) this.stepRightwards(RIGHTWARDS[key]);
  }

  stepRightwards(by: number): void {
    this.step(this.direction === "rtl" ? -by : by);
  }
}
