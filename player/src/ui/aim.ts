/** Asks for a point, a line or a box on a picture: by the pointer, or by arrow keys and Enter. */
import "./styles/aim.css";
import { html, svg } from "./dom";
import { nudged } from "./handles";
import { boxBetween, corners, type Point, pathOf } from "./outlines";
import { placeAt, pointIn } from "./studio/framing";

/** In pixels of the screen. A shorter drag is a click, which a second click completes. */
const LEAST_DRAG = 8;
const KEY_PACE = 3;
const KEYS = "Arrow keys move the cross, Enter marks a point, and Escape gives up.";

export interface Question {
  shape: "point" | "line" | "box";
  prompt: string;
  size: Point;
  /** Where the keyboard's cross starts. */
  from: Point;
  /** For a point, both are the same. */
  answer(start: Point, end: Point): void;
}

export class Aim {
  private readonly sketch = svg("path");
  private readonly drawing = svg("svg", { preserveAspectRatio: "none" }, this.sketch);
  private readonly cross = html("span", { class: "cross" });
  readonly element = html(
    "div",
    { class: "aim", role: "application", tabindex: 0, "aria-description": KEYS, hidden: "" },
    this.drawing,
    this.cross,
  );
  question: Question | null = null;
  private at: Point = [0, 0];
  private start: Point | null = null;
  private asker: Element | null = null;

  /** `onChange` is called when a question is put, answered or given up. */
  constructor(private readonly onChange: () => void) {
    const { element } = this;
    const follow = (event: PointerEvent) =>
      this.question && this.moveTo(pointIn(element, this.question.size, event));
    let pressed: Point | null = null;
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      element.classList.remove("is-keyed");
      follow(event);
      pressed = this.start || this.question?.shape === "point" ? null : [event.x, event.y];
      if (pressed) this.mark();
    });
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointerup", ({ x, y }) => {
      if (!pressed || Math.hypot(x - pressed[0], y - pressed[1]) > LEAST_DRAG) this.mark();
    });
    element.addEventListener("click", (event) => event.stopPropagation());
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  ask(question: Question): void {
    this.asker = document.activeElement;
    [this.question, this.start, this.element.hidden] = [question, null, false];
    this.element.ariaLabel = question.prompt;
    this.drawing.setAttribute("viewBox", `0 0 ${question.size.join(" ")}`);
    this.element.classList.toggle("is-keyed", Boolean(this.asker?.matches(":focus-visible")));
    this.moveTo(question.from);
    this.element.focus({ preventScroll: true });
    this.onChange();
  }

  giveUp(): void {
    if (!this.question) return;
    const hadFocus = document.activeElement === this.element;
    [this.question, this.element.hidden] = [null, true];
    if (hadFocus && this.asker instanceof HTMLElement) this.asker.focus({ preventScroll: true });
    this.onChange();
  }

  private onKey(event: KeyboardEvent): void {
    if (!this.question) return;
    const to = nudged(event, this.at, this.element, this.question.size, KEY_PACE);
    if (to) {
      this.element.classList.add("is-keyed");
      this.moveTo(to);
      this.cross.scrollIntoView({ block: "nearest" });
    } else if (["Enter", " ", "Escape"].includes(event.key)) {
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Escape") this.giveUp();
      else this.mark();
    }
  }

  private moveTo(at: Point): void {
    const { question, start } = this;
    if (!question) return;
    this.at = at;
    placeAt(this.cross, at, question.size);
    const points =
      start && (question.shape === "box" ? corners(boxBetween(start, at)) : [start, at]);
    this.sketch.setAttribute("d", pathOf(points ?? []));
  }

  private mark(): void {
    const { question, start, at } = this;
    if (question?.shape !== "point" && !start) this.start = at;
    else {
      this.giveUp();
      question?.answer(start ?? at, at);
    }
  }
}
