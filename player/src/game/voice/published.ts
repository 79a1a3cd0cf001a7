/** Orders in a published book: its phrase table understands, and the browser hears if it may. */
import type { Surroundings, Understanding } from "../../schema";
import { fetchBytes } from "../downloads";
import type { Bar } from "./bar";
import { Consent } from "./consent";
import { type Listener, type Press, SAYING } from "./listener";
import { Lookup } from "./lookup";
import { hasRecogniser, Recogniser } from "./recogniser";

const NO_RECOGNISER = "This browser cannot turn speech into words. Type your order instead.";
const NO_TABLE = "The words that the hero knows could not be loaded. Check your connection.";

export class Published implements Listener {
  private readonly recogniser = new Recogniser();
  private readonly consent?: Consent;
  private lookup?: Promise<Lookup>;

  constructor(
    private readonly bar: Bar,
    private readonly tableUrl: URL,
  ) {
    if (hasRecogniser()) this.consent = new Consent(bar, () => this.recogniser.abort());
    else bar.speak.remove();
  }

  expect(): void {
    this.table.catch(() => {}); // `read` tries again, and tells of a failure.
  }

  async read(text: string, surroundings: Surroundings): Promise<Understanding> {
    return (await this.table).read(text, surroundings);
  }

  async listen({ released, surroundings }: Press): Promise<Understanding | undefined> {
    const { bar, consent } = this;
    if (!consent) throw new Error(NO_RECOGNISER);
    this.expect();
    // Asked on release, so that the finger which is lifted cannot land on an answer.
    if (!consent.isGiven) return released.then(() => void setTimeout(() => consent.ask()));
    bar.show("opening", SAYING.opening);
    const text = await this.recogniser.hear(released, (words) =>
      bar.show("listening", words || SAYING.listening),
    );
    return consent.isGiven ? this.read(text, surroundings()) : undefined;
  }

  dispose(): void {
    this.recogniser.abort();
  }

  private get table(): Promise<Lookup> {
    this.lookup ??= fetchBytes(this.tableUrl)
      .then((bytes) => new Lookup(JSON.parse(new TextDecoder().decode(bytes))))
      .catch((cause) => {
        this.lookup = undefined;
        throw new Error(NO_TABLE, { cause });
      });
    return this.lookup;
  }
}
