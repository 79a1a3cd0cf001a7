/** What was found on the page, drawn over it. Each mark is also the way to overrule a guess. */
import "./styles/marks.css";
import type { Balloon, Character, PageReading, Panel } from "../schema";
import { button, html, setChildren, svg, whenChanged } from "./dom";
import { corners, middleOf, type Point, pathOf } from "./outlines";
import { pointIn } from "./studio/framing";

/** However many panels there are, all have lit up within this long. */
const LIGHTING_SECONDS = 2.4;
const SCENE_COLOURS = ["#a9dcec", "#b5e8bd", "#f9c0d4", "#ffcf9e", "#d5c4f5", "#e4e4dc"];

/** What lies under a click. A panel's number is at no point. */
export interface Hit {
  panel: number;
  character?: number;
  at?: Point;
}

/** What a click would do. */
export type Offer = { label: string; accept(): void } | null;

const sceneName = (scene: number) => `scene ${String.fromCharCode(65 + (scene % 26))}`;

export class Marks {
  private readonly veil = svg("path", { class: "veil" });
  private readonly panels = svg("g");
  private readonly balloons = svg("g");
  private readonly figures = svg("g");
  private readonly drawing = svg("svg", { "aria-hidden": "true" });
  private readonly numbers = html("div", { role: "group", "aria-label": "Panel to play in" });
  private readonly hint = html("span", { class: "caption hint", "aria-hidden": "true" });
  readonly element = html("div", { class: "marks" }, this.drawing, this.numbers, this.hint);
  private scenes: (number | null)[] = [];

  constructor(
    private readonly size: Point,
    private readonly offerFor: (hit: Hit) => Offer,
  ) {
    this.drawing.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.drawing.append(this.veil, this.panels, this.balloons, this.figures);
    this.drawing.addEventListener("click", (event) => this.offerAt(event)?.accept());
    this.drawing.addEventListener("pointermove", (event) => this.showHint(event));
    this.drawing.addEventListener("pointerleave", () => {
      this.hint.replaceChildren();
      this.showScene(null);
    });
  }

  /** `ways` are the panels that already have a world. */
  show(reading: PageReading, chosen: number | null, ways: number[]): void {
    const scenes = reading.panels.map(({ scene }) => scene);
    this.scenes = new Set(scenes).size > 1 ? scenes : [];
    this.drawPanels(reading.panels.map(({ box, polygon }) => ({ box, polygon })));
    this.drawBalloons(reading.balloons);
    this.drawFigures(reading.characters.map(({ appearances }) => appearances));
    for (const [index, mark] of [...this.panels.children].entries()) {
      mark.classList.toggle("is-chosen", index === chosen);
      const isSuggested = index === reading.best_panel && reading.panels.length > 1;
      this.tag(index, index === chosen, isSuggested, ways.includes(index));
    }
    for (const [index, marks] of [...this.figures.children].entries()) {
      marks.classList.toggle("is-hero", index === reading.hero);
    }
    const lit = reading.panels[chosen ?? -1];
    const edges = lit ? [corners([0, 0, ...this.size]), lit.polygon] : [];
    this.veil.setAttribute("d", edges.map(pathOf).join(""));
  }

  private tag(index: number, isChosen: boolean, isSuggested: boolean, isWayIn: boolean): void {
    const [number, scene] = [this.numbers.children[index] as HTMLElement, this.scenes[index]];
    const tags = [isWayIn && "Way in", isSuggested && "Suggested"];
    number.ariaPressed = `${isChosen}`;
    number.dataset.tag = `${isSuggested ? "★ " : ""}${tags.find(Boolean) || ""}`;
    number.title = [...tags, scene != null && `In ${sceneName(scene)}`].filter(Boolean).join(" · ");
    const colour = scene == null ? "" : SCENE_COLOURS[scene % SCENE_COLOURS.length];
    for (const mark of [number, this.panels.children[index] as SVGElement]) {
      mark.style.setProperty("--scene", colour);
    }
  }

  private showScene(panel: number | null): void {
    const scene = this.scenes[panel ?? -1];
    for (const [index, mark] of [...this.panels.children].entries()) {
      mark.classList.toggle("is-kin", scene != null && this.scenes[index] === scene);
    }
  }

  private readonly drawPanels = whenChanged((panels: Pick<Panel, "box" | "polygon">[]) => {
    const beat = Math.min(0.35, LIGHTING_SECONDS / panels.length);
    const delay = (index: number) => `--delay: ${index * beat}s`;
    const share = ([x, y]: Point) => `${(100 * x) / this.size[0]}% ${(100 * y) / this.size[1]}%`;
    const marks = panels.map(({ polygon }, index) =>
      svg("path", {
        class: "panel-mark",
        d: pathOf(polygon),
        "data-panel": index,
        style: delay(index),
      }),
    );
    const numbers = panels.map(({ box, polygon }, panel) => {
      // At the foot and on the right, where a caption is least likely to be.
      const corner = polygon.reduce((a, b) => (a[0] + a[1] >= b[0] + b[1] ? a : b));
      const [[left, top], [x, y]] = [corner, middleOf(box)].map((at) => share(at).split(" "));
      const style = `--left: ${left}; --top: ${top}; --x: ${x}; --y: ${y}; ${delay(panel)}`;
      const label = { class: "number", "aria-label": `Panel ${panel + 1}`, style };
      const number = button(label, () => this.offerFor({ panel })?.accept(), `${panel + 1}`);
      number.addEventListener("focus", () => this.showScene(panel));
      number.addEventListener("blur", () => this.showScene(null));
      return number;
    });
    setChildren(this.panels, ...marks);
    setChildren(this.numbers, ...numbers);
  });

  private readonly drawBalloons = whenChanged((balloons: Balloon[]) => {
    const marks = balloons.map(({ outline }) =>
      svg("path", { class: "balloon-mark", d: pathOf(outline) }),
    );
    setChildren(this.balloons, ...marks);
  });

  private readonly drawFigures = whenChanged((characters: Character["appearances"][]) => {
    const groups = characters.map((appearances, character) =>
      svg(
        "g",
        { class: "character-mark", style: `--delay: ${Math.min(1.5, 0.25 * character)}s` },
        ...appearances.map(({ outline, panel }) =>
          svg("path", { d: pathOf(outline), "data-character": character, "data-panel": panel }),
        ),
      ),
    );
    setChildren(this.figures, ...groups);
  });

  private offerAt(event: MouseEvent): Offer {
    const { character, panel } = (event.target as SVGElement).dataset;
    this.showScene(panel ? Number(panel) : null);
    if (!panel) return null;
    const at = pointIn(this.element, this.size, event);
    return this.offerFor({
      panel: Number(panel),
      character: character ? +character : undefined,
      at,
    });
  }

  private showHint(event: PointerEvent): void {
    const { left, top } = this.element.getBoundingClientRect();
    this.hint.textContent = this.offerAt(event)?.label ?? "";
    this.hint.style.translate = `${event.clientX - left}px ${event.clientY - top}px`;
  }
}
