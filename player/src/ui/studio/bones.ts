/** The skeleton over the picture. Its joints are dragged, or moved with the arrow keys. */
import type { PlacedJoint, Take } from "../../schema";
import { html, setChildren, svg } from "../dom";
import { handle } from "../handles";
import type { Point } from "../outlines";
import { placeAt, within } from "./framing";

/** These follow their neighbours, and handles for them would only crowd the picture. */
const MINOR = /spine|neck_2|scapula|toes|tail_[2345]|ear$|jaw|chin|thumb|index|middle|ring|little/i;
/** A VRM bone is named for the limb that it carries, and people know the joint. */
const PLAIN_NAMES: Record<string, string> = {
  UpperArm: " shoulder",
  LowerArm: " elbow",
  Hand: " wrist",
  UpperLeg: " hip",
  LowerLeg: " knee",
  Foot: " ankle",
  tail_1: "root of the tail",
  tail_6: "end of the tail",
  _: " ",
};

const sideOf = (name: string) => /^(left|right)/.exec(name)?.[0] ?? "middle";

function labelOf(name: string): string {
  return Object.entries(PLAIN_NAMES).reduce((text, [a, b]) => text.replaceAll(a, b), name);
}

export class Bones {
  private readonly lines = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
  readonly element = html("div", { class: "bones" }, this.lines);
  private readonly handles = new Map<string, HTMLElement>();
  /** Where joints have been moved to, until the server's answer says so too. */
  private readonly moved = new Map<string, Point>();
  private readonly held = new Set<string>();
  private size: Point = [1, 1];
  private joints: PlacedJoint[] = [];
  private pins: Take["pins"] = {};

  constructor(private readonly pin: (joint: string, at: Point) => void) {}

  show(size: Point, joints: PlacedJoint[], pins: Take["pins"], isActive: boolean): void {
    [this.size, this.joints, this.pins] = [size, joints, pins];
    this.element.inert = !isActive;
    const names = joints.map(({ name }) => name).filter((name) => !MINOR.test(name));
    if (`${names}` !== `${[...this.handles.keys()]}`) {
      this.handles.clear();
      for (const name of names) this.handles.set(name, this.handle(name));
      setChildren(this.element, this.lines, ...this.handles.values());
    }
    this.draw();
  }

  settle(): void {
    for (const name of this.moved.keys()) if (!this.held.has(name)) this.moved.delete(name);
    this.draw();
  }

  private placeOf({ name, at }: PlacedJoint): Point {
    return this.moved.get(name) ?? this.pins[name] ?? at;
  }

  private draw(): void {
    const { joints, size } = this;
    this.lines.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    const paths = ["right", "left", "middle"].flatMap((side) => {
      const bones = joints.filter(({ name, parent }) => parent >= 0 && sideOf(name) === side);
      const d = bones.map((end) => `M${this.placeOf(joints[end.parent])}L${this.placeOf(end)}`);
      return ["edge", side].map((kind) => svg("path", { class: kind, d: d.join("") }));
    });
    setChildren(this.lines, ...paths);
    for (const joint of joints) {
      const handle = this.handles.get(joint.name);
      // A joint that the picture crops off waits at its edge.
      if (handle) placeAt(handle, within(this.placeOf(joint), size), size);
      handle?.classList.toggle("is-pinned", joint.name in this.pins);
    }
  }

  private handle(name: string): HTMLElement {
    return handle(`joint ${sideOf(name)}`, labelOf(name), {
      surface: this.element,
      size: () => this.size,
      at: () => {
        const joint = this.joints.find((joint) => joint.name === name);
        return joint ? this.placeOf(joint) : [0, 0];
      },
      move: (to) => {
        this.held.add(name);
        this.moved.set(name, to);
        this.draw();
      },
      release: () => {
        const to = this.moved.get(name);
        if (this.held.delete(name) && to) this.pin(name, to);
      },
    });
  }
}
