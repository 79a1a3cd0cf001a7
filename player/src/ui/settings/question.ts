/** Asks before a paid step, and what to do when a service has failed. Escape stops the job. */
import "./settings.css";
import type { Question, Quote } from "../../schema";
import blot from "../art/blot.svg";
import puzzled from "../art/blot-puzzled.svg";
import { art, button, type Child, html } from "../dom";
import { gauge, money } from "./spending";

export type Answer = "yes" | "local" | "stop";

export function showQuestion(
  { quote, problem }: Question,
  answer: (answer: Answer) => void,
): HTMLDialogElement {
  const choice = (value: Answer, className: string, label: string) =>
    button({ class: className }, () => dialog.close(value), label);
  const title = quote ? `Send this to ${quote.title}?` : "That did not work out";
  // The dialog itself takes the keyboard, so that a key meant for the game spends nothing.
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "frame hosted question", "aria-label": title, tabindex: -1 },
    html("span", { class: "caption" }, quote ? "Meanwhile, at the post office…" : "But then…"),
    html("h2", {}, title),
    ...(quote ? parcel(quote) : setback(problem)),
    html(
      "div",
      { class: "answers" },
      choice("stop", "link", "Stop"),
      choice("local", "action plain", "Do it on this computer"),
      choice("yes", "action", quote ? `Send it for ${money(quote.dollars)}` : "Try again"),
    ),
  );
  dialog.addEventListener("close", () => answer((dialog.returnValue || "stop") as Answer));
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.exitPointerLock();
  document.body.append(dialog);
  dialog.showModal();
  dialog.focus();
  return dialog;
}

function parcel({ pictures, sends, host, dollars, spent, cap, again }: Quote): Child[] {
  const prints = pictures.map((src) => html("img", { src, alt: "What would be sent" }));
  return [
    html(
      "div",
      { class: "parcel" },
      html("div", { class: "prints" }, ...(prints.length ? prints : [art(blot, "bearer")])),
      html(
        "div",
        { class: "label" },
        html("p", { class: "postage" }, "about", html("b", {}, money(dollars))),
        html("small", {}, "To"),
        html("p", {}, host),
        html("small", {}, "Contents"),
        html("ul", {}, ...sends.map((item) => html("li", {}, item))),
      ),
    ),
    again &&
      html(
        "p",
        { class: "caption warning" },
        "This was sent before, and may have been charged for. Look at your account first.",
      ),
    gauge(spent, dollars, cap),
    html("p", { class: "aside" }, `${money(spent)} of this month's ${money(cap)} is spent so far.`),
  ];
}

function setback(problem: string | null): Child[] {
  const said = html("p", { class: "balloon", role: "alert" }, problem);
  return [html("div", { class: "setback" }, art(puzzled, "bearer"), said)];
}
