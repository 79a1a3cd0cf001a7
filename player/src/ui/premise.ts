/** What the story is written from. The page has filled it in, so Enter alone steps in. */
import type { Adventure, Choices, PageReading, PlotOffer } from "../schema";
import { cutout } from "./cutout";
import { button, html } from "./dom";
import { wholest } from "./outlines";

/** As the server has them. */
const LONGEST = { name: 32, line: 160 };

export interface Printed {
  url: string;
  reading: PageReading;
}

export class PremiseForm {
  readonly element = html("div", { class: "premise" });
  private readonly names: HTMLInputElement[];
  private readonly trouble: HTMLInputElement | HTMLTextAreaElement;
  private readonly wish: HTMLInputElement;

  constructor(adventure: Adventure, page: Printed) {
    const { premise } = adventure;
    const fields = Object.entries(premise.names).map(([key, name]) =>
      nameField(adventure, page, key, name),
    );
    this.names = fields.map(({ input }) => input);
    this.trouble = html(
      "textarea",
      { rows: 2, maxlength: LONGEST.line, dir: "auto" },
      premise.trouble,
    );
    this.trouble.addEventListener("keydown", (event) => {
      if ((event as KeyboardEvent).key !== "Enter" || (event as KeyboardEvent).isComposing) return;
      event.preventDefault();
      this.trouble.form?.requestSubmit();
    });
    const placeholder = "such as: they all become friends";
    this.wish = html("input", {
      value: premise.wish,
      maxlength: LONGEST.line,
      dir: "auto",
      placeholder,
    });
    const listOf = (some: typeof fields) =>
      html("div", { class: "names" }, ...some.map(({ label }) => label));
    const things = fields.filter(({ isFigure }) => !isFigure);
    const summary = things.map(({ input }) => input.value).join(", ");
    this.element.append(
      listOf(fields.filter(({ isFigure }) => isFigure)),
      things.length
        ? html("details", {}, html("summary", {}, `Also: ${summary}`), listOf(things))
        : "",
      html("label", {}, html("span", {}, "As drawn, what goes wrong"), this.trouble),
      html(
        "label",
        {},
        html("span", {}, "I wish that… ", html("i", {}, "(if you like)")),
        this.wish,
      ),
    );
  }

  /** Only what the reader has altered. A name that was rubbed out stays as it was. */
  changes(): Partial<Choices> {
    const isAltered = (field: HTMLInputElement | HTMLTextAreaElement) =>
      field.value.trim() !== field.defaultValue.trim();
    const renamed = this.names.filter((field) => isAltered(field) && field.value.trim());
    return {
      ...(renamed.length && {
        names: Object.fromEntries(renamed.map(({ name, value }) => [name, value.trim()])),
      }),
      ...(isAltered(this.trouble) && { trouble: this.trouble.value.trim() }),
      ...(isAltered(this.wish) && { wish: this.wish.value.trim() }),
    };
  }
}

function nameField({ hero, world }: Adventure, page: Printed, key: string, value: string) {
  const thing = world.place.things[Number(key.replace("thing-", ""))];
  const what = key === "hero" ? "hero" : thing?.label || thing?.kind || "thing";
  const drawn = key !== "hero" ? thing?.character : hero.guest ? null : hero.character;
  const character = page.reading.characters[drawn ?? -1];
  const input = html("input", {
    name: key,
    value,
    maxlength: LONGEST.name,
    dir: "auto",
    placeholder: "a name?",
  });
  const face = character && cutout(page.url, page.reading.size, wholest(character));
  const label = html(
    "label",
    { class: "name" },
    face && html("span", { class: "face" }, face),
    html("span", {}, `The ${what}`),
    input,
  );
  return { label, input, isFigure: !thing || ["person", "animal"].includes(thing.kind) };
}

export function offersOf(offers: PlotOffer[], choose: (plot: string) => void): HTMLElement {
  const cards = offers.map(({ plot, title, summary }) =>
    button({ class: "offer" }, () => choose(plot), html("b", {}, title), summary),
  );
  const lead = html("p", { role: "status" }, "No plot grants just that wish. These come nearest:");
  return html("div", { class: "offers" }, lead, ...cards);
}
