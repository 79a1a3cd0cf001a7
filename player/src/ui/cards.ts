/** The cards at the foot of the sidebar, which say what can be done next. */
import type { Book, Ending } from "../schema";
import { button, html } from "./dom";
import { webGl2Warning } from "./webgl";

function card(caption: string, heading: string, ...rest: HTMLElement[]): HTMLElement {
  return html(
    "section",
    { class: "frame card" },
    html("span", { class: "caption" }, caption),
    html("h2", {}, heading),
    ...rest,
  );
}

function stepInButton(label: string, style: string, stepIn: () => void): HTMLElement {
  return webGl2Warning() ?? button({ class: `action ${style}` }, stepIn, label);
}

export function questCard({ adventure, notes }: Book, stepIn: () => void): HTMLElement {
  const { graph, panel } = adventure;
  return card(
    `Your quest, in panel ${panel + 1}`,
    graph.title,
    html("p", {}, html("em", {}, "First: "), graph.states[graph.start].goal),
    ...notes.map((note) => html("p", { class: "note" }, note)),
    stepInButton("Step in!", "loud", stepIn),
  );
}

export function endingCard(ending: Ending, save: HTMLElement, stepIn: () => void): HTMLElement {
  return card(
    ending.finished ? "The end" : "To be continued…",
    ending.finished ? "You changed the ending!" : "You left your mark!",
    html("p", {}, ending.captions.findLast(Boolean) ?? ""),
    save,
    stepInButton("Step in again", "plain", stepIn),
  );
}

export function redrawingCard(skip: () => void): HTMLElement {
  return card(
    "Back on the page…",
    "The ending is changing!",
    html("p", { role: "status" }, "Here is what you did. Pencils first, then ink, then colour."),
    button({ class: "action plain" }, skip, "Skip to the end"),
  );
}

export function undrawnCard(draw: () => void, stepIn: () => void): HTMLElement {
  return card(
    "Hold the presses…",
    "Your ending is not drawn yet",
    html("p", {}, "Everything you did in the panel is kept."),
    button({ class: "action loud" }, draw, "Draw my ending"),
    stepInButton("Step in and start over", "plain", stepIn),
  );
}

export function unmadeCard(retry: () => void): HTMLElement {
  return card(
    "Suddenly…",
    "This page is not a book yet",
    button({ class: "action loud" }, retry, "Try again"),
  );
}
