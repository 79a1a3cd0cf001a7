/** Whoever turns a line into orders: Python, or a published book's phrase table. */
import type { Surroundings, Understanding } from "../../schema";

/** One press of the key or the button. */
export interface Press {
  released: Promise<void>;
  /** As they are now. What is understood is carried out in the last that were asked for. */
  surroundings: () => Surroundings;
}

export interface Listener {
  /** Called once the reader is playing. */
  warmUp?(): void;
  /** Called when a line is about to be typed. */
  expect?(): void;
  /** Both reject with a message that is fit to show. */
  read(text: string, surroundings: Surroundings): Promise<Understanding>;
  /** Resolves to nothing if it did not listen. */
  listen(press: Press): Promise<Understanding | undefined>;
  dispose(): void;
}

export const SAYING = { opening: "Opening the microphone…", listening: "Listening…" };
export const MICROPHONE = {
  refused: "The microphone was refused. Allow it in the address bar, or type.",
  missing: "There is no microphone. Plug one in, or type.",
};
