/** Corrects who is on the page, and which of them is the hero. */
import { html, setChildren, whenChanged } from "../dom";
import type { Hit, Offer } from "../marks";
import { middleOf, type Point } from "../outlines";
import { placeAt } from "../studio/framing";
import { chip, type Hands, row, type Tool, type View } from "./tool";

const HINT = "Click a figure that was missed, or an outline that is no character.";

export class CastTool implements Tool {
  readonly name = "Cast";
  readonly layer = html("div", { class: "fix-layer" });
  private readonly count = html("span");
  readonly controls = html(
    "div",
    {},
    row(
      this.count,
      this.pointing("Add one", "Click the figure that was missed.", (at) => this.click("in", at)),
      this.pointing("Take one out", "Click inside its outline.", (at) => this.click("out", at)),
    ),
    row(
      "The hero is outlined in red",
      this.pointing("Choose the hero", "Click the hero.", (at) => this.hands.chooseHero(at)),
    ),
  );
  private from: Point = [0, 0];

  constructor(private readonly hands: Hands) {}

  show({ reading: { characters, panels }, panel, clicks }: View) {
    this.from = middleOf(panels[panel ?? 0].box);
    this.count.textContent = `${characters.length} character${characters.length === 1 ? "" : "s"}`;
    this.drawClicks(clicks);
    return { lit: null, hint: HINT };
  }

  offer({ character, at }: Hit): Offer {
    if (!at) return null;
    if (character === undefined) {
      return { label: "This is a character", accept: () => this.click("in", at) };
    }
    return { label: "This is no character", accept: () => this.click("out", at) };
  }

  rest(): boolean {
    return false;
  }

  private click(way: "in" | "out", at: Point): void {
    void this.hands.correct({ kind: `figure_${way}`, at });
  }

  private pointing(label: string, prompt: string, answer: (at: Point) => void): HTMLElement {
    return chip(label, () => this.hands.ask({ shape: "point", prompt, from: this.from, answer }));
  }

  private readonly drawClicks = whenChanged((clicks: View["clicks"]) => {
    const pins = clicks.map(({ kind, at }) => {
      const pin = html("span", { class: "pin" }, kind === "figure_in" ? "+" : "−");
      placeAt(pin, at, this.hands.size);
      return pin;
    });
    setChildren(this.layer, ...pins);
  });
}
