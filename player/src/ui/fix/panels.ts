/** Corrects the panels: their outlines, their number and their order. */
import type { PageReading, Panel } from "../../schema";
import { html, setChildren, svg } from "../dom";
import { handle } from "../handles";
import type { Hit, Offer } from "../marks";
import { boxBetween, corners, middleOf, type Point, pathOf, withEdgeAt } from "../outlines";
import { placeAt, within } from "../studio/framing";
import { chip, type Hands, row, type Tool, type View } from "./tool";

/** An outline with more corners follows the drawing, and is handled by its box. */
const MOST_CORNERS = 10;

export class PanelTool implements Tool {
  readonly name = "Panels";
  private readonly draftLine = svg("path", { class: "draft" });
  private readonly grips = html("div", { role: "group", "aria-label": "The panel's outline" });
  readonly layer = html("div", { class: "fix-layer" });
  private readonly title = html("span");
  private readonly merge = chip("Merge", () => this.setMerging(!this.merging));
  private readonly remove = chip("Remove", () =>
    this.hands.correct({ kind: "remove", panel: this.index }),
  );
  private readonly earlier = chip("Earlier", () => this.move(-1));
  private readonly later = chip("Later", () => this.move(1));
  private readonly ltr = chip("Left to right", () => this.turn({ direction: "ltr" }));
  private readonly rtl = chip("Right to left", () => this.turn({ direction: "rtl" }));
  private readonly columns = chip("Down the columns", () =>
    this.turn({ by_columns: !this.reading?.by_columns }),
  );
  readonly controls = html(
    "div",
    {},
    row(
      this.title,
      chip("Split", () => this.split()),
      this.merge,
      this.remove,
      this.earlier,
      this.later,
    ),
    row(
      "A panel was missed?",
      chip("Add a panel", () => this.add()),
    ),
    row("The page reads", this.ltr, this.rtl, this.columns),
  );
  private reading?: PageReading;
  /** The selected panel is the one nearest to this, whatever its number becomes. */
  private anchor?: Point;
  private index = 0;
  private draft: Point[] | null = null;
  private merging = false;

  constructor(private readonly hands: Hands) {
    this.layer.append(
      svg("svg", { viewBox: `0 0 ${hands.size.join(" ")}` }, this.draftLine),
      this.grips,
    );
  }

  show({ reading, panel }: View) {
    const { panels, direction } = reading;
    const [x, y] = this.anchor ?? middleOf(panels[panel ?? 0].box);
    const far = panels.map(({ box }) => Math.hypot(middleOf(box)[0] - x, middleOf(box)[1] - y));
    [this.reading, this.anchor, this.index] = [reading, [x, y], far.indexOf(Math.min(...far))];
    const number = this.index + 1;
    this.title.textContent = `Panel ${number}`;
    this.merge.ariaPressed = `${this.merging}`;
    this.merge.disabled = this.remove.disabled = panels.length === 1;
    this.earlier.ariaDisabled = `${number === 1}`;
    this.later.ariaDisabled = `${number === panels.length}`;
    this.ltr.ariaPressed = `${direction === "ltr"}`;
    this.rtl.ariaPressed = `${direction === "rtl"}`;
    this.columns.ariaPressed = `${reading.by_columns}`;
    this.draw();
    const hint = this.merging
      ? `Click the panel to merge with panel ${number}.`
      : "Click a panel, then drag its corners and edges.";
    return { lit: this.index, hint };
  }

  offer({ panel }: Hit): Offer {
    if (panel === this.index) return null;
    if (!this.merging) return { label: `Fix panel ${panel + 1}`, accept: () => this.select(panel) };
    const accept = () => {
      this.merging = false;
      void this.hands.correct({ kind: "merge", panels: [this.index, panel] });
    };
    return { label: `Merge with panel ${this.index + 1}`, accept };
  }

  rest(): boolean {
    const wasMerging = this.merging;
    this.merging = false;
    return wasMerging;
  }

  private get panel(): Panel | undefined {
    return this.reading?.panels[this.index];
  }

  private get outline(): Point[] {
    if (this.draft || !this.panel) return this.draft ?? [];
    return this.panel.polygon.length > MOST_CORNERS ? corners(this.panel.box) : this.panel.polygon;
  }

  private select(panel: number): void {
    this.anchor = this.reading && middleOf(this.reading.panels[panel].box);
    this.hands.refresh();
  }

  private setMerging(merging: boolean): void {
    this.merging = merging;
    this.hands.refresh();
  }

  private move(by: number): void {
    const to = this.index + by;
    if (this.reading?.panels[to]) void this.hands.correct({ kind: "move", panel: this.index, to });
  }

  private turn(change: Partial<Pick<PageReading, "direction" | "by_columns">>): void {
    if (!this.reading) return;
    const { direction, by_columns } = { ...this.reading, ...change };
    void this.hands.correct({ kind: "direction", direction, by_columns });
  }

  private split(): void {
    this.hands.ask({
      shape: "line",
      prompt: "Draw a line along the gutter that was missed.",
      from: this.anchor ?? [0, 0],
      answer: (...line) => this.hands.correct({ kind: "split", line }),
    });
  }

  private add(): void {
    this.hands.ask({
      shape: "box",
      prompt: "Draw a box round the panel that was missed.",
      from: middleOf([0, 0, ...this.hands.size]),
      answer: (start, end) => {
        const box = boxBetween(start, end);
        this.anchor = middleOf(box);
        void this.hands.correct({ kind: "add", box });
      },
    });
  }

  /** Even places are the corners, and odd ones the middles of the edges. */
  private placeOf(grip: number): Point {
    const { outline } = this;
    const [a, b] = [Math.floor, Math.ceil].map(
      (round) => outline[round(grip / 2) % outline.length],
    );
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  }

  private draw(): void {
    const count = 2 * this.outline.length;
    if (this.grips.children.length !== count) {
      setChildren(this.grips, ...Array.from({ length: count }, (_, grip) => this.grip(grip)));
    }
    this.grips.hidden = this.merging;
    this.draftLine.setAttribute("d", pathOf(this.draft ?? []));
    for (const [index, grip] of this.grips.querySelectorAll("button").entries()) {
      placeAt(grip, this.placeOf(index), this.hands.size);
    }
  }

  private grip(grip: number): HTMLElement {
    const { size } = this.hands;
    const [index, kind] = [Math.floor(grip / 2), grip % 2 ? "edge" : "corner"];
    return handle(`grip ${kind}`, `${kind} ${index + 1}`, {
      surface: this.layer,
      size: () => size,
      at: () => this.placeOf(grip),
      move: (to) => {
        const { outline } = this;
        const moved = kind === "edge" ? withEdgeAt(outline, index, to) : outline.with(index, to);
        this.draft = moved.map((corner) => within(corner, [size[0] + 1, size[1] + 1]));
        this.draw();
      },
      release: () => void this.reshape(),
    });
  }

  private async reshape(): Promise<void> {
    const { draft } = this;
    if (!draft) return;
    const [a, b, c, ...rest] = draft;
    const mean = (axis: number) => draft.reduce((sum, at) => sum + at[axis], 0) / draft.length;
    this.anchor = [mean(0), mean(1)];
    await this.hands.correct({ kind: "reshape", panel: this.index, polygon: [a, b, c, ...rest] });
    if (this.draft === draft) this.draft = null;
    this.draw();
  }
}
