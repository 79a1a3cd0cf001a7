/** The editor's tabs, and the cards that unfold in them. */
import type { Place } from "../../schema";
import { button, type Child, html, setChildren } from "../dom";
import type { Bench } from "./bench";
import type { Draft } from "./draft";
import { endingsTab } from "./endings";
import { FileTab } from "./file";
import type { Stage } from "./stage";
import { stepsTab } from "./steps";
import { thingsTab } from "./things";

const FORMS = { Things: thingsTab, Steps: stepsTab, Endings: endingsTab };
const TABS = ["Things", "Steps", "Endings", "File"] as const;
type Tab = (typeof TABS)[number];

const CONTROLS = "summary, button, input, select, textarea";
const within = (id: string, outer: string) => id === outer || id.startsWith(`${outer}.`);

export class Forms {
  private readonly tabs = TABS.map((tab) =>
    button({ role: "tab" }, () => void this.turnTo(tab), tab),
  );
  private readonly sheet = html("div", { class: "editor-sheet frame", role: "tabpanel" });
  private readonly list = html("div", { role: "tablist" }, ...this.tabs);
  readonly element = html("div", { class: "editor-forms" }, this.list, this.sheet);
  /** The id of the innermost card that is open. */
  open = "";
  private tab: Tab = "Things";
  private readonly file: FileTab;
  private titles = new Map<HTMLElement, () => string>();

  constructor(
    private readonly draft: Draft,
    private readonly stage: Stage,
    private readonly place: Place,
    private readonly preview: Bench["preview"],
  ) {
    this.file = new FileTab(draft);
    this.sheet.addEventListener("input", () => this.tab !== "File" && draft.touch("story"));
    this.list.addEventListener("keydown", ({ key }) => {
      const by = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[key];
      const index = (TABS.indexOf(this.tab) + (by ?? 0)) % TABS.length;
      if (by) void this.turnTo(TABS[index]).then(() => this.tabs[index].focus());
    });
    this.draw();
  }

  async turnTo(tab: Tab, open = ""): Promise<void> {
    await this.draft.check().catch(this.draft.onError);
    this.tab = tab;
    this.open = open;
    this.draw();
    this.sheet.scrollTop = 0;
    this.cardOf(open)?.querySelector("summary")?.focus();
    this.draft.onChange();
  }

  async goTo(line: number): Promise<void> {
    await this.turnTo("File");
    this.file.goTo(line);
  }

  /** Brings headings and marks up to date, and leaves the blanks that are being typed in alone. */
  refresh(): void {
    const wrong = this.draft.proof.mistake?.key.join(".") ?? "";
    for (const [heading, title] of this.titles) {
      heading.textContent = title();
      const card = heading.closest("details");
      card?.classList.toggle("wrong", within(wrong, card.dataset.id ?? ""));
    }
    if (this.tab === "File") this.file.show();
  }

  private draw(): void {
    const { story } = this.draft;
    if (!story) this.tab = "File";
    for (const [index, element] of this.tabs.entries()) {
      element.ariaSelected = `${TABS[index] === this.tab}`;
      element.tabIndex = TABS[index] === this.tab ? 0 : -1;
    }
    this.sheet.ariaLabel = this.tab;
    this.titles = new Map();
    if (story && this.tab !== "File")
      setChildren(this.sheet, ...FORMS[this.tab](this.bench(story)));
    else setChildren(this.sheet, this.file.element);
    this.refresh();
  }

  private bench(story: Bench["story"]): Bench {
    const { draft, stage, place, preview } = this;
    return {
      story,
      get spots() {
        return draft.proof.spots;
      },
      place,
      vocabulary: draft.saved.vocabulary,
      stage,
      preview,
      changed: (id = "") => this.changed(id),
      card: (...parts) => this.card(...parts),
    };
  }

  /** The keyboard stays on the control that was used, or else goes to the open card. */
  private changed(id: string): void {
    const name = (control: Element | null) => control?.ariaLabel ?? control?.textContent;
    const [used, { scrollTop }] = [name(document.activeElement), this.sheet];
    this.open = id;
    this.draw();
    this.sheet.scrollTop = scrollTop;
    const controls = [...(this.cardOf(id) ?? this.sheet).querySelectorAll<HTMLElement>(CONTROLS)];
    (controls.find((one) => id && name(one) === used) ?? controls[0])?.focus();
    this.draft.touch("story");
  }

  private cardOf(id: string): HTMLElement | undefined {
    return [...this.sheet.querySelectorAll("details")].find(({ dataset }) => dataset.id === id);
  }

  private card(id: string, title: () => string, body: () => Child[], onOpen?: () => void) {
    const path = id.split(".");
    const heading = html("span");
    const inside = html("div", { class: "editor-card" });
    const summary = html("summary", {}, heading, path.length === 2 && html("code", {}, path[1]));
    // Cards of one name are exclusive.
    const card = html("details", { "data-id": id, name: `depth-${path.length}` }, summary, inside);
    this.titles.set(heading, title);
    card.open = within(this.open, id);
    if (card.open) setChildren(inside, ...body());
    card.addEventListener("toggle", () => {
      if (!card.open) return;
      if (!inside.hasChildNodes()) setChildren(inside, ...body());
      if (!within(this.open, id)) {
        this.open = id;
        onOpen?.();
      }
      this.draft.onChange();
    });
    return card;
  }
}
