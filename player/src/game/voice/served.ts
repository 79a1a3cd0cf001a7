/** Orders where Inkwalk is running: Python hears and understands them. */
import type { Surroundings, Understanding } from "../../schema";
import { postJson } from "../../ui/api";
import { isStepped } from "../loop";
import type { Bar } from "./bar";
import { type Listener, type Press, SAYING } from "./listener";
import { Microphone } from "./microphone";
import { Utterance } from "./utterance";

const SHORTEST_SAMPLES = 4000;
const TOO_SHORT = "Hold it down for as long as you speak.";
const DOWNLOADING = "Fetching the speech model (290 MB, first use only).";

export class Served implements Listener {
  private readonly microphone = new Microphone();
  private mustDownload = false;

  constructor(private readonly bar: Bar) {}

  /** Has Python load its models, so that the first order is as quick as the rest. */
  warmUp(): void {
    if (isStepped()) return;
    postJson<boolean>("api/voice/warm-up", null).then((canHear) => {
      this.mustDownload = !canHear;
    }, console.warn);
  }

  read(text: string, surroundings: Surroundings): Promise<Understanding> {
    return postJson("api/voice/lines", { text, surroundings });
  }

  async listen({ released, surroundings }: Press): Promise<Understanding> {
    const { bar } = this;
    let [words, heard] = [SAYING.listening, 0];
    const utterance = new Utterance(surroundings(), (partial) => {
      words = partial;
    });
    void released.then(() => utterance.release());
    bar.show("opening", SAYING.opening);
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
    }
    bar.show("thinking", "…", this.mustDownload ? DOWNLOADING : "");
    const understood = await utterance.end(surroundings());
    this.mustDownload &&= !understood.heard;
    return understood;
  }

  dispose(): void {
    this.microphone.close();
  }
}
