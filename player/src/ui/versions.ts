/** Tabs on the sheet's edge: the page as it was drawn, each ending found, and blanks for the rest. */
import type { Collection } from "./collection";
import { button, html, setChildren, whenChanged } from "./dom";

export class Versions {
  readonly element = html("nav", { class: "versions", "aria-label": "Versions of the page" });

  /** `choose` is given an ending's index, or null for the original. */
  constructor(private readonly choose: (ending: number | null) => void) {}

  /** Until there is an ending, the tabs' place holds `hint`. */
  show(collection: Collection | null, shown: number | null, hint: string): void {
    this.draw(collection?.found.length ? collection : null, hint);
    for (const [index, tab] of this.element.querySelectorAll("button").entries()) {
      const isShown = index
        ? collection?.found[index - 1].takes.includes(shown ?? -1)
        : shown === null;
      tab.ariaPressed = `${isShown}`;
    }
  }

  private readonly draw = whenChanged((collection: Collection | null, hint: string) => {
    if (!collection) return setChildren(this.element, html("p", { role: "status" }, hint));
    const { found, missing } = collection;
    const tabs = found.map(({ title, takes }, index) => {
      const name = found.length > 1 ? `Ending ${index + 1}` : "Your ending";
      const label = { "aria-label": title ? `${name}: ${title}` : name };
      return button(label, () => this.choose(takes[takes.length - 1]), title || name);
    });
    const blank = { class: "blank", role: "img", "aria-label": "An ending that is still to find" };
    const blanks = Array.from({ length: missing }, () => html("span", blank, "?"));
    const original = button({}, () => this.choose(null), "Original");
    setChildren(this.element, original, ...tabs, ...blanks);
  });
}
