/** How much of a world has arrived, on the button that leads into it. */
import { html } from "../ui/dom";

export class Gauge {
  readonly bar = html("progress", { value: 0, "aria-label": "The world" });
  readonly words = html("span", { class: "arriving" });

  /** `share` is null before it is asked for. `isAwaited` once the reader has asked to step in. */
  show(share: number | null, isAwaited: boolean): void {
    const waiting = isAwaited ? "Stepping in when it is here" : "The world is on its way";
    this.bar.value = share ?? 0;
    this.words.textContent = `${waiting}: ${Math.floor(100 * this.bar.value)}%`;
    this.bar.hidden = this.words.hidden = share === 1 || (share === null && !isAwaited);
  }
}
