/** The captions, keys and buttons over the world. Every text goes in as text, never as markup. */
import "./game.css";
import "./motion.css";
import "./pointers.css";
import "./pad.css";
import "./touch.css";
import type { MouseLock } from "../input/controls";
import { worded } from "../input/device";
import { type IconName, icon } from "./icons";
import { Pointers } from "./pointers";
import { box, burst, button, key, shape } from "./shapes";

export interface Order {
  key: string;
  label: string;
  /** The quest's own order stands out, and is dimmed while out of reach. */
  kind: "quest" | "distant" | "plain" | "toy";
  /** What stands for it under a finger. An order that has one is on the pad, and not in the list. */
  icon?: IconName;
  give(): void;
}

const CAPTIONS = { seconds: 3.5, most: 2 };

function hint(keys: string[], text: string): HTMLElement {
  return box("hint", ...keys.map(key), text);
}

/** A round button for a thumb. */
function round(picture: IconName, label: string, action: () => void): HTMLElement {
  return button("round", action, icon(picture), box("short", label));
}

export class Hud {
  readonly pointers = new Pointers();
  readonly element: HTMLElement;
  private readonly goal = box("goal");
  private readonly prompt = box("prompt");
  private readonly orders = box("orders");
  private readonly toys = box("pad-toys");
  private readonly tricks = round("tricks", "Tricks", () => this.showTricks(!this.areTricksShown));
  /** For a finger, until it has looked round. */
  readonly coach = box("coach", "← Drag to look →");
  private readonly tools = box("tools");
  private readonly heard = box("heard");
  private captions: { element: HTMLElement; secondsLeft: number }[] = [];
  private finale?: HTMLElement;
  private readonly help = box(
    "help",
    hint(["W", "A", "S", "D"], "walk"),
    hint(["Shift"], "run"),
    box("free", hint(["Click"], "or"), hint(["←", "→"], "look")),
    box("refused", hint(["Drag"], "or"), hint(["←", "→"], "look")),
    box("locked", hint(["Esc"], "frees the mouse")),
  );
  /** What each part last showed, so that its entrance plays only when it changes. */
  private readonly shown = new Map<HTMLElement, string>();

  constructor(
    title: string,
    private readonly leave: () => void,
    private readonly inspect: () => void,
  ) {
    this.goal.role = this.prompt.role = "status";
    this.heard.role = "log";
    this.heard.ariaLabel = "Sounds";
    this.orders.role = "toolbar";
    this.orders.ariaLabel = "Orders for the hero";
    const back = button("back", leave, key("B"), icon("page"), box("short", "Page"));
    back.append(box("label", "Back to the page"));
    back.ariaLabel = "Back to the page";
    this.element = box(
      "hud",
      box("quest", box("title", title), this.goal, this.pointers.narration, this.pointers.hints),
      this.pointers.element,
      box("corner", back, this.tools),
      this.coach,
      box("pad", this.toys, this.tricks),
      this.help,
      box("foot", this.pointers.thought, this.heard, this.prompt),
      this.orders,
    );
    this.element.hidden = true;
    this.showTricks(false);
  }

  get areTricksShown(): boolean {
    return this.tricks.ariaExpanded === "true";
  }

  /** Under a finger, the list of orders is put away until it is asked for. */
  showTricks(areShown: boolean): void {
    this.tricks.ariaExpanded = `${areShown}`;
  }

  setMouse(mouse: MouseLock): void {
    if (this.help.dataset.mouse !== mouse) this.help.dataset.mouse = mouse;
  }

  /** The keys are listed only while there is no hand in their corner. */
  setHandsShown(areShown: boolean): void {
    this.help.toggleAttribute("hidden", areShown || this.finale !== undefined);
  }

  /** A sound in words. It takes the place of a caption that says the same, or that says `instead`. */
  caption(words: string, instead = words): void {
    for (const caption of this.captions) {
      if ([words, instead].includes(caption.element.textContent)) caption.secondsLeft = 0;
    }
    const element = box("noise", words);
    this.heard.append(element);
    this.captions.push({ element, secondsLeft: CAPTIONS.seconds });
    this.update(0);
  }

  update(seconds: number): void {
    this.pointers.update(seconds);
    for (const caption of this.captions) caption.secondsLeft -= seconds;
    const kept = this.captions.filter(({ secondsLeft }) => secondsLeft > 0).slice(-CAPTIONS.most);
    for (const caption of this.captions) if (!kept.includes(caption)) caption.element.remove();
    this.captions = kept;
  }

  setGoal(goal: string): void {
    const words = worded(goal);
    this.show(this.goal, words, () => (words ? [box("caption", words)] : []));
  }

  setPrompts(prompts: Order[]): void {
    this.show(this.prompt, prompts, () =>
      prompts.map((each) => button("offer", each.give, key(each.key), each.label)),
    );
  }

  setTools(tools: Order[]): void {
    this.show(this.tools, tools, () =>
      tools.map(({ kind, give, label, icon: picture = "hint", key: letter }) =>
        button(`tool iw-${kind}-tool`, give, key(letter), icon(picture), box("label", label)),
      ),
    );
  }

  setOrders(orders: Order[]): void {
    const listed = ({ kind, give, label, key: letter, icon: picture }: Order) => {
      const choose = () => {
        // Changing the toy is done with the list open, to see what comes next.
        if (kind !== "toy") this.showTricks(false);
        give();
      };
      const name = `order iw-${kind}-order ${picture ? "iw-on-pad" : ""}`;
      return button(name, choose, key(letter), label);
    };
    const isNew = this.show(this.orders, orders, () => [
      box("orders-title", "Order the hero"),
      ...orders.map(listed),
      listed({ key: "I", label: "more", kind: "plain", give: this.inspect }),
    ]);
    if (!isNew) return;
    const onPad = orders.flatMap(({ icon: picture, label, give }) =>
      picture ? round(picture, label.split(" ")[0], give) : [],
    );
    this.toys.replaceChildren(...onPad);
  }

  celebrate(): void {
    const cheer = box("cheer", shape("burst", burst(17)), box("word", "You changed\nthe story!"));
    const onward = button("onward", this.leave, key("Enter"), "See the new ending");
    this.finale = box("finale", cheer, onward);
    this.element.append(this.finale);
  }

  endCelebration(): void {
    this.finale?.remove();
    this.finale = undefined;
  }

  /** Returns whether it has changed. */
  private show(part: HTMLElement, content: unknown, build: () => HTMLElement[]): boolean {
    const signature = JSON.stringify(content ?? null);
    if (this.shown.get(part) === signature) return false;
    this.shown.set(part, signature);
    // A button that is made anew keeps the keyboard's focus.
    const focused = [...part.children].findIndex((child) => child.matches(":focus"));
    const children = build();
    part.replaceChildren(...children);
    children[focused]?.focus();
    return true;
  }
}
