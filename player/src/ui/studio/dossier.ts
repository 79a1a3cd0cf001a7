/** The hero's card: its name and legs, how the work is going, and what can be done with it. */
import type { HeroProject, Job, Take } from "../../schema";
import { button, html, setChildren, whenChanged } from "../dom";
import { downloadUrl, type Edit, nameOf } from "../hero-api";
import { playgroundOf } from "../route";
import { type StepIcons, StepRow } from "../steps";
import { hasWebGl2 } from "../webgl";
import { booking } from "./booking";

const LONGEST_NAME = 32;
const STEPS: StepIcons = {
  figure: ["Cut out", "M14 26L33 6M26 26L7 6M10 25a5 5 0 1 0 .1 0zM30 25a5 5 0 1 0 .1 0z"],
  fit: ["Bones", "M12 23l11-11a5 5 0 1 1 8-3a5 5 0 1 1-3 8L17 28a5 5 0 1 1-8 3a5 5 0 1 1 3-8z"],
  lift: ["Stand up", "M20 4l5 10 11 2-8 8 2 11-10-5-10 5 2-11-8-8 11-2z"],
};
const LEGS = { quadruped: "Four legs", biped: "Two legs" } as const;

export interface DossierActions {
  edit(edit: Edit): void;
  make(quality: Take["quality"]): void;
}

export class Dossier {
  private readonly name = html("input", {
    maxlength: LONGEST_NAME,
    placeholder: "Give it a name",
    "aria-label": "Name",
    autocomplete: "off",
  });
  private readonly legs = (["quadruped", "biped"] as const).map((body) => {
    const choose = () => body !== this.body && this.actions.edit({ kind: "body", body });
    return button({ value: body }, choose, LEGS[body]);
  });
  private readonly status = html("h2", { role: "status" });
  private readonly steps = new StepRow(STEPS);
  private readonly bar = html("progress", { "aria-label": "Refining" });
  private readonly next = html("div", { class: "deeds" });
  readonly element = html(
    "section",
    { class: "frame card dossier" },
    html("span", { class: "caption" }, "Introducing…"),
    html("div", { class: "particulars" }, this.name, html("div", { class: "legs" }, ...this.legs)),
    this.next,
  );
  private body: Take["body"] = null;
  private storedName?: string;

  constructor(
    private readonly id: string,
    private readonly actions: DossierActions,
  ) {
    this.name.addEventListener("change", () =>
      actions.edit({ kind: "name", name: this.name.value }),
    );
  }

  show({ name, take }: HeroProject, work: Job | null): void {
    // Only a new name replaces what is in the box, which may be half typed.
    if ((name ?? "") !== this.storedName) this.name.value = this.storedName = name ?? "";
    this.body = take.body;
    for (const choice of this.legs) {
      choice.ariaPressed = `${choice.value === take.body}`;
      choice.disabled = take.body === null;
    }
    const progress = work?.hero_progress;
    const status = `${progress?.label ?? "Sharpening the scissors"}…`;
    if (this.status.textContent !== status) this.status.textContent = status;
    const isCut = take.pictures.every(({ cut, problem }) => cut || problem);
    this.steps.show(isCut ? (take.joints.length ? 2 : 1) : 0);
    this.bar.value = progress?.share ?? 0;
    const problem = take.pictures[0].problem;
    this.showNext(work?.kind ?? null, take.file && take.quality, problem, nameOf({ name }));
  }

  private readonly showNext = whenChanged(
    (work: Job["kind"] | null, made: string | null, problem: string | null, name: string) => {
      const make = (quality: Take["quality"]) => () => this.actions.make(quality);
      const plain = { class: "action plain" };
      this.next.classList.toggle("steps", work !== null);
      if (work === "refine") {
        const note = html("p", {}, "This takes some minutes. It goes on if you leave the page.");
        setChildren(this.next, this.status, this.bar, note, button(plain, make("quick"), "Stop"));
      } else if (work) setChildren(this.next, this.status, this.steps.element);
      else if (problem) setChildren(this.next, html("p", { class: "note" }, problem));
      else if (!made) setChildren(this.next, button(plain, make("quick"), "Try again"));
      else {
        const refine = button(plain, make("full"), made === "full" ? "Full quality" : "Refine it");
        refine.disabled = made === "full";
        refine.title = "Trains it from every side for a finer coat, in some minutes";
        const file = { href: downloadUrl(this.id), download: `${name}.glb` };
        setChildren(
          this.next,
          hasWebGl2() &&
            html("a", { class: "action loud", href: playgroundOf(this.id) }, "Go and play!"),
          booking(this.id),
          html("a", { ...plain, ...file }, "Download GLB"),
          refine,
        );
      }
    },
  );
}
