/** The picture on the desk, with the cut-out and the skeleton over it. */
import type { Likeness, PlacedJoint, Pointing, Take } from "../../schema";
import { Aim } from "../aim";
import { art, button, html, setChildren, whenChanged } from "../dom";
import { heroFileUrl } from "../hero-api";
import { type Box, middleOf, type Point } from "../outlines";
import { Bones } from "./bones";
import { closeUp, placeAt, placeIn, pointIn } from "./framing";
import type { Tool } from "./toolbar";

export interface BoardActions {
  pin(joint: string, at: Point): void;
  point(kind: Pointing["kind"], at: Point): void;
}

export class Board {
  private readonly photo = html("img", { class: "photo", alt: "Your picture", draggable: "false" });
  private readonly cut = art("", "sticker");
  private readonly rivals = html("div", { class: "rivals" });
  private readonly clicks = html("div", { class: "clicks" });
  private readonly bones: Bones;
  private readonly aim = new Aim(() => {});
  private readonly keys = button(
    { class: "chip by-keys" },
    () => this.ask(),
    "Point with the keys",
  );
  private readonly print = html("div", { class: "print" });
  readonly element = html("div", { class: "sheet board" }, this.print, this.keys);
  private middle: Point = [0, 0];
  private size: Point = [1, 1];
  private tool: Tool = "joints";

  constructor(
    private readonly id: string,
    private readonly actions: BoardActions,
  ) {
    this.bones = new Bones(actions.pin);
    const veil = html("div", { class: "veil" });
    this.print.append(this.photo, veil, this.cut, this.bones.element, this.rivals, this.clicks);
    this.print.append(this.aim.element);
    this.print.addEventListener("click", (event) => {
      if (!(event.target as Element).closest("button")) {
        this.point(pointIn(this.print, this.size, event));
      }
    });
  }

  show(likeness: Likeness, tool: Tool, joints: PlacedJoint[], pins: Take["pins"]): void {
    const { size, cut, problem } = likeness;
    [this.size, this.tool] = [size, tool];
    this.element.dataset.tool = tool;
    this.keys.hidden = tool === "joints";
    if (tool === "joints") this.aim.giveUp();
    this.middle = middleOf(cut?.box ?? [0, 0, ...size]);
    this.element.classList.toggle("is-searching", !cut && !problem);
    this.lay(likeness, cut && tool !== "choose" ? closeUp(cut.box, size) : [0, 0, ...size]);
    this.bones.show(size, joints, pins, tool === "joints");
  }

  /** Every correction has been answered. */
  settle(): void {
    setChildren(this.clicks);
    this.bones.settle();
  }

  private ask(): void {
    const { size, middle: from } = this;
    const answer = (at: Point) => this.point(at);
    this.aim.ask({ shape: "point", prompt: "Point at the picture.", size, from, answer });
  }

  private point(at: Point): void {
    if (this.tool === "joints") return;
    const mark = html("span", { class: `click ${this.tool}` });
    placeAt(mark, at, this.size);
    this.clicks.append(mark);
    this.actions.point(this.tool, at);
  }

  private readonly lay = whenChanged(({ file, size, cut, rivals }: Likeness, view: Box) => {
    const [x, y, width, height] = view;
    this.element.style.setProperty("--aspect", `${width / height}`);
    placeIn(this.print, [-x, -y, ...size], [width, height]);
    this.photo.src = heroFileUrl(this.id, file);
    this.cut.hidden = !cut;
    if (cut) {
      this.cut.src = heroFileUrl(this.id, cut.file);
      placeIn(this.cut, cut.box, size);
    }
    const marks = rivals.map((at, index) => {
      const label = { class: "round", "aria-label": `Choose figure ${index + 1}` };
      const mark = button(label, () => this.point(at), `${index + 1}`);
      placeAt(mark, at, size);
      return mark;
    });
    setChildren(this.rivals, ...marks);
  });
}
