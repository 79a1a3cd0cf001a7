/** A published book's page. It is readable before this runs, and this makes it playable. */
import "../theme.css";
import "../ui/styles/base.css";
import "../ui/styles/desk.css";
import "../ui/styles/sidebar.css";
import "../ui/styles/quest.css";
import "./site.css";
import type { Site } from "../schema";
import blot from "../ui/art/blot.svg";
import { button } from "../ui/dom";
import { embedButton } from "./embedding";
import { Reader } from "./reader";

function part<Found extends HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`This page has lost its ${selector}. Publish the book again.`);
  return found;
}

const site: Site = JSON.parse(part("#site").textContent);
part<HTMLLinkElement>("link[rel=icon]").href = blot;
const reader = new Reader(site, {
  main: part("main"),
  bar: part(".bar"),
  sheet: part(".sheet"),
  picture: part(".sheet img"),
  next: part(".next"),
});
const closeUp = button({ class: "link" }, () => reader.closeIn(), "Read panel by panel");
part("footer .small-print").prepend(closeUp, embedButton(site.title));
if (document.fullscreenEnabled) {
  const toggle = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
  closeUp.after(button({ class: "link" }, toggle, "Full screen"));
}
