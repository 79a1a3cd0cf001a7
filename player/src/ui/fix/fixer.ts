/** The sidebar while a page is being corrected: the world's picture, and three tabs of tools. */
import "../styles/fix.css";
import { button, html, setChildren } from "../dom";
import type { Hit, Offer } from "../marks";
import type { Situation } from "../situation";
import { CastTool } from "./cast";
import { Glimpse } from "./glimpse";
import { PanelTool } from "./panels";
import { SceneTool } from "./scene";
import type { Hands, Tool } from "./tool";

export interface FixerOptions extends Hands {
  bookId: string;
  undo(): void;
  close(): void;
}

export class Fixer {
  /** Lies over the page. */
  readonly layer = html("div", { class: "fixing" });
  readonly element = html("div", { class: "fixer" });
  private readonly tools: Tool[];
  private readonly tabs: HTMLElement[];
  private readonly controls = html("div", { class: "controls" });
  private readonly undo = button(
    { class: "action plain", "aria-keyshortcuts": "Control+Z" },
    () => this.undo.ariaDisabled === "false" && this.options.undo(),
    "Undo",
  );
  private readonly glimpse: Glimpse;
  private tool: Tool;

  constructor(private readonly options: FixerOptions) {
    this.tools = [new PanelTool(options), new CastTool(options), new SceneTool(options)];
    this.tool = this.tools[0];
    this.tabs = this.tools.map((tool) => button({}, () => this.take(tool), tool.name));
    this.glimpse = new Glimpse(options.bookId);
    const done = button({ class: "action" }, options.close, "Done");
    const card = html(
      "section",
      { class: "frame toolbox", "aria-label": "Fix the page" },
      html("div", { class: "tabs", role: "group", "aria-label": "What to fix" }, ...this.tabs),
      this.controls,
      html("div", { class: "footer" }, this.undo, done),
    );
    this.element.append(this.glimpse.element, card);
  }

  get mode(): string {
    return this.tool.name.toLowerCase();
  }

  focus(): void {
    this.tabs[this.tools.indexOf(this.tool)].focus({ preventScroll: true });
  }

  show({ reading, panel, book, work, clicks, canUndo }: Situation) {
    const { tool } = this;
    if (this.controls.firstChild !== tool.controls) {
      setChildren(this.controls, tool.controls);
      setChildren(this.layer, tool.layer);
    }
    for (const [index, tab] of this.tabs.entries())
      tab.ariaPressed = `${this.tools[index] === tool}`;
    this.undo.ariaDisabled = `${!canUndo}`;
    const doing = work ? `${work.progress?.label ?? "Changing plans"}…` : book ? "" : "Not built";
    this.glimpse.show(panel, book?.adventure ?? null, doing);
    const place = book?.adventure.world.place ?? null;
    return reading && tool.show({ reading, panel, place, clicks });
  }

  offer(hit: Hit): Offer {
    return this.tool.offer(hit);
  }

  onKey(event: KeyboardEvent): void {
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.undo.click();
    if (event.key !== "Escape") return;
    if (this.tool.rest()) this.options.refresh();
    else this.options.close();
  }

  private take(tool: Tool): void {
    this.tool.rest();
    this.tool = tool;
    this.options.refresh();
  }
}
