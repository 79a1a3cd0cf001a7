/** The buttons to speak and to type, the typed line, and the balloon with what was heard. */
import "./voice.css";
import { box, button, key, shape, TAIL } from "../hud/shapes";

const MAX_CHARACTERS = 500;
const SHOWN_SECONDS = { words: 5, note: 9 };
const METER_BARS = 9;

export type Activity = "idle" | "opening" | "listening" | "thinking";

interface Typing {
  onOpen(): void;
  onLine(text: string): void;
}

export class Bar {
  readonly element: HTMLElement;
  readonly speak = button("speak", () => {}, key("F"), "hold to speak");
  private readonly type = button("type", () => this.openLine(), key("T"), "type");
  private readonly words = box("words");
  private readonly note = box("aside");
  private readonly meter = box("meter", ...Array.from({ length: METER_BARS }, () => box("level")));
  private readonly balloon = box("said", this.meter, this.words, shape("tail", TAIL));
  private readonly line = document.createElement("input");
  private readonly form = document.createElement("form");
  private fading?: ReturnType<typeof setTimeout>;

  constructor(private readonly typing: Typing) {
    const { line, form } = this;
    Object.assign(line, { maxLength: MAX_CHARACTERS, autocomplete: "off", enterKeyHint: "send" });
    line.autocapitalize = "off";
    line.placeholder = "Spin twice, then lie down";
    line.ariaLabel = "An order for the hero";
    form.append(line);
    form.hidden = true;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = line.value.trim();
      line.blur();
      if (text) typing.onLine(text);
    });
    // What is typed here is not for the game's keys.
    line.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.key === "Escape") line.blur();
    });
    line.addEventListener("blur", () => {
      form.hidden = true;
    });
    const news = box("news", this.note, this.balloon);
    news.ariaLive = "polite";
    this.meter.ariaHidden = "true";
    this.element = box("voice", news, form, box("voice-keys", this.speak, this.type));
    this.show("idle", "");
  }

  /** Adds these above the line. */
  insert(...parts: HTMLElement[]): void {
    this.form.before(...parts);
  }

  openLine(): void {
    this.typing.onOpen();
    this.form.hidden = false;
    this.line.value = "";
    this.line.focus({ preventScroll: true });
  }

  /** While idle, it is shown for a few seconds. */
  show(activity: Activity, words: string, note = ""): void {
    clearTimeout(this.fading);
    this.element.dataset.activity = activity;
    this.speak.ariaPressed = `${activity === "opening" || activity === "listening"}`;
    [this.words.textContent, this.note.textContent] = [words, note];
    [this.balloon.hidden, this.note.hidden] = [!words, !note];
    const seconds = SHOWN_SECONDS[note ? "note" : "words"];
    if (activity === "idle" && (words || note))
      this.fading = setTimeout(() => this.show("idle", ""), 1000 * seconds);
  }

  /** Moves the meter along by one bar. */
  measure(samples: Int16Array): void {
    const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const bar = box("level");
    bar.style.scale = `1 ${0.15 + 0.85 * Math.sqrt(peak / 2 ** 15)}`;
    this.meter.firstChild?.remove();
    this.meter.append(bar);
  }

  dispose(): void {
    clearTimeout(this.fading);
    this.element.remove();
  }
}
