/** The one place where a problem is told, or an undo offered. A new notice replaces the last. */
import blot from "./art/blot.svg";
import puzzled from "./art/blot-puzzled.svg";
import { art, button, html } from "./dom";

let shown: HTMLElement | undefined;

export function dismissProblem(): void {
  shown?.remove();
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

export function tellProblem(problem: unknown): void {
  show(puzzled, html("strong", {}, "Uh-oh!"), html("p", { role: "alert" }, messageOf(problem)));
}

export function offerUndo(words: string, undo: () => void): void {
  const action = button({ class: "action plain undo" }, undo, "Undo");
  show(blot, html("p", { role: "status" }, words), action);
  action.focus({ preventScroll: true });
}

function show(picture: string, ...said: HTMLElement[]): void {
  dismissProblem();
  const dismiss = button({ class: "round", "aria-label": "Dismiss" }, dismissProblem, "×");
  const balloon = html("div", { class: "balloon" }, ...said, dismiss);
  shown = html("div", { class: "notice" }, art(picture, "notice-blot"), balloon);
  document.body.append(shown);
}
