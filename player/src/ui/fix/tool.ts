/** What the three ways of correcting a page have in common. */
import type { PageProof, PageReading, Place } from "../../schema";
import type { Question } from "../aim";
import type { Correction } from "../api";
import { button, type Child, html } from "../dom";
import type { Hit, Offer } from "../marks";
import type { Box, Point } from "../outlines";

export interface View {
  reading: PageReading;
  /** The way in. */
  panel: number | null;
  /** Its world, once that is built. */
  place: Place | null;
  /** Clicks that the models have not looked at yet. */
  clicks: PageProof["clicks"];
}

export interface Hands {
  size: Point;
  /** Resolves once the corrected page is shown. */
  correct(correction: Correction): Promise<void>;
  ask(question: Omit<Question, "size">): void;
  chooseHero(at: Point): void;
  choosePanel(panel: number): void;
  refresh(): void;
}

export interface Tool {
  readonly name: string;
  /** Lies over the page. */
  readonly layer: HTMLElement;
  readonly controls: HTMLElement;
  /** Returns the panel to light up, a line on what to do, and any part to close in on. */
  show(view: View): { lit: number | null; hint: string; view?: Box };
  offer(hit: Hit): Offer;
  /** Gives up whatever is half done, and says whether there was anything. */
  rest(): boolean;
}

export const chip = (label: string, action: () => void) => button({ class: "chip" }, action, label);

export function row(label: Child, ...children: Child[]): HTMLElement {
  return html("div", { class: "row" }, html("span", { class: "row-label" }, label), ...children);
}
