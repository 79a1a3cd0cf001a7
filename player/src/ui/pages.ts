/** A comic's pages, to choose the one to step into, or the one where the ending starts. */
import "./styles/desk.css";
import "./styles/pages.css";
import type { Volume } from "../schema";
import { getBook, makeBook, warmUp } from "./api";
import { playedPage } from "./collection";
import { button, html } from "./dom";
import { tellProblem } from "./notice";
import { addressOf, SHELF_ADDRESS } from "./route";
import { waysInto } from "./situation";
import { Thumbnails } from "./thumbnails";

const LEADS = {
  page: "Which page shall we walk into? Only that one is read.",
  ending: "On which page does the ending start? From there on, the pages redraw.",
};

export class Pages {
  readonly element = html("main", { class: "pages" });
  private readonly grid = html("ol", { "aria-label": "Pages" });
  private readonly thumbnails: Thumbnails;
  private cells: HTMLElement[] = [];

  constructor(
    private readonly id: string,
    private readonly purpose: keyof typeof LEADS,
  ) {
    this.thumbnails = new Thumbnails(id);
    this.grid.addEventListener("keydown", (event) => this.onKey(event));
    this.open().catch(tellProblem);
  }

  dispose(): void {
    this.thumbnails.stop();
    this.element.remove();
  }

  private async open(): Promise<void> {
    const shelf = html("a", { href: SHELF_ADDRESS, class: "action plain back" }, "Shelf");
    const header = html("header", {}, shelf);
    this.element.append(header);
    const volume = await getBook(this.id);
    if (!this.element.isConnected) return;
    document.title = `${volume.title} · Inkwalk`;
    const { book, page, job } = volume;
    const held = book?.pages.map(({ number }) => number).sort((a, b) => a - b) ?? [0];
    const numbers = volume.has_comic ? [...Array(volume.page_count).keys()] : held;
    const tags = tagsOf(volume);
    this.cells = numbers.map((number) => this.cell(volume, number, tags.get(number) ?? []));
    for (const cell of this.cells) this.grid.append(html("li", {}, cell));
    header.append(html("h1", {}, volume.title), this.jump(numbers));
    if (page !== null) {
      header.append(
        html("a", { href: addressOf(this.id), class: "action plain" }, `Back to page ${page + 1}`),
      );
    }
    this.element.append(html("p", { class: "caption lead" }, LEADS[this.purpose]), this.grid);
    this.goTo(Math.max(0, numbers.indexOf(page ?? 0)));
    if (page === null && job?.error) tellProblem(job.error);
    if (volume.has_comic) warmUp("models");
  }

  private cell({ page }: Volume, number: number, tags: string[]): HTMLElement {
    const cell = button(
      { class: "leaf", tabindex: -1 },
      () => cell.ariaDisabled !== "true" && this.choose(number, page).catch(tellProblem),
      html("span", { class: "folio" }, html("span", { class: "unseen" }, "Page "), `${number + 1}`),
      html("span", { class: "tags" }, ...tags.map((tag) => html("span", {}, tag))),
    );
    if (number === page) cell.ariaCurrent = "page";
    if (this.purpose === "ending" && number < (page ?? 0)) cell.ariaDisabled = "true";
    this.thumbnails.watch(cell, number);
    return cell;
  }

  private async choose(number: number, open: number | null): Promise<void> {
    if (this.purpose === "ending") await makeBook(this.id, { ending_at: number });
    else if (number !== open) await makeBook(this.id, { page: number });
    location.hash = addressOf(this.id);
  }

  private jump(numbers: number[]): HTMLElement {
    const field = html("input", {
      type: "number",
      min: 1,
      max: numbers[numbers.length - 1] + 1,
      required: "",
    });
    const form = html("form", {}, html("label", {}, "Go to page ", field));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.goTo(numbers.findIndex((number) => number >= field.valueAsNumber - 1));
    });
    return form;
  }

  /** The pages are one stop of the Tab key, and the arrows move among them. */
  private onKey(event: KeyboardEvent): void {
    const columns = getComputedStyle(this.grid).gridTemplateColumns.split(" ").length;
    const all = this.cells.length;
    const ways = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -all,
      End: all,
    };
    if (!(event.key in ways)) return;
    event.preventDefault();
    const to =
      this.cells.indexOf(event.target as HTMLElement) + ways[event.key as keyof typeof ways];
    this.goTo(Math.min(Math.max(to, 0), all - 1));
  }

  private goTo(index: number): void {
    this.grid.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    this.cells[index].tabIndex = 0;
    this.cells[index].focus();
  }
}

/** What the book holds of each page, by its number. */
function tagsOf({ book }: Volume): Map<number, string[]> {
  const counted = (count: number, one: string, many: string) =>
    count ? [count > 1 ? `${count} ${many}` : one] : [];
  const tags = book?.pages.map(({ number }, index): [number, string[]] => {
    const ways = waysInto(book).filter(({ page }) => page === index);
    const endings = book.endings.filter((ending) => playedPage(ending) === index);
    const redraws = book.adventure.ending_pages.includes(index);
    return [
      number,
      [
        ...counted(ways.length, "Way in", "ways in"),
        ...counted(endings.length, "1 ending", "endings"),
        ...(redraws ? ["Redraws"] : []),
      ],
    ];
  });
  return new Map(tags);
}
