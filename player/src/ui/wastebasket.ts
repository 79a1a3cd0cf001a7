/** What has been taken off the shelf, to be put back or thrown out for good. */
import type { Removed } from "../schema";
import { call } from "./api";
import { button, html, setChildren } from "./dom";
import { dismissProblem, offerUndo, tellProblem } from "./notice";

const WASTEBASKET = "api/wastebasket";
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export class Wastebasket {
  private readonly summary = html("summary");
  private readonly list = html("ul");
  private readonly empty = button({ class: "link" }, () => this.throwOut(this.held), "Empty it");
  readonly element = html(
    "details",
    { class: "wastebasket", hidden: "" },
    this.summary,
    html("div", { class: "frame" }, this.list, this.empty),
  );
  private held: Removed[] = [];

  constructor(private readonly refresh: () => Promise<void>) {
    this.look().catch(console.warn); // The shelf says so if the server is gone.
  }

  /** Follows a request that takes the book or hero `id` off the shelf. */
  take(id: string, removal: Promise<void>, words: string): Promise<void> {
    return this.after(removal).then((isDone) => {
      const removed = this.held.find(({ of }) => of === id);
      if (isDone && removed) offerUndo(words, () => this.putBack(removed));
    });
  }

  private putBack({ id }: Removed): void {
    dismissProblem();
    void this.after(call(`${WASTEBASKET}/${id}/restore`, { method: "POST" }));
  }

  private throwOut(all: Removed[]): void {
    const what = all.length > 1 ? `these ${all.length}` : `“${all[0].title}”`;
    if (!confirm(`Throw out ${what} for good? That cannot be undone.`)) return;
    dismissProblem();
    void this.after(
      Promise.all(all.map(({ id }) => call(`${WASTEBASKET}/${id}`, { method: "DELETE" }))),
    );
  }

  private async after(request: Promise<unknown>): Promise<boolean> {
    const isDone = await request.then(() => true, tellProblem);
    await Promise.all([this.look().catch(tellProblem), this.refresh()]);
    return isDone === true;
  }

  private async look(): Promise<void> {
    this.held = await (await call(WASTEBASKET)).json();
    this.element.hidden = !this.held.length;
    this.summary.textContent = `Wastebasket (${this.held.length})`;
    setChildren(this.list, ...this.held.map((removed) => this.row(removed)));
  }

  private row(removed: Removed): HTMLElement {
    const { title, kind, at } = removed;
    const action = (className: string, label: string, act: () => void) =>
      button({ class: className, "aria-label": `${label}: ${title}` }, act, label);
    return html(
      "li",
      {},
      html(
        "p",
        {},
        html("b", {}, title),
        html("small", {}, `A ${kind} · ${WHEN.format(at * 1000)}`),
      ),
      action("action plain", "Put back", () => this.putBack(removed)),
      action("link", "Throw out", () => this.throwOut([removed])),
    );
  }
}
