/** How much of a world has arrived, under the button that leads into it. */
import { html } from "../ui/dom";

export class Gauge {
  private readonly bar = html("progress", { value: 0, "aria-label": "The world" });
  private readonly words = html("span");
  readonly element = html("div", { class: "arriving" }, this.bar, this.words);

  /** `isAwaited` once the reader has asked to step in. */
  show(share: number, isAwaited: boolean): void {
    const waiting = isAwaited ? "Stepping in when it is here" : "The world is on its way";
    this.bar.value = share;
    this.words.textContent =
      share < 1 ? `${waiting}: ${Math.floor(100 * share)}%` : "The world is ready";
    this.element.classList.toggle("is-ready", share === 1);
  }
}
