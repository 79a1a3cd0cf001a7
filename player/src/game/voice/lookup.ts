/** Looks a line up in a published book's phrase table. All that is known of English is in that. */
import type { Order, PhraseTable, Sense, Surroundings, Understanding } from "../../schema";

type Roles = Sense["roles"];
type Effect = PhraseTable["states"][string][number][2];
type Way = [Effect, Partial<Order>][];

interface Chunk {
  words: string[];
  roles: Roles;
}

const UNKNOWN: Roles = { unknown: {}, word: {} };
const END: Chunk = { words: [], roles: { end: {} } };
const PLAIN: Order = { action: "", target: null, times: 1, seconds: null, speed: null };

export class Lookup {
  private readonly rewrites: [RegExp, string][];
  private readonly slips = new Map<string, string>();
  /** A phrase that only begins longer ones has no roles. */
  private readonly phrases = new Map<string, Roles | undefined>();

  constructor(private readonly table: PhraseTable) {
    this.rewrites = table.rewrites.map(([pattern, text]) => [new RegExp(pattern, "gu"), text]);
    for (const [word, slips] of Object.entries(table.slips))
      for (const slip of slips.split("|")) this.slips.set(slip, word);
    for (const { phrases, roles } of table.senses) {
      for (const phrase of phrases.split("|")) {
        for (const { index } of phrase.matchAll(/ /g))
          this.phrases.set(phrase.slice(0, index), this.phrases.get(phrase.slice(0, index)));
        this.phrases.set(phrase, roles);
      }
    }
  }

  read(heard: string, { things }: Surroundings): Understanding {
    const { table } = this;
    const refuse = (note: string) => ({ heard, orders: [], forbidden: [], note });
    const chunks = this.chunks(heard);
    const way = this.walk([...chunks, END]);
    if (!way) {
      const [word] = chunks.findLast(({ roles }) => roles === UNKNOWN)?.words ?? [];
      return refuse(`${word ? table.unknown_word.replace("{}", word) : ""} ${table.hint}`.trim());
    }
    const { orders, forbidden } = follow(way);
    if (orders.length > table.most_orders) return refuse(table.too_many);
    for (const order of orders) {
      const { action, target, speed } = order;
      const ruling = table.rulings[action] ?? table.rulings[`${action} ${target ?? ""}`];
      if (typeof ruling === "string") return refuse(ruling);
      if (ruling?.action)
        Object.assign(
          order,
          { action: ruling.action, target: ruling.target },
          { speed: speed ?? ruling.speed },
        );
      const names = table.things[order.target ?? ""];
      if (!names) continue;
      const thing = things?.find((one) => one.names.some((name) => names.includes(name)));
      if (!thing) return refuse(table.hint);
      order.target = thing.key;
    }
    return { heard, orders, forbidden, note: "" };
  }

  private chunks(text: string): Chunk[] {
    const words = this.rewrites
      .reduce((line, [from, to]) => line.replace(from, to), text.normalize("NFKC").toLowerCase())
      .split(" ")
      .flatMap((word) => (word ? (this.slips.get(word) ?? word).split(" ") : []));
    const chunks: Chunk[] = [];
    while (words.length) {
      const [length, roles] = this.longest(words, words[0], 1) ?? [1, UNKNOWN];
      chunks.push({ words: words.splice(0, length), roles });
    }
    return chunks;
  }

  /** The longest phrase that begins as `begun`, which took up `at` words. */
  private longest(words: string[], begun: string, at: number): [number, Roles] | undefined {
    if (!this.phrases.has(begun)) return undefined;
    const roles = this.phrases.get(begun);
    let best: [number, Roles] | undefined = roles && [at, roles];
    for (let next = at; next < words.length; next++) {
      const longer = this.longest(words, `${begun} ${words[next]}`, next + 1);
      if (longer && longer[0] > (best?.[0] ?? 0)) best = longer;
      if (!this.table.padding.includes(words[next])) break;
    }
    return best;
  }

  private walk(chunks: Chunk[], state = "line", at = 0, failed = new Set()): Way | undefined {
    if (at === chunks.length) return [];
    if (failed.has(`${state} ${at}`)) return undefined;
    for (const [role, to, effect] of this.table.states[state]) {
      const meaning = chunks[at].roles[role];
      const rest = meaning && this.walk(chunks, to, at + 1, failed);
      if (rest) return [[effect, meaning], ...rest];
    }
    failed.add(`${state} ${at}`);
    return undefined;
  }
}

function follow(way: Way): Pick<Understanding, "orders" | "forbidden"> {
  const [orders, forbidden]: [Order[], string[]] = [[], []];
  let [last, next] = [{ ...PLAIN }, { ...PLAIN }];
  let precedes = false;
  for (const [effect, meaning] of way) {
    if (effect === "amend") Object.assign(last, meaning);
    else if (effect === "hold") Object.assign(next, meaning);
    else if (effect === "forbid") forbidden.push(`${meaning.action}`);
    else if (effect === "drop") orders.pop();
    else if (effect === "precede") precedes = true;
    else if (effect === "add") {
      [last, next] = [{ ...next, ...meaning }, { ...PLAIN }];
      orders.splice(precedes ? -1 : orders.length, 0, last);
      precedes &&= orders.length === 1;
    }
  }
  return { orders, forbidden };
}
