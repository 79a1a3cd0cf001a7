/** The inspector: a hero's actions, its time, and ways of looking at it. */
import "./inspector.css";
import { button, type Child, html, setChildren, whenChanged } from "../../ui/dom";
import type { Stage } from "../drawing/stage";
import { LOOKS } from "../figure/figure";
import { actionButtons, spoken } from "./actions";
import type { Star } from "./star";

export interface HeroLink {
  name: string;
  url: string;
}

export interface InspectorOptions {
  star: Star;
  stage: Stage;
  /** The hero that is on the stage. */
  first: HeroLink;
  perform(action: string): void;
  onSwap(hero: HeroLink): void;
  onError(error: unknown): void;
}

function slider(label: string, min: number, step: number, max: number, set: (to: number) => void) {
  const input = html("input", { type: "range", min, step, max, "aria-label": label });
  const reading = html("output");
  input.addEventListener("input", () => set(input.valueAsNumber));
  const show = whenChanged((value: number, text: string, most = max) => {
    input.max = `${most}`;
    input.valueAsNumber = value;
    reading.textContent = input.ariaValueText = text;
  });
  return {
    row: (name: Child = label) =>
      html("div", { class: "dial" }, html("span", {}, name), input, reading),
    show,
  };
}

export class Inspector {
  readonly element: HTMLElement;
  /** Beside the choice of hero, for the page's own buttons. */
  readonly tools = html("div", { class: "billing" });
  private readonly heroes: HeroLink[] = [];
  private shown: HeroLink;
  private readonly chooser = html("select", { "aria-label": "Hero" });
  private readonly actions = html("div", { class: "actions" });
  private buttons = new Map<string, HTMLButtonElement>();
  private readonly figures = html("p", { class: "figures" });
  private readonly playing = html("span", { class: "playing" });
  private readonly pause = this.control(() => {
    const { star } = this.options;
    if (star.isRunning) star.isPaused = true;
    else star.resume();
  });
  private readonly compare = this.control(() => {
    this.options.star.isComparing = !this.options.star.isComparing;
  }, "Picture");
  private readonly looks = LOOKS.map((look) =>
    this.control(() => {
      this.options.star.figure.look = look;
    }, look),
  );
  private readonly time = slider("Time", 0, 0.01, 1, (seconds) => {
    const { star } = this.options;
    star.scrub(star.figure.actor.action, seconds);
  });
  private readonly speed = slider("Speed", 0.1, 0.05, 2, (speed) => {
    this.options.star.speed = speed;
  });
  private readonly density = slider("Density", 0.05, 0.05, 1, (density) => {
    this.options.star.figure.skin.density = density;
  });

  constructor(private readonly options: InspectorOptions) {
    this.shown = options.first;
    this.offer([options.first]);
    this.tools.append(this.chooser);
    this.chooser.addEventListener(
      "change",
      () => void this.choose(this.heroes[this.chooser.selectedIndex]),
    );
    this.compare.title = "The source picture beside the model, from the same angle";
    this.element = html(
      "aside",
      { class: "inspector", "aria-label": "Inspector" },
      this.tools,
      this.actions,
      html(
        "div",
        { class: "dials" },
        html(
          "div",
          { class: "looks", role: "group", "aria-label": "Show" },
          ...this.looks,
          this.compare,
        ),
        this.time.row(this.pause),
        this.speed.row(),
        this.density.row(),
        html("div", { class: "readings" }, this.playing, this.figures),
      ),
    );
    this.element.addEventListener("input", () => this.update());
    this.listActions();
  }

  /** Adds to the heroes that can be switched to. */
  offer(heroes: HeroLink[]): void {
    const where = ({ url }: HeroLink) => new URL(url, location.href).href;
    for (const hero of heroes) {
      if (this.heroes.some((known) => where(known) === where(hero))) continue;
      this.heroes.push(hero);
      this.chooser.append(html("option", {}, hero.name));
    }
  }

  async choose(hero: HeroLink): Promise<void> {
    const { star, onSwap, onError } = this.options;
    this.offer([hero]);
    try {
      if (!(await star.swap(new URL(hero.url, location.href)))) return;
      this.shown = hero;
      this.listActions();
      onSwap(hero);
    } catch (error) {
      onError(error);
    }
    this.chooser.selectedIndex = this.heroes.findIndex(({ url }) => url === this.shown.url);
  }

  update(): void {
    const { star, stage } = this.options;
    const { look, skin, actor, file } = star.figure;
    const { move, time } = actor.playback.current;
    this.time.show(time, `${time.toFixed(2)} s`, move.seconds);
    this.speed.show(star.speed, `${star.speed.toFixed(2)}×`);
    this.density.show(skin.density, `${Math.round(100 * skin.density)}%`);
    this.showState(
      move.name,
      star.isRunning,
      look,
      star.portrait && star.isComparing,
      star.figure.mesh.id,
    );
    this.showFigures(Math.round(skin.density * file.splats.numSplats), stage.frameRate.describe());
  }

  private readonly showState = whenChanged(
    (
      action: string,
      isRunning: boolean,
      look: string,
      isComparing: boolean | undefined,
      _hero: number,
    ) => {
      for (const [name, chip] of this.buttons) chip.ariaCurrent = `${name === action}`;
      this.playing.textContent = spoken(action);
      this.pause.textContent = isRunning ? "Pause" : "Play";
      this.looks.forEach((control, i) => {
        control.ariaPressed = `${LOOKS[i] === look}`;
      });
      this.compare.ariaPressed = `${Boolean(isComparing)}`;
      this.compare.disabled = isComparing === undefined;
    },
  );

  private readonly showFigures = whenChanged((splats: number, rate: string) => {
    this.figures.textContent = `${splats.toLocaleString("en")} splats · ${rate}`;
  });

  private control(action: () => void, label?: string): HTMLButtonElement {
    const act = () => {
      action();
      this.update();
    };
    return button({ class: "control" }, act, label);
  }

  private listActions(): void {
    const { star, perform } = this.options;
    const moves = star.actions.map((name) => star.figure.actor.playback.move(name));
    // While it is paused, choosing an action brings it up to be scrubbed.
    const { buttons, groups } = actionButtons(moves, (name) => {
      star.isComparing = false;
      if (star.isPaused) star.scrub(name, 0);
      else perform(name);
      this.update();
    });
    this.buttons = buttons;
    setChildren(this.actions, ...groups);
    this.update();
  }
}
