/** Talking to the hero: hold F to speak, or press T to type. Python does the understanding. */
import type { Understanding } from "../../schema";
import { postJson } from "../../ui/api";
import { isStepped } from "../loop";
import { Bar } from "./bar";
import { Microphone } from "./microphone";
import { type Moment, Obedience } from "./obedience";
import type { Scene } from "./scene";
import { Utterance } from "./utterance";

/** Just within what the server takes. */
const LONGEST_SECONDS = 28;
const SHORTEST_SAMPLES = 4000;
const TOO_SHORT = "Hold it down for as long as you speak.";
const NOTHING_HEARD = "No words were heard. Try again, nearer to the microphone.";
const DOWNLOADING = "Fetching the speech model (290 MB, first use only).";

export class Voice {
  private readonly bar = new Bar((text) => void this.attend(() => this.read(text)));
  private readonly microphone = new Microphone();
  private readonly closing = new AbortController();
  private readonly obedience: Obedience;
  /** Set while the key or the button is held. */
  private release?: () => void;
  /** An answer is carried out only if no later line's has been. */
  private readonly lines = { begun: 0, obeyed: 0 };
  private mustDownload = false;

  constructor(private readonly scene: Scene) {
    this.obedience = new Obedience(scene);
    const options = { signal: this.closing.signal };
    const { speak } = this.bar;
    addEventListener("keydown", (event) => this.keyDown(event), options);
    addEventListener("keyup", ({ code }) => this.keyUp(code), options);
    addEventListener("blur", () => this.release?.(), options);
    speak.addEventListener("pointerdown", ({ pointerId }) => {
      speak.setPointerCapture(pointerId);
      this.hold();
    });
    speak.addEventListener("lostpointercapture", () => this.release?.());
    speak.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  get element(): HTMLElement {
    return this.bar.element;
  }

  /** Has Python load its models, so that the first order is as quick as the rest. */
  warmUp(): void {
    if (isStepped()) return;
    postJson<boolean>("api/voice/warm-up", null).then((canHear) => {
      this.mustDownload = !canHear;
    }, console.warn);
  }

  dispose(): void {
    this.closing.abort();
    this.release?.();
    this.microphone.close();
    this.bar.dispose();
  }

  private keyDown(event: KeyboardEvent): void {
    const { code, target, ctrlKey, metaKey, altKey, repeat } = event;
    const field = "textarea, select, input:not([type=range], [type=checkbox], [type=radio])";
    const isTyping = target instanceof Element && target.matches(field);
    if (ctrlKey || metaKey || altKey || isTyping || !this.scene.isPlaying) return;
    if (code === "KeyT") this.bar.openLine();
    else if (code !== "KeyF" && !(code === "Space" && target === this.bar.speak)) return;
    else if (!repeat) this.hold();
    event.preventDefault();
  }

  private keyUp(code: string): void {
    if (code === "KeyF" || (code === "Space" && document.activeElement === this.bar.speak))
      this.release?.();
  }

  private hold(): void {
    if (!this.release) void this.attend(() => this.listen());
  }

  private async attend(ask: () => Promise<[Understanding, Moment]>): Promise<void> {
    const line = ++this.lines.begun;
    const tell = (words: string, note: string) => {
      if (line === this.lines.begun) this.bar.show("idle", words, note);
    };
    try {
      const [understood, moment] = await ask();
      if (this.closing.signal.aborted || !this.scene.isPlaying || line < this.lines.obeyed) return;
      this.lines.obeyed = line;
      this.obedience.obey(understood, moment);
      tell(understood.heard, understood.heard ? understood.note : NOTHING_HEARD);
    } catch (error) {
      tell("", error instanceof Error ? error.message : `${error}`);
    }
  }

  private async read(text: string): Promise<[Understanding, Moment]> {
    const { moment } = this.obedience;
    this.bar.show("thinking", text);
    return [await postJson("api/voice/lines", { text, surroundings: moment.surroundings }), moment];
  }

  private async listen(): Promise<[Understanding, Moment]> {
    const { bar } = this;
    const released = new Promise<void>((resolve) => {
      this.release = resolve;
    });
    const limit = setTimeout(() => this.release?.(), 1000 * LONGEST_SECONDS);
    let [words, heard] = ["Listening…", 0];
    const utterance = new Utterance(this.obedience.moment.surroundings, (partial) => {
      words = partial;
    });
    void released.then(() => utterance.release());
    bar.show("opening", "Opening the microphone…");
    try {
      await this.microphone.record(released, (samples) => {
        heard += samples.length;
        utterance.add(samples);
        bar.show("listening", words);
        bar.measure(samples);
      });
      if (heard < SHORTEST_SAMPLES) throw new Error(TOO_SHORT);
    } catch (error) {
      utterance.abandon();
      throw error;
    } finally {
      clearTimeout(limit);
      this.release = undefined;
    }
    const { moment } = this.obedience;
    bar.show("thinking", "…", this.mustDownload ? DOWNLOADING : "");
    const understood = await utterance.end(moment.surroundings);
    this.mustDownload &&= !understood.heard;
    return [understood, moment];
  }
}
