/** The row of a hero's pictures, under the one that is being worked on. */
import type { Likeness } from "../../schema";
import { art, button, html, setChildren, whenChanged } from "../dom";
import { heroFileUrl } from "../hero-api";
import { picker } from "../intake";

export interface PictureActions {
  turn(): void;
  add(file: File): Promise<void>;
  discard(index: number): void;
}

export class Pictures {
  shown = 0;
  private readonly list = html("ul", { "aria-label": "Pictures" });
  readonly element: HTMLElement;

  constructor(
    private readonly id: string,
    private readonly actions: PictureActions,
  ) {
    this.element = html(
      "div",
      { class: "pictures" },
      this.list,
      html(
        "label",
        {},
        picker("Add another picture", actions.add),
        html("b", { "aria-hidden": "true" }, "+"),
        "Add its other side, its back, or its face up close",
      ),
    );
  }

  show(pictures: Likeness[]): void {
    this.shown = Math.min(this.shown, pictures.length - 1);
    this.lay(
      pictures.map(({ cut, file }) => cut?.file ?? file),
      this.shown,
    );
  }

  private readonly lay = whenChanged((files: string[], shown: number) => {
    const hadFocus = this.list.contains(document.activeElement);
    const items = files.map((file, index) => {
      const turn = () => {
        this.shown = index;
        this.actions.turn();
      };
      const state = { "aria-label": `Picture ${index + 1}`, "aria-pressed": `${index === shown}` };
      const discard = { class: "round", "aria-label": `Remove picture ${index + 1}` };
      return html(
        "li",
        {},
        button({ class: "thumb", ...state }, turn, art(heroFileUrl(this.id, file), "")),
        files.length > 1 && button(discard, () => this.actions.discard(index), "×"),
      );
    });
    setChildren(this.list, ...items);
    if (hadFocus) items[shown].querySelector("button")?.focus();
  });
}
