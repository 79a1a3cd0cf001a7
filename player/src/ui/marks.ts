/** What was found on the page, drawn over it. Each mark is also the way to overrule a guess. */
import "./styles/marks.css";
import type { Balloon, Character, PageReading, Panel } from "../schema";
import { button, html, setChildren, svg, whenChanged } from "./dom";
import { corners, type Point, pathOf } from "./outlines";

/** However many panels there are, all have lit up within this long. */
const LIGHTING_SECONDS = 2.4;

export interface Corrections {
  choosePanel(panel: number): void;
  chooseHero(at: Point): void;
}

export class Marks {
  private readonly veil = svg("path", { class: "veil" });
  private readonly panels = svg("g");
  private readonly balloons = svg("g");
  private readonly figures = svg("g");
  private readonly drawing = svg("svg", { "aria-hidden": "true" });
  private readonly numbers = html("div", { role: "group", "aria-label": "Panel to play in" });
  private readonly hint = html("span", { class: "caption hint", "aria-hidden": "true" });
  readonly element = html("div", { class: "marks" }, this.drawing, this.numbers, this.hint);
  private hero: number | null = null;
  private chosen: number | null = null;
  private picking = false;

  constructor(
    private readonly size: Point,
    private readonly corrections: Corrections,
  ) {
    this.drawing.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.drawing.append(this.veil, this.panels, this.balloons, this.figures);
    this.drawing.addEventListener("click", (event) => this.offerAt(event)?.accept());
    this.drawing.addEventListener("pointermove", (event) => this.showHint(event));
    this.drawing.addEventListener("pointerleave", () => this.hint.replaceChildren());
  }

  /** While `picking`, a click anywhere names the hero. */
  show(reading: PageReading, chosen: number | null, picking: boolean): void {
    [this.hero, this.chosen, this.picking] = [reading.hero, chosen, picking];
    this.element.classList.toggle("is-picking", picking);
    this.drawPanels(reading.panels);
    this.drawBalloons(reading.balloons);
    this.drawFigures(reading.characters);
    for (const [index, mark] of [...this.panels.children].entries()) {
      mark.classList.toggle("is-chosen", index === chosen);
      this.numbers.children[index].setAttribute("aria-pressed", `${index === chosen}`);
    }
    for (const [index, marks] of [...this.figures.children].entries()) {
      marks.classList.toggle("is-hero", index === reading.hero);
    }
    const lit = chosen === null || picking ? [] : [reading.panels[chosen].polygon];
    const page = lit.length ? [corners([0, 0, ...this.size])] : [];
    this.veil.setAttribute("d", [...page, ...lit].map(pathOf).join(""));
  }

  private readonly drawPanels = whenChanged((panels: Panel[]) => {
    const beat = Math.min(0.35, LIGHTING_SECONDS / panels.length);
    const delay = (index: number) => `--delay: ${index * beat}s`;
    const marks = panels.map(({ polygon }, index) =>
      svg("path", {
        class: "panel-mark",
        d: pathOf(polygon),
        "data-panel": index,
        style: delay(index),
      }),
    );
    const numbers = panels.map(({ polygon }, index) => {
      const [x, y] = polygon.reduce((a, b) => (a[0] + a[1] <= b[0] + b[1] ? a : b));
      const place = `left: ${(100 * x) / this.size[0]}%; top: ${(100 * y) / this.size[1]}%`;
      return button(
        { class: "number", "aria-label": `Panel ${index + 1}`, style: `${place}; ${delay(index)}` },
        () => this.corrections.choosePanel(index),
        `${index + 1}`,
      );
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

  private readonly drawFigures = whenChanged((characters: Character[]) => {
    const groups = characters.map(({ appearances }, character) =>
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

  /** What a click here would do. */
  private offerAt(event: MouseEvent): { label: string; accept(): void } | null {
    const { character, panel } = (event.target as SVGElement).dataset;
    if (this.picking || (character && Number(character) !== this.hero)) {
      const accept = () => this.corrections.chooseHero(this.pixelAt(event));
      return { label: "Make this one the hero", accept };
    }
    if (!panel) return null;
    const index = Number(panel);
    const label = index === this.chosen ? "This is the way in" : `Play in panel ${index + 1}`;
    return { label, accept: () => this.corrections.choosePanel(index) };
  }

  private showHint(event: PointerEvent): void {
    const { left, top } = this.element.getBoundingClientRect();
    this.hint.textContent = this.offerAt(event)?.label ?? "";
    this.hint.style.translate = `${event.clientX - left}px ${event.clientY - top}px`;
  }

  private pixelAt({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = this.drawing.getBoundingClientRect();
    const along = (share: number, side: number) =>
      Math.max(0, Math.min(side - 1, Math.floor(share * side)));
    return [
      along((clientX - left) / width, this.size[0]),
      along((clientY - top) / height, this.size[1]),
    ];
  }
}
