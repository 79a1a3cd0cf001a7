/** The card beside a published page, which says what can be done next. */
import type { Book } from "../schema";
import { pagesOf, tally } from "../ui/collection";
import { button, type Child, html } from "../ui/dom";
import type { Shown } from "../ui/easel";
import { webGl2Warning } from "../ui/webgl";
import { isOnDisk } from "./embedding";
import type { Gauge } from "./gauge";
import { urlOf, type Way } from "./way";

const ON_DISK =
  "Browsers let no one step into a page that is opened from a disk. Put its folder on a web " +
  "host, or run “python3 -m http.server” in it and open the address that is shown.";

export interface Door {
  gauge: Gauge;
  enter(fresh: boolean): void;
}

/** Why no one can step in here, if that is so. */
export function hindrance(): HTMLElement | null {
  if (isOnDisk) return html("p", { class: "caption warning", role: "alert" }, ON_DISK);
  return webGl2Warning();
}

function card(caption: string, heading: string, ...rest: Child[]): HTMLElement {
  const top = [html("span", { class: "caption" }, caption), html("h2", { dir: "auto" }, heading)];
  return html("section", { class: "frame card" }, ...top, ...rest);
}

function doorway(way: Way, { gauge, enter }: Door, label: string, look: string): Child[] {
  const { book, savedGoal } = way;
  const words = savedGoal ? "Step in and carry on" : label;
  const stepIn = button({ class: `action ${look} step-in` }, () => enter(false), words);
  const startOver = savedGoal && button({ class: "link" }, () => enter(true), "Start over");
  return [
    hindrance() ?? html("div", { class: "door" }, stepIn, gauge.bar),
    html(
      "p",
      { class: "small-print" },
      gauge.words,
      html("span", { class: "tally" }, book && tally(book)),
      startOver,
    ),
  ];
}

export function questCard(way: Way, door: Door, bookTitle: string, lastWord: string) {
  const { panel, title, opening, goal } = way.about;
  const [next, words] = [way.savedGoal, lastWord || opening];
  const quest = card(
    `Your quest, in panel ${panel + 1}`,
    title === bookTitle ? "Change how it ends!" : title,
    html("p", { dir: "auto" }, words || "Walk about inside the picture, and the page redraws."),
    html("p", { class: "goal" }, html("em", {}, next ? "Next: " : "First: "), next ?? goal),
    ...doorway(way, door, "Step in!", "loud"),
  );
  quest.classList.add("quest");
  return quest;
}

export function endingCard(
  way: Way,
  book: Book,
  shown: Shown,
  turnTo: (shown: Shown) => void,
  door: Door,
): HTMLElement {
  const ending = book.endings[shown.ending];
  const pages = pagesOf(ending);
  const chips = pages.map(({ page }, leaf) => {
    const pressed = { class: "chip", "aria-pressed": `${leaf === shown.leaf}` };
    const label = `Page ${book.pages[page].number + 1}`;
    return button(pressed, () => turnTo({ ...shown, leaf }), label);
  });
  const { file } = pages[shown.leaf];
  const download = `${book.title}, my ending${file.slice(file.lastIndexOf("."))}`;
  return card(
    ending.finished ? "The end" : "To be continued…",
    ending.finished ? "You changed the ending!" : "You left your mark!",
    ending.title && html("p", { class: "trophy", role: "status" }, ending.title),
    html("p", { dir: "auto" }, ending.captions.findLast(Boolean) ?? ""),
    chips.length > 1 && html("div", { class: "row" }, ...chips),
    html("a", { class: "action plain", href: urlOf(file).href, download }, "Save this page"),
    ...doorway(way, door, "Step in again", ending.finished ? "plain" : "loud"),
  );
}

export function redrawingCard(skip: () => void): HTMLElement {
  return card(
    "Back on the page…",
    "The ending is changing!",
    html("p", {}, "Pencils first, then ink, then colour."),
    button({ class: "action plain" }, skip, "Skip to the end"),
  );
}

export function elsewhereCard(number: number, turnBack: () => void): HTMLElement {
  return card(
    "That is how it goes…",
    "Unless you step in",
    html("p", {}, "What you do earlier in the story redraws this page."),
    button({ class: "action loud" }, turnBack, `To page ${number + 1}`),
  );
}
