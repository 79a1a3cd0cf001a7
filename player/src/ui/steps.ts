/** The steps from page to book, as six small panels that are inked in one by one. */
import type { Job, PageReading, Progress } from "../schema";
import { button, html, svg } from "./dom";

/** In order, each with its name and an icon in a square of 40. */
export type StepIcons<Step extends string = string> = Record<Step, [string, string]>;

const STEPS: StepIcons<Progress["step"]> = {
  panels: ["Panels", "M6 6h28v11H6zM6 21h14l-3 13H6zM24 21h10v13H21z"],
  characters: ["Cast", "M20 6a14 14 0 1 0 .1 0zM15 16v3M25 16v3M13 24q7 7 14 0"],
  hero: ["Hero", "M20 4l5 10 11 2-8 8 2 11-10-5-10 5 2-11-8-8 11-2z"],
  world: ["World", "M3 33l12-21 8 13 4-6 10 14zM29 6a4 4 0 1 0 .1 0z"],
  story: ["Quest", "M11 35V5M11 7q6-3 11 0t11 0v15q-6 3-11 0t-11 0z"],
  save: ["Book", "M20 11Q13 5 4 8v22q9-3 16 3 7-6 16-3V8q-9-3-16 3zv22"],
};

function counted(count: number, noun: string): string {
  return `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;
}

function findings({ panels, balloons, characters }: PageReading, withCast: boolean): string {
  const found = counted(panels.length, "panel");
  if (!withCast) return `Found ${found}.`;
  const cast = counted(characters.length, "character");
  return `Found ${found}, ${counted(balloons.length, "balloon")} and ${cast}.`;
}

function stepsDone({ progress }: Job): number {
  return progress ? Object.keys(STEPS).indexOf(progress.step) + Number(progress.done) : -1;
}

/** The step in hand counts for half, so that a bar moves as soon as work starts. */
export function shareDone(job: Job): number {
  return (Math.max(stepsDone(job), 0) + 0.5) / Object.keys(STEPS).length;
}

export function placeInLine({ ahead }: Job): string {
  return ahead > 1 ? `Waiting, with ${ahead} ahead` : "Next in line";
}

export class StepRow {
  readonly element = html("ol");

  constructor(steps: StepIcons) {
    for (const [name, d] of Object.values(steps)) {
      const icon = svg("svg", { viewBox: "0 0 40 40" }, svg("path", { d }));
      this.element.append(html("li", {}, icon, name));
    }
  }

  show(finished: number): void {
    for (const [index, cell] of [...this.element.children].entries()) {
      cell.classList.toggle("is-done", index < finished);
      cell.ariaCurrent = index === finished ? "step" : null;
    }
  }
}

export class Steps {
  private readonly row = new StepRow(STEPS);
  private readonly label = html("h2", { role: "status" });
  private readonly found = html("p");
  readonly element = html(
    "section",
    { class: "frame card steps" },
    html("span", { class: "caption" }, "Meanwhile, at the drawing board…"),
    this.label,
    this.row.element,
    this.found,
  );

  constructor(cancel: () => void) {
    const link = button({ class: "link" }, cancel, "Cancel");
    this.element.append(html("div", { class: "small-print" }, link));
  }

  show(job: Job): void {
    const { state, progress, ahead } = job;
    const finished = stepsDone(job);
    this.row.show(finished);
    const waiting = ahead ? placeInLine(job) : "Clearing the desk";
    const idle = state === "waiting" ? waiting : "Sharpening the pencils";
    const label = `${progress?.label ?? idle}…`;
    if (this.label.textContent !== label) this.label.textContent = label;
    const withCast = finished > Object.keys(STEPS).indexOf("characters");
    this.found.textContent = progress?.reading
      ? findings(progress.reading, withCast)
      : "This takes under a minute. The very first page also downloads the models.";
  }
}
