/** Talking to the hero: hold F or the button to speak, or press T to type. */
import type { Surroundings, Understanding } from "../../schema";
import { Bar } from "./bar";
import type { Listener } from "./listener";
import { Obedience } from "./obedience";
import { Published } from "./published";
import type { Scene } from "./scene";
import { Served } from "./served";

/** Just within what the server takes. */
const LONGEST_SECONDS = 28;
const NOTHING_HEARD = "No words were heard. Try again, nearer to the microphone.";

type Asking = (surroundings: () => Surroundings) => Promise<Understanding | undefined>;

export class Voice {
  private readonly bar = new Bar({
    onOpen: () => this.listener.expect?.(),
    onLine: (text) => this.read(text),
  });
  private readonly listener: Listener;
  private readonly closing = new AbortController();
  private readonly obedience: Obedience;
  /** Set while the key or the button is held. */
  private release?: () => void;
  /** An answer is carried out only if no later line's has been. */
  private readonly lines = { begun: 0, obeyed: 0 };

  /** With a published book's phrase table, Python is never asked. */
  constructor(
    private readonly scene: Scene,
    phrasesUrl?: URL,
  ) {
    this.listener = phrasesUrl ? new Published(this.bar, phrasesUrl) : new Served(this.bar);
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

  warmUp(): void {
    this.listener.warmUp?.();
  }

  dispose(): void {
    this.closing.abort();
    this.release?.();
    this.listener.dispose();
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

  private read(text: string): void {
    this.bar.show("thinking", text);
    void this.attend((surroundings) => this.listener.read(text, surroundings()));
  }

  private hold(): void {
    if (this.release) return;
    const limit = setTimeout(() => this.release?.(), 1000 * LONGEST_SECONDS);
    const released = new Promise<void>((resolve) => {
      this.release = () => {
        clearTimeout(limit);
        this.release = undefined;
        resolve();
      };
    });
    void this.attend((surroundings) => this.listener.listen({ released, surroundings }));
  }

  private async attend(ask: Asking): Promise<void> {
    const line = ++this.lines.begun;
    const tell = (words: string, note: string) => {
      if (line === this.lines.begun) this.bar.show("idle", words, note);
    };
    let { moment } = this.obedience;
    try {
      const understood = await ask(() => {
        ({ moment } = this.obedience);
        return moment.surroundings;
      });
      const isStale = this.closing.signal.aborted || line < this.lines.obeyed;
      if (!understood || isStale || !this.scene.isPlaying) return;
      this.lines.obeyed = line;
      this.obedience.obey(understood, moment);
      tell(understood.heard, understood.heard ? understood.note : NOTHING_HEARD);
    } catch (error) {
      tell("", error instanceof Error ? error.message : `${error}`);
    }
  }
}
