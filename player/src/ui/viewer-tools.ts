/** The strip under the orbit view: clips, time, guides and the way back to the first view. */
import type { Orbit } from "../orbit";
import type { Timeline } from "../orbit/timeline";
import { button, html, whenChanged } from "./dom";

const GUIDES = [
  ["mesh", "Mesh"],
  ["bones", "Bones"],
] as const;
const SCRUB_STEP_SECONDS = 0.01;

export class ViewerTools {
  readonly element: HTMLElement;
  private readonly timeline: Timeline;
  private readonly play = button({ class: "action play" }, () => {
    this.timeline.toggle();
    this.update();
  });
  private readonly scrubber = html("input", {
    type: "range",
    step: SCRUB_STEP_SECONDS,
    "aria-label": "Time",
  });
  private readonly clock = html("span", { class: "clock" });

  constructor({ timeline, guides, viewpoint }: Orbit) {
    this.timeline = timeline;
    this.scrubber.addEventListener("input", () => {
      timeline.scrub(this.scrubber.valueAsNumber);
      this.update();
    });
    const toggles = GUIDES.filter(([guide]) => guide in guides).map(([guide, label]) => {
      const flip = () => {
        guides[guide] = !guides[guide];
        toggle.ariaPressed = `${guides[guide]}`;
      };
      const toggle = button({ class: "action plain", "aria-pressed": "false" }, flip, label);
      return toggle;
    });
    const reset = button({ class: "action plain" }, () => viewpoint.reset(), "Reset view");
    this.element = html(
      "footer",
      {},
      timeline.durations.size > 0 &&
        html("div", { class: "transport" }, this.play, this.clips(), this.scrubber, this.clock),
      html("div", { class: "switches" }, ...toggles, reset),
    );
    this.update();
  }

  update(): void {
    const { isPlaying, seconds, duration } = this.timeline;
    this.showState(isPlaying, duration);
    this.showTime(seconds);
  }

  private readonly showState = whenChanged((isPlaying: boolean, duration: number) => {
    this.play.textContent = isPlaying ? "Pause" : "Play";
    this.play.disabled = this.scrubber.disabled = duration === 0;
    this.scrubber.max = `${duration}`;
  });

  private readonly showTime = whenChanged((seconds: number) => {
    this.scrubber.valueAsNumber = seconds;
    this.clock.textContent = `${seconds.toFixed(2)} s`;
  });

  private clips(): HTMLSelectElement {
    const clips = [...this.timeline.durations.keys(), null];
    const labels = clips.map((clip) => clip?.replaceAll("_", " ") ?? "rest pose");
    const options = labels.map((label) => html("option", {}, label));
    const select = html("select", { class: "action plain", "aria-label": "Clip" }, ...options);
    select.addEventListener("change", () => {
      this.timeline.choose(clips[select.selectedIndex]);
      this.update();
    });
    return select;
  }
}
