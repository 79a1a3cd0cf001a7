/** Keeps a playthrough in the browser, so that the next visit to the same panel carries on from it. */
import type { Adventure, Deed, Graph, Snapshot, Stance } from "../../schema";
import { withStorage } from "../storage";

/** The state that these deeds lead to, unless they are not of this story. */
export function replay(graph: Graph, deeds: Deed[]): string | undefined {
  let state: string | undefined = graph.start;
  for (const { kind, name } of deeds) {
    if (kind !== "step" || state === undefined) continue;
    state = graph.states[state].edges.find(({ step }) => step === name)?.to;
  }
  return state;
}

/** FNV-1a. */
function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

function isPlace(position: unknown[]): boolean {
  return position.length === 3 && position.every(Number.isFinite);
}

function isStance({ position, yaw }: Stance): boolean {
  return isPlace(position) && Number.isFinite(yaw);
}

export class Progress {
  private readonly key: string;
  /** It changes with the story, the world or the hero. */
  private readonly edition: string;

  constructor(
    bookUrl: string,
    private readonly adventure: Adventure,
  ) {
    const { page, panel, graph, world, hero } = adventure;
    this.key = `inkwalk.progress.${bookUrl}#${page}.${panel}`;
    this.edition = [digest(JSON.stringify(graph)), world.splats, hero.file].join();
  }

  /** What was kept, unless the story has changed since, or it is damaged. */
  load(): Snapshot | undefined {
    return withStorage(() => {
      const kept = JSON.parse(localStorage.getItem(this.key) ?? "null");
      if (kept?.edition !== this.edition) return undefined;
      const snapshot: Snapshot = kept.snapshot;
      const { state, deeds, reader, hero, extras, toy } = snapshot;
      const stances = deeds.flatMap((deed) => [deed.reader, deed.hero]);
      const isWhole =
        [reader, hero, ...Object.values(extras), ...stances].every(isStance) &&
        (toy === null || isPlace(toy));
      return isWhole && state && replay(this.adventure.graph, deeds) === state
        ? snapshot
        : undefined;
    });
  }

  /** A story that is finished, or not begun, is played from its start next time. */
  keep(snapshot: Snapshot): void {
    const { start, states } = this.adventure.graph;
    if (snapshot.state === start || states[snapshot.state].marker === null) this.forget();
    else {
      const kept = JSON.stringify({ edition: this.edition, snapshot });
      withStorage(() => localStorage.setItem(this.key, kept));
    }
  }

  forget(): void {
    withStorage(() => localStorage.removeItem(this.key));
  }
}
