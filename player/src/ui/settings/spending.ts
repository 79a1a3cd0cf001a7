/** Money, and how much of the month's cap it takes. */
import { html } from "../dom";

export function money(dollars: number): string {
  return `$${dollars.toFixed(0 < dollars && dollars < 0.01 ? 3 : 2)}`;
}

export function gauge(spent: number, next: number, cap: number): HTMLElement {
  const part = (name: string, dollars: number) =>
    html("span", { class: name, style: `width: ${cap && (100 * dollars) / cap}%` });
  return html("div", { class: "gauge" }, part("spent", spent), part("next", next));
}
