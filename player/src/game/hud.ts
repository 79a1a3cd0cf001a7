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

export interface Prompt {
  key: string;
  label: string;
}

function hint(keys: string[], text: string): HTMLElement {
  return box("hint", ...keys.map(key), text);
}

export class Hud {
  readonly pointers = new Pointers();
  readonly element: HTMLElement;
  private readonly goal = box("goal");
  private readonly prompt = box("prompt");
  private readonly orders = box("orders");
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
    this.orders.role = "toolbar";
    this.orders.ariaLabel = "Orders for the hero";
    this.element = box(
      "hud",
      box("quest", box("title", title), this.goal, this.pointers.narration),
      this.pointers.element,
      button("back", leave, key("B"), "Back to the page"),
      this.help,
      this.prompt,
      this.orders,
    );
    this.element.hidden = true;
  }

  setLocked(locked: boolean): void {
    this.element.classList.toggle("iw-is-locked", locked);
  }

  /** The keys are listed only while the hand that would carry things is empty. */
  setCarrying(carrying: boolean): void {
    this.help.hidden = carrying;
  }

  setGoal(goal: string): void {
    this.show(this.goal, goal, () => (goal ? [box("caption", goal)] : []));
  }

  setPrompt(prompt: Prompt | undefined): void {
    this.show(this.prompt, prompt, () =>
      prompt ? [box("offer", key(prompt.key), prompt.label)] : [],
    );
  }

  setOrders(orders: Order[]): void {
    this.show(this.orders, orders, () => [
      box("orders-title", "Order the hero"),
      ...orders.map((order) =>
        button(`order iw-${order.kind}-order`, order.give, key(order.key), order.label),
      ),
      button("order iw-more-order", this.inspect, key("I"), "all actions, inspector"),
    ]);
  }

  celebrate(): void {
    const cheer = box("cheer", shape("burst", burst(17)), box("word", "You changed\nthe story!"));
    const onward = button("onward", this.leave, key("Enter"), "See the new ending");
    this.element.append(box("finale", cheer, onward));
    this.help.remove();
  }

  private show(part: HTMLElement, content: unknown, build: () => HTMLElement[]): void {
    const signature = JSON.stringify(content ?? null);
    if (this.shown.get(part) === signature) return;
    this.shown.set(part, signature);
    part.replaceChildren(...build());
  }
}
