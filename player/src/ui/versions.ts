/** Tabs on the sheet's edge: the page as it was drawn, and each ending played since. */
import { button, html, setChildren, whenChanged } from "./dom";

export class Versions {
  readonly element = html("nav", { class: "versions", "aria-label": "Versions of the page" });

  /** `choose` is given an ending's index, or null for the original. */
  constructor(private readonly choose: (ending: number | null) => void) {}

  show(endings: number, shown: number | null): void {
    this.draw(endings);
    for (const [index, tab] of [...this.element.children].entries()) {
      tab.ariaPressed = `${index - 1 === (shown ?? -1)}`;
    }
  }

  private readonly draw = whenChanged((endings: number) => {
    const tabs = Array.from({ length: endings }, (_, index) =>
      button({}, () => this.choose(index), endings > 1 ? `Ending ${index + 1}` : "Your ending"),
    );
    const original = endings > 0 && button({}, () => this.choose(null), "Original");
    setChildren(this.element, original, ...tabs);
  });
}
