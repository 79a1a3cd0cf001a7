/** The shelf's place for a person's own heroes: one to drop a photo on, and those made so far. */
import "./styles/troupe.css";
import type { HeroCover } from "../schema";
import snapshot from "./art/snapshot.svg";
import { art, button, html, setChildren, whenChanged } from "./dom";
import { heroFileUrl, nameOf, removeHero } from "./hero-api";
import { HERO_PLACE, picker, takeHero } from "./intake";
import { studioOf } from "./route";
import type { Wastebasket } from "./wastebasket";

export const STAMPS = {
  unmade: "Unread",
  busy: "In the works",
  damaged: "Damaged",
  newer: "Upgrade first",
  ready: null,
};
const HERO_STAMPS = { ...STAMPS, unmade: "Unfinished" };

export class Troupe {
  private readonly rack = html("ul", { class: "rack", "aria-label": "Your heroes" });
  readonly element = html("section", { class: "troupe" }, castingCall(), this.rack);

  constructor(private readonly wastebasket: Wastebasket) {}

  readonly show = whenChanged((heroes: HeroCover[]) => {
    const empty = html("li", { class: "gap" }, "Your own heroes stand here");
    setChildren(this.rack, ...heroes.map((hero) => this.figurine(hero)), !heroes.length && empty);
  });

  private figurine(hero: HeroCover): HTMLElement {
    const { id, portrait, state } = hero;
    const [name, stamp] = [nameOf(hero), HERO_STAMPS[state]];
    const words = `“${name}” is in the wastebasket. Books that it stars in keep their copy.`;
    const remove = () => this.wastebasket.take(id, removeHero(id), words);
    return html(
      "li",
      {},
      html(
        "a",
        { href: studioOf(id), class: "figurine", title: name },
        portrait && art(heroFileUrl(id, portrait), "sticker"),
        html("span", { class: "plinth" }, name),
        stamp && html("span", { class: "stamp" }, stamp),
      ),
      state !== "newer" && button({ class: "round", "aria-label": `Remove ${name}` }, remove, "×"),
    );
  }
}

function castingCall(): HTMLElement {
  return html(
    "label",
    { class: `frame rays ${HERO_PLACE}` },
    picker("Choose a picture of your hero", takeHero),
    html("span", { class: "caption" }, "And starring…"),
    art(snapshot, "snapshot"),
    html(
      "span",
      { class: "balloon" },
      html("strong", {}, "Your own dog!"),
      "or cat, or friend, or doodle. Drop a picture here, or",
      html("span", { class: "action" }, "Make a hero"),
    ),
  );
}
