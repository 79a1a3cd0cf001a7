/** The one place where a problem is told. A new one replaces the last. */
import blot from "./art/blot-puzzled.svg";
import { art, button, html } from "./dom";

let shown: HTMLElement | undefined;

export function dismissProblem(): void {
  shown?.remove();
}

export function tellProblem(problem: unknown): void {
  dismissProblem();
  const message = problem instanceof Error ? problem.message : String(problem);
  shown = html(
    "div",
    { class: "notice" },
    art(blot, "notice-blot"),
    html(
      "div",
      { class: "balloon" },
      html("strong", {}, "Uh-oh!"),
      html("p", { role: "alert" }, message),
      button({ class: "round", "aria-label": "Dismiss" }, dismissProblem, "×"),
    ),
  );
  document.body.append(shown);
}
