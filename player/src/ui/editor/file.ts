/** The tab that shows the story's file as a text editor would. */
import { html } from "../dom";
import type { Draft } from "./draft";

export class FileTab {
  private readonly numbers = html("pre", { "aria-hidden": "true" });
  private readonly area = html("textarea", {
    "aria-label": "The story file",
    spellcheck: "false",
    wrap: "off",
  });
  readonly element = html("div", { class: "editor-file" }, this.numbers, this.area);

  constructor(private readonly draft: Draft) {
    const { area, numbers } = this;
    area.addEventListener("input", () => {
      draft.text = area.value;
      draft.touch("text");
    });
    area.addEventListener("scroll", () => {
      numbers.scrollTop = area.scrollTop;
    });
  }

  show(): void {
    const { text, proof } = this.draft;
    if (this.area.value !== text) this.area.value = text;
    const lines = text.split("\n").map((_, index) => `${index + 1}\n`);
    const wrong = (proof.mistake?.line ?? 0) - 1;
    if (wrong < 0) this.numbers.replaceChildren(lines.join(""));
    else
      this.numbers.replaceChildren(
        lines.slice(0, wrong).join(""),
        html("mark", {}, lines[wrong]),
        lines.slice(wrong + 1).join(""),
      );
    this.numbers.scrollTop = this.area.scrollTop;
  }

  goTo(line: number): void {
    const { area } = this;
    const lines = area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    area.focus();
    area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    area.scrollTop = (area.scrollHeight * line) / lines.length - area.clientHeight / 2;
  }
}
