/** Tabs on the sheet's edge: the page as it was drawn, and each ending played since. */
import { button, html, setChildren, whenChanged } from "./dom";

export class Versions {
  readonly element = html("nav", { class: "versions", "aria-label": "Versions of the page" });

  /** `choose` is given an ending's index, or null for the original. */
  constructor(private readonly choose: (ending: number | null) => void) {}

  /** Until there is an ending, the tabs' place holds `hint`. */
  show(endings: number, shown: number | null, hint: string): void {
    this.draw(endings, hint);
    for (const [index, tab] of this.element.querySelectorAll("button").entries()) {
      tab.ariaPressed = `${index - 1 === (shown ?? -1)}`;
    }
  }

  private readonly draw = whenChanged((endings: number, hint: string) => {
    const tabs = Array.from({ length: endings }, (_, index) =>
      button({}, () => this.choose(index), endings > 1 ? `Ending ${index + 1}` : "Your ending"),
    );
    const original = button({}, () => this.choose(null), "Original");
    setChildren(this.element, endings ? original : html("p", {}, hint), ...tabs);
  });
}
