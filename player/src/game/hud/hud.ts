/** The captions, keys and buttons over the world. Every text goes in as text, never as markup. */
import "./game.css";
import "./motion.css";
import "./pointers.css";
import { Pointers } from "./pointers";
import { box, burst, button, key, shape } from "./shapes";

export interface Order {
  key: string;
  label: string;
  /** The quest's own order stands out, and is dimmed while out of reach. */
  kind: "quest" | "distant" | "plain" | "toy";
  give(): void;
}

const CAPTIONS = { seconds: 3.5, most: 2 };

function hint(keys: string[], text: string): HTMLElement {
  return box("hint", ...keys.map(key), text);
}

export class Hud {
  readonly pointers = new Pointers();
  readonly element: HTMLElement;
  private readonly goal = box("goal");
  private readonly prompt = box("prompt");
  private readonly orders = box("orders");
  private readonly tools = box("tools");
  private readonly heard = box("heard");
  private captions: { element: HTMLElement; secondsLeft: number }[] = [];
  private finale?: HTMLElement;
  private readonly help = box(
    "help",
    hint(["W", "A", "S", "D"], "walk"),
    hint(["Shift"], "run"),
    box("unlocked", hint(["Click"], "or"), hint(["←", "→"], "look")),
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
    this.element = box(
      "hud",
      box("quest", box("title", title), this.goal, this.pointers.narration, this.pointers.hints),
      this.pointers.element,
      box("corner", button("back", leave, key("B"), "Back to the page"), this.tools),
      this.help,
      box("foot", this.pointers.thought, this.heard, this.prompt),
      this.orders,
    );
    this.element.hidden = true;
  }

  setLocked(locked: boolean): void {
    this.element.classList.toggle("iw-is-locked", locked);
  }

  /** The keys are listed only while there is no hand in their corner. */
  setHandsShown(areShown: boolean): void {
    this.help.hidden = areShown || this.finale !== undefined;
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
    this.show(this.goal, goal, () => (goal ? [box("caption", goal)] : []));
  }

  setPrompts(prompts: Order[]): void {
    this.show(this.prompt, prompts, () =>
      prompts.map((each) => box("offer", key(each.key), each.label)),
    );
  }

  setTools(tools: Order[]): void {
    this.show(this.tools, tools, () =>
      tools.map((tool) => button("tool", tool.give, key(tool.key), tool.label)),
    );
  }

  setOrders(orders: Order[]): void {
    this.show(this.orders, orders, () => [
      box("orders-title", "Order the hero"),
      ...orders.map((order) =>
        button(`order iw-${order.kind}-order`, order.give, key(order.key), order.label),
      ),
      button("order iw-more-order", this.inspect, key("I"), "more"),
    ]);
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

  private show(part: HTMLElement, content: unknown, build: () => HTMLElement[]): void {
    const signature = JSON.stringify(content ?? null);
    if (this.shown.get(part) === signature) return;
    this.shown.set(part, signature);
    // A button that is made anew keeps the keyboard's focus.
    const focused = [...part.children].findIndex((child) => child.matches(":focus"));
    const children = build();
    part.replaceChildren(...children);
    children[focused]?.focus();
  }
}
