/** Corrects how the way in becomes a world: its kind, its horizon and ground, and missed things. */
import type { Hints, Panel, Place } from "../../schema";
import { button, html, setChildren, whenChanged } from "../dom";
import { handle } from "../handles";
import type { Hit, Offer } from "../marks";
import { type Box, boxBetween, middleOf } from "../outlines";
import { placeIn, within } from "../studio/framing";
import { chip, type Hands, row, type Tool, type View } from "./tool";

const KINDS = { outdoors: "Outdoors", indoors: "Indoors", close_up: "No setting" } as const;
const LINES = { horizon_y: "Horizon", ground_y: "Ground ends" } as const;
type Line = keyof typeof LINES;
/** Of the way from the horizon to the panel's foot: where the ground's line waits to be dragged. */
const GROUND_WAITS = 0.3;
/** Of the panel's size, shown round it: across, and up and down, where its horizon may lie. */
const MARGINS = [0.08, 0.16];
const RIM = 0.02;
const NO_HINTS = { kind: null, horizon_y: null, ground_y: null, things: [] };

export class SceneTool implements Tool {
  readonly name = "Scene";
  readonly layer = html("div", { class: "fix-layer" });
  private readonly boxes = html("div");
  private readonly lines = (Object.keys(LINES) as Line[]).map((line) => this.line(line));
  private readonly kinds = (Object.keys(KINDS) as Place["kind"][]).map((kind) => ({
    kind,
    chip: chip(KINDS[kind], () => this.change({ kind })),
  }));
  private readonly title = html("span");
  private readonly reset = chip("Guess it all again", () => this.change(NO_HINTS));
  readonly controls = html(
    "div",
    {},
    row(this.title, ...this.kinds.map(({ chip }) => chip)),
    row(
      "Something lies flat that should stand?",
      chip("Box a thing", () => this.box()),
      this.reset,
    ),
  );
  private index = 0;
  private panel?: Panel;
  /** The last world that was built of this panel. */
  private place: Place | null = null;
  private readonly dragged = new Map<Line, number>();

  constructor(private readonly hands: Hands) {
    this.layer.append(this.boxes, ...this.lines.map(({ element }) => element));
  }

  show({ reading, panel, place }: View) {
    this.index = panel ?? reading.best_panel ?? 0;
    const { box, hints } = reading.panels[this.index];
    this.place = place ?? (`${box}` === `${this.panel?.box}` ? this.place : null);
    this.panel = reading.panels[this.index];
    this.title.textContent = `Panel ${this.index + 1} is`;
    for (const { kind, chip } of this.kinds) {
      chip.ariaPressed = `${kind === (hints.kind ?? this.place?.kind)}`;
    }
    const isGuessed = (hints.kind ?? hints.horizon_y ?? hints.ground_y ?? hints.things[0]) == null;
    this.reset.ariaDisabled = `${isGuessed}`;
    this.drawBoxes(hints.things);
    this.drawLines();
    const hint = "Drag the horizon to eye level, and the lower line to where the ground ends.";
    return { lit: this.index, hint, view: this.view };
  }

  offer({ panel }: Hit): Offer {
    if (panel === this.index) return null;
    return { label: `Build panel ${panel + 1}`, accept: () => this.hands.choosePanel(panel) };
  }

  rest(): boolean {
    return false;
  }

  private get view(): Box {
    const [x, y, width, height] = this.panel?.box ?? [0, 0, ...this.hands.size];
    const [across, down] = [MARGINS[0] * width, MARGINS[1] * height];
    const { size } = this.hands;
    return boxBetween(
      within([x - across, y - down], size),
      within([x + width + across, y + height + down], size),
    );
  }

  private async change(change: Partial<Hints>): Promise<void> {
    if (!this.panel) return;
    const hints = { ...this.panel.hints, ...change };
    await this.hands.correct({ kind: "hints", panel: this.index, hints });
  }

  private box(): void {
    this.hands.ask({
      shape: "box",
      prompt: "Draw a box round the thing, down to where it meets the ground.",
      from: middleOf(this.panel?.box ?? [0, 0, 0, 0]),
      answer: (start, end) =>
        this.change({ things: [...(this.panel?.hints.things ?? []), boxBetween(start, end)] }),
    });
  }

  /** A horizon may lie above or below its panel, and then waits at the edge of the view. */
  private heightOf(line: Line): number {
    if (!this.panel) return 0;
    const [, top, , height] = this.panel.box;
    const given = this.dragged.get(line) ?? this.panel.hints[line];
    if (line === "horizon_y") {
      const y = given ?? top + (this.place?.camera.principal[1] ?? height / 2);
      const [, first, , span] = this.view;
      return Math.min(Math.max(y, first + RIM * span), first + (1 - RIM) * span);
    }
    const horizon = Math.min(Math.max(this.heightOf("horizon_y"), top), top + height);
    return given ?? horizon + GROUND_WAITS * (top + height - horizon);
  }

  private line(line: Line): { line: Line; element: HTMLElement } {
    const element = handle(`rule ${line}`, LINES[line], {
      surface: this.layer,
      size: () => this.hands.size,
      at: () => [0, this.heightOf(line)],
      move: ([, y]) => {
        const [, top, , height] = this.panel?.box ?? [0, 0, 0, 0];
        this.dragged.set(line, line === "ground_y" ? Math.min(Math.max(y, top), top + height) : y);
        this.drawLines();
      },
      release: async () => {
        const y = this.dragged.get(line);
        await this.change({ [line]: y });
        if (this.dragged.get(line) === y) this.dragged.delete(line);
        this.drawLines();
      },
    });
    return { line, element };
  }

  private drawLines(): void {
    if (!this.panel) return;
    const { box, hints } = this.panel;
    for (const { line, element } of this.lines) {
      placeIn(element, [box[0], this.heightOf(line), box[2], 0], this.hands.size);
      element.classList.toggle("is-set", hints[line] !== null || this.dragged.has(line));
    }
  }

  private readonly drawBoxes = whenChanged((things: Box[]) => {
    const boxes = things.map((thing, index) => {
      const remove = () => this.change({ things: things.toSpliced(index, 1) });
      const label = { class: "round", "aria-label": `Remove box ${index + 1}` };
      const box = html("div", { class: "boxed" }, button(label, remove, "×"));
      placeIn(box, thing, this.hands.size);
      return box;
    });
    setChildren(this.boxes, ...boxes);
  });
}
