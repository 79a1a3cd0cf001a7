/** What a click on the picture does, with a line that says so. */
import type { Likeness } from "../../schema";
import { button, html, svg } from "../dom";

export type Tool = "joints" | "add" | "remove" | "choose";

/** Each tool's name, its icon in a square of 24, and its hint. */
const TOOLS: Record<Tool, [string, string, string]> = {
  joints: [
    "Joints",
    "M8 16l8-8M6 15a3 3 0 1 0 .1 0zM18 3a3 3 0 1 0 .1 0z",
    "Drag any joint that is out of place. Left is blue, right is red.",
  ],
  add: ["Add", "M12 4v16M4 12h16", "Click a part that was left out, such as a tail or an ear."],
  remove: ["Take away", "M4 12h16", "Click what does not belong, such as a lead or a shadow."],
  choose: [
    "Someone else",
    "M12 6a6 6 0 1 0 .1 0zM12 2v6M12 16v6M2 12h6M16 12h6",
    "Click whoever should be the hero.",
  ],
};
const UNDO_ICON = "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4";
const LOOKING = "Looking for your hero…";
const NOBODY = "Nobody was found here. Click the figure, if there is one.";
const CROWD = " Not the one you meant? Press “Someone else”.";

function icon(d: string): SVGElement {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));
}

export class Toolbar {
  tool: Tool = "joints";
  private readonly buttons = new Map<Tool, HTMLButtonElement>();
  private readonly undo: HTMLButtonElement;
  private readonly hint = html("p", { "aria-live": "polite" });
  private readonly leaving = new AbortController();
  readonly element = html("div", { class: "versions toolbar" });

  constructor(changed: () => void, undo: () => void) {
    for (const tool of Object.keys(TOOLS) as Tool[]) {
      const [name, d] = TOOLS[tool];
      const pick = () => {
        this.tool = tool;
        changed();
      };
      this.buttons.set(tool, button({}, pick, icon(d), name));
    }
    this.undo = button({ class: "undo" }, undo, icon(UNDO_ICON), "Undo");
    this.element.append(...this.buttons.values(), this.undo, this.hint);
    const onKey = ({ key, ctrlKey, metaKey, target }: KeyboardEvent) => {
      const isTyping = target instanceof HTMLInputElement;
      if (key === "z" && (ctrlKey || metaKey) && !isTyping) this.undo.click();
    };
    addEventListener("keydown", onKey, { signal: this.leaving.signal });
  }

  dispose(): void {
    this.leaving.abort();
  }

  /** Returns the tool in hand: the picked one, or the nearest that this picture allows. */
  show({ cut, problem, rivals, at }: Likeness, hasJoints: boolean, canUndo: boolean): Tool {
    const allows = (tool: Tool) => tool === "choose" || (!!cut && (tool !== "joints" || hasJoints));
    const tool = [this.tool, "add" as const].find(allows) ?? "choose";
    for (const [each, element] of this.buttons) {
      element.disabled = !allows(each);
      element.ariaPressed = `${each === tool && !!(cut || problem)}`;
    }
    this.undo.disabled = !canUndo;
    const crowd = rivals.length > 0 && !at && tool === "joints" ? CROWD : "";
    const hint = cut ? TOOLS[tool][2] + crowd : problem ? NOBODY : LOOKING;
    if (this.hint.textContent !== hint) this.hint.textContent = hint;
    return tool;
  }
}
