/** The reader's leave for the browser's recogniser to hear them, and the way to take it back. */
import { box, button } from "../hud/shapes";
import { withStorage } from "../storage";
import type { Bar } from "./bar";

const KEPT_AS = "inkwalk-speech-allowed";
const QUESTION = "Speak to the hero?";
const TERMS =
  "Your browser turns your speech into words. To do so it may send your voice to its maker, " +
  "such as Google, Apple or Microsoft. It listens only while you hold the button, and you can " +
  "turn it off again. Typing sends nothing.";
const ALLOWED = "Speech is on. Hold the button while you speak.";
const WITHDRAWN = "Speech is off, and nothing is listening. You can still type.";

export class Consent {
  private readonly card = document.createElement("dialog");
  private readonly off = button("speech-off", () => this.withdraw(), "turn speech off");
  /** Stands in for what is kept, where the browser keeps nothing. */
  private wasGiven = false;

  constructor(
    private readonly bar: Bar,
    private readonly onWithdrawn: () => void,
  ) {
    const answers = box(
      "answers",
      button("allow", () => this.answer(true), "allow speech"),
      button("decline", () => this.answer(false), "no, I will type"),
    );
    this.card.append(box("question", QUESTION), box("terms", TERMS), answers);
    Object.assign(this.card, { className: "iw-consent", ariaLabel: QUESTION, tabIndex: -1 });
    // What is pressed here is not for the game's keys.
    this.card.addEventListener("keydown", (event) => event.stopPropagation());
    this.off.hidden = !this.isGiven;
    bar.insert(this.card, this.off);
  }

  /** Read afresh each time, as it may have been withdrawn in another tab. */
  get isGiven(): boolean {
    return withStorage(() => localStorage.getItem(KEPT_AS) !== null) ?? this.wasGiven;
  }

  ask(): void {
    document.exitPointerLock?.();
    this.bar.show("idle", "");
    this.card.showModal();
    // Not on a button, which the key that is still held could press.
    this.card.focus({ preventScroll: true });
  }

  private answer(isGiven: boolean): void {
    this.keep(isGiven);
    this.card.close();
    if (isGiven) this.bar.show("idle", "", ALLOWED);
    else this.bar.openLine();
  }

  private withdraw(): void {
    this.keep(false);
    this.onWithdrawn();
    this.bar.show("idle", "", WITHDRAWN);
  }

  private keep(isGiven: boolean): void {
    this.wasGiven = isGiven;
    this.off.hidden = !isGiven;
    withStorage(() =>
      isGiven ? localStorage.setItem(KEPT_AS, "yes") : localStorage.removeItem(KEPT_AS),
    );
  }
}
