/** The masthead's seal, which says where things are made, and the way to change that. */
import { button, html, setChildren } from "../dom";
import { tellProblem } from "../notice";
import { loadSheet, onSheet, usesAny } from "./hosted";
import { openSettings } from "./sheet";

export function seal(): HTMLElement {
  const stamp = html("p", { class: "seal" });
  const say = (first: string, bold: string, last: string) =>
    setChildren(stamp, first, html("b", {}, bold), last);
  say("Made on", "your own", "computer");
  onSheet((sheet) =>
    usesAny(sheet) ? say("Made with", "hosted", "help") : say("Made on", "your own", "computer"),
  );
  const open = () => loadSheet().then(openSettings).catch(tellProblem);
  return html("div", { class: "sealed" }, stamp, button({ class: "chip" }, open, "Hosted models"));
}
