/** The browser's own speech recogniser, which may be a service of the browser's maker. */
import { MICROPHONE } from "./listener";

/** TypeScript's library has this API's events, but not the recogniser. */
interface Recognition {
  lang: string;
  interimResults: boolean;
  onstart(): void;
  onresult(event: { results: SpeechRecognitionResultList }): void;
  onerror(event: { error: string }): void;
  onend(): void;
  start(): void;
  stop(): void;
  abort(): void;
}

/** One that has not answered this long after the release never will. */
const PATIENCE_SECONDS = 8;
const SILENCES = ["no-speech", "aborted"];
const FAILURES: Record<string, string> = {
  "not-allowed": MICROPHONE.refused,
  "audio-capture": MICROPHONE.missing,
  network: "This browser's speech recogniser cannot be reached. Check your connection, or type.",
};
const UNUSABLE = "This browser's speech recogniser is turned off. Type your order instead.";

function maker(): (new () => Recognition) | undefined {
  return Reflect.get(window, "SpeechRecognition") ?? Reflect.get(window, "webkitSpeechRecognition");
}

export function hasRecogniser(): boolean {
  return maker() !== undefined;
}

export class Recogniser {
  private current?: Recognition;

  /** Listens until the release or a pause, and resolves to the words. Rejects with a message. */
  hear(released: Promise<void>, onWords: (words: string) => void): Promise<string> {
    const Maker = maker();
    if (!Maker) return Promise.reject(new Error(UNUSABLE));
    this.abort();
    const recognition = new Maker();
    this.current = recognition;
    recognition.lang = navigator.languages.find((tag) => tag.startsWith("en-")) ?? "en-US";
    recognition.interimResults = true;
    return new Promise((resolve, reject) => {
      let words = "";
      recognition.onstart = () => onWords("");
      recognition.onresult = ({ results }) => {
        words = Array.from(results, ([{ transcript }]) => transcript.trim()).join(" ");
        onWords(words);
      };
      recognition.onerror = ({ error }) =>
        SILENCES.includes(error) ? resolve("") : reject(new Error(FAILURES[error] ?? UNUSABLE));
      recognition.onend = () => resolve(words);
      recognition.start();
      void released.then(() => {
        recognition.stop();
        setTimeout(() => {
          resolve("");
          recognition.abort();
        }, 1000 * PATIENCE_SECONDS);
      });
    });
  }

  abort(): void {
    this.current?.abort();
  }
}
