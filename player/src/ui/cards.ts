/** The cards at the foot of the sidebar, which say what can be done next. */
import type { Book, Choices, Volume } from "../schema";
import { fileUrl } from "./api";
import { collect, pagesOf, tally } from "./collection";
import { button, type Child, html } from "./dom";
import type { Shown } from "./easel";
import { offersOf, PremiseForm, type Printed } from "./premise";
import { endingPagesOf } from "./route";
import { webGl2Warning } from "./webgl";

export interface WayIn {
  /** What is next in a playthrough that was left unfinished. */
  savedGoal: string | null;
  /** Carries on from that, unless `fresh`. */
  enter(fresh: boolean): void;
}

export interface QuestActions extends WayIn {
  /** Writes the story again first, if anything was changed. */
  stepIn(changes: Partial<Choices>): void;
  choosePlot(plot: string, changes: Partial<Choices>): void;
  editStory(): void;
}

function card(caption: string, heading: string, ...rest: Child[]): HTMLElement {
  return html(
    "section",
    { class: "frame card" },
    html("span", { class: "caption" }, caption),
    html("h2", {}, heading),
    ...rest,
  );
}

function stepInButton({ savedGoal, enter }: WayIn): HTMLElement {
  const label = savedGoal ? "Step in and carry on" : "Step in again";
  return webGl2Warning() ?? button({ class: "action plain" }, () => enter(false), label);
}

function startOver({ savedGoal, enter }: WayIn): Child {
  return savedGoal && button({ class: "link" }, () => enter(true), "Start over");
}

export function questCard(volume: Volume, book: Book, page: Printed, actions: QuestActions) {
  const { adventure, notes } = book;
  const { graph, panel, premise } = adventure;
  const fields = premise.authored ? null : new PremiseForm(adventure, page);
  const changes = () => fields?.changes() ?? {};
  const enter = html("kbd", { "aria-hidden": "true" }, "Enter");
  const form = html(
    "form",
    { autocomplete: "off" },
    fields?.element,
    premise.offers.length > 0 &&
      offersOf(premise.offers, (plot) => actions.choosePlot(plot, changes())),
    webGl2Warning() ?? html("button", { class: "action loud" }, "Step in!", enter),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    actions.stepIn(changes());
  });
  const [{ story_problem: problem }, { savedGoal }] = [volume, actions];
  return card(
    `Your quest, in panel ${panel + 1}`,
    graph.title,
    !fields && graph.opening && html("p", {}, graph.opening),
    html(
      "p",
      { class: "goal" },
      html("em", {}, savedGoal ? "Next: " : "First: "),
      savedGoal ?? graph.states[graph.start].goal,
    ),
    ...notes.map((note) => html("p", { class: "note" }, note)),
    problem &&
      html(
        "p",
        { class: "caption warning", role: "alert" },
        `${problem} The last good story plays.`,
      ),
    form,
    html(
      "p",
      { class: "small-print" },
      tallyTag(book),
      startOver(actions),
      button({ class: "link" }, actions.editStory, "Edit the story"),
      volume.has_comic &&
        html("a", { class: "link", href: endingPagesOf(volume.id) }, endingPlace(book)),
    ),
  );
}

function tallyTag(book: Book): Child {
  const words = tally(book);
  return words ? html("span", {}, words) : null;
}

function endingPlace({ pages, adventure }: Book): string {
  const first = pages[adventure.ending_pages[0]];
  return first ? `The ending starts on page ${first.number + 1}` : "Does it end on a later page?";
}

export function endingCard(
  { id, title }: Volume,
  book: Book,
  shown: Shown,
  turnTo: (shown: Shown) => void,
  way: WayIn,
): HTMLElement {
  const ending = book.endings[shown.ending];
  const pages = pagesOf(ending);
  const numberOf = (leaf: number) => (book.pages[pages[leaf].page]?.number ?? leaf) + 1;
  const takes = collect(book).found.find(({ takes }) => takes.includes(shown.ending))?.takes ?? [];
  const download = `${title}, my ending${pages.length > 1 ? `, page ${numberOf(shown.leaf)}` : ""}.png`;
  const href = fileUrl(id, pages[shown.leaf].file);
  return card(
    ending.finished ? "The end" : "To be continued…",
    ending.finished ? "You changed the ending!" : "You left your mark!",
    ending.title && html("p", { class: "trophy" }, ending.title),
    html("p", {}, ending.captions.findLast(Boolean) ?? ""),
    choices(
      "Page",
      pages.map((_, leaf) => numberOf(leaf)),
      shown.leaf,
      (leaf) => turnTo({ ...shown, leaf }),
    ),
    choices(
      "Take",
      takes.map((_, take) => take + 1),
      takes.indexOf(shown.ending),
      (take) => turnTo({ ending: takes[take], leaf: 0 }),
    ),
    html("a", { class: "action loud", href, download }, "Save this page"),
    stepInButton(way),
    html("p", { class: "small-print" }, tallyTag(book), startOver(way)),
  );
}

function choices(noun: string, numbers: number[], chosen: number, choose: (index: number) => void) {
  const chips = numbers.map((number, index) => {
    const label = { "aria-label": `${noun} ${number}`, "aria-pressed": `${index === chosen}` };
    return button({ class: "chip", ...label }, () => choose(index), `${number}`);
  });
  return chips.length > 1 && html("div", { class: "row" }, noun, ...chips);
}

export function redrawingCard(skip: () => void): HTMLElement {
  return card(
    "Back on the page…",
    "The ending is changing!",
    html("p", { role: "status" }, "Here is what you did. Pencils first, then ink, then colour."),
    button({ class: "action plain" }, skip, "Skip to the end"),
  );
}

export function undrawnCard(draw: () => void, way: WayIn): HTMLElement {
  return card(
    "Hold the presses…",
    "Your ending is not drawn yet",
    html("p", {}, "Everything you did in the panel is kept."),
    button({ class: "action loud" }, draw, "Draw my ending"),
    stepInButton(way),
    html("p", { class: "small-print" }, startOver(way)),
  );
}

export function unmadeCard(retry: () => void): HTMLElement {
  return card(
    "Suddenly…",
    "This page has no world yet",
    html("p", {}, "Try again, click another panel, or fix the page."),
    button({ class: "action loud" }, retry, "Try again"),
  );
}
