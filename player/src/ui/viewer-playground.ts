/** The page's part of the playground: the toys, the inspector beside the view, and dropping a rig. */
import { usesTouch } from "../game/input/device";
import type { HeroLink, Inspector, Playground } from "../playground";
import { button, html, whenChanged } from "./dom";
import { loadPlayground } from "./engines";
import { dismissProblem, tellProblem } from "./notice";
import { shelfHeroes } from "./shelf-heroes";
import { droppedRigs, importRig, type Rig } from "./viewer-rigs";

const HINTS = {
  mouse: "Click the lawn to throw. Drag to turn, scroll to zoom.",
  touch: "Tap the lawn to throw, or the hero to pet. Drag to turn.",
};
const TOYS = ["ball", "stick", "disc"] as const;
const OUTCOMES = {
  fetched: "Good fetch!",
  caught: "What a catch!",
  lost: "That one is out of reach.",
};

export interface Page {
  element: HTMLElement;
  panel: HTMLElement;
  view: HTMLElement;
  /** Letters a caption over the view, or with no text removes it. */
  say(text: string): void;
  name(name: string): void;
}

function hint(): string {
  return HINTS[usesTouch() ? "touch" : "mouse"];
}

export async function openPlayground(page: Page, first: HeroLink | Rig): Promise<Playground> {
  const { Inspector, Playground } = await loadPlayground();
  let inspector: Inspector | undefined;
  const introduce = (hero: HeroLink | Rig) => {
    page.name(hero.name);
    playground.lawn.heroName = hero.name;
    page.say(("notes" in hero && hero.notes.join(" ")) || hint());
  };
  page.element.classList.add("playground");
  const playground = await Playground.open({
    container: page.view,
    url: first.url,
    onTick() {
      inspector?.update();
      markComparing(playground.star.isComparing);
    },
    onThrown: () => page.say(""),
    onPetted: () => page.say("Pat, pat!"),
    onFetched: (outcome) => page.say(OUTCOMES[outcome]),
    onError: tellProblem,
  });
  const { star, stage } = playground;
  const markComparing = whenChanged((is: boolean) => page.panel.classList.toggle("comparing", is));
  inspector = new Inspector({
    star,
    stage,
    first,
    perform: (action) => star.hero.demonstrate(action),
    onSwap(hero) {
      introduce(hero);
      playground.resetView();
    },
    onError: tellProblem,
  });
  inspector.offer(droppedRigs);
  shelfHeroes().then((heroes) => inspector.offer(heroes), tellProblem);
  inspector.tools.append(acceptRigs(page, inspector));
  page.panel.append(toyButtons(playground), playground.voice.element);
  page.element.append(inspector.element);
  playground.resetView();
  introduce(first);
  return playground;
}

function toyButtons(playground: Playground): HTMLElement {
  const toys = TOYS.map((toy) => {
    const send = () => {
      playground.toy = toy;
      playground.throwToy();
    };
    return button(
      { class: "action plain", "aria-label": `Throw the ${toy}` },
      send,
      html("i", { class: `toy-${toy}` }),
      toy,
    );
  });
  const reset = button({ class: "action plain reset" }, () => playground.resetView(), "Reset view");
  return html("div", { class: "toys" }, html("strong", {}, "Fetch!"), ...toys, reset);
}

/** Takes GLBs that are dropped on the page. Returns a button for choosing one. */
function acceptRigs({ element, say }: Page, inspector: Inspector): HTMLElement {
  const take = async (file: File | undefined) => {
    if (!file) return;
    dismissProblem();
    say(`Bringing in ${file.name}…`);
    try {
      await inspector.choose(await importRig(file));
    } catch (error) {
      say(hint());
      tellProblem(error);
    }
  };
  element.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    // A picture is for the shelf.
    if (!file || file.type.startsWith("image/")) return;
    event.preventDefault();
    void take(file);
  });
  const picker = html("input", {
    type: "file",
    accept: ".glb",
    class: "unseen",
    "aria-label": "Import an animated GLB",
  });
  picker.addEventListener("change", async () => {
    await take(picker.files?.[0]);
    picker.value = "";
  });
  return html(
    "label",
    { class: "control", title: "Or drop an animated GLB on this page" },
    "Import GLB",
    picker,
  );
}
