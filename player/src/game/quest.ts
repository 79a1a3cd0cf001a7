/** Follows the story's graph and keeps a record of what was done. */
import type { Deed, Edge, Graph, Spot, State } from "../schema";
import { distance, type Footing, onGround, type Place2D, stanceOf } from "./ground";

/** Tricks past this many go unrecorded, which keeps a snapshot far below the server's limit. */
const MAX_TRICKS = 1000;

export interface Offer {
  edge: Edge;
  spot: Spot;
  inReach: boolean;
}

export class Quest {
  stateName: string;
  readonly deeds: Deed[] = [];

  constructor(readonly graph: Graph) {
    this.stateName = graph.start;
  }

  get state(): State {
    return this.graph.states[this.stateName];
  }

  get finished(): boolean {
    return this.state.edges.length === 0;
  }

  get marker(): Spot | undefined {
    return this.state.marker === null ? undefined : this.graph.spots[this.state.marker];
  }

  /** What `actor` can do next: of several edges, the one nearest to being in reach. */
  offer(actor: Edge["actor"], reader: Place2D): Offer | undefined {
    const beyondReach = ({ spot }: Edge) => {
      const { position, reach } = this.graph.spots[spot];
      return distance(reader, onGround(position)) - reach;
    };
    const edge = this.state.edges
      .filter((candidate) => candidate.actor === actor)
      .sort((a, b) => beyondReach(a) - beyondReach(b))
      .at(0);
    return edge && { edge, spot: this.graph.spots[edge.spot], inReach: beyondReach(edge) <= 0 };
  }

  /** Returns false, and changes nothing, where the story has moved on since `edge` was offered. */
  follow(edge: Edge, reader: Footing, hero: Footing): boolean {
    const current = this.state.edges.find(({ step }) => step === edge.step);
    if (!current) return false;
    this.record("step", current.step, reader, hero);
    this.stateName = current.to;
    return true;
  }

  recordTrick(clip: string, reader: Footing, hero: Footing): void {
    if (this.deeds.length < MAX_TRICKS) this.record("trick", clip, reader, hero);
  }

  private record(kind: Deed["kind"], name: string, reader: Footing, hero: Footing): void {
    this.deeds.push({ kind, name, reader: stanceOf(reader), hero: stanceOf(hero) });
  }
}
