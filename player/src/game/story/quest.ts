/** Follows the story's graph and keeps a record of what was done. */
import type { Cue, Deed, Edge, Graph, Obstacle, Spot, State } from "../../schema";
import { turnBetween } from "../easing";
import { bearing, distance, type Footing, onGround, stanceOf } from "../place/ground";
import { replay } from "./progress";

/** Tricks past this many go unrecorded, which keeps a snapshot far below the server's limit. */
const MAX_TRICKS = 1000;
/** Of two things in reach, one that works comes first unless it is this many radians further round. */
const OBSTACLE_HANDICAP = 1;

/** As `ReaderAction` in `inkwalk.schema.story`. */
// biome-ignore format: a list of words
const READER_ACTIONS = ["talk", "take", "give", "put", "unlock", "open", "strike", "pet", "throw", "shoo", "go"] as const;
export type ReaderAction = (typeof READER_ACTIONS)[number];

export function isReaderAction(action: string): action is ReaderAction {
  return READER_ACTIONS.some((known) => known === action);
}

/** Something to try: an edge, which works, or an obstacle, which does not. */
export interface Offer {
  actor: Edge["actor"];
  action: string;
  prompt: string;
  cue: Cue | null;
  /** The name of `spot`. */
  at: string;
  spot: Spot;
  inReach: boolean;
  edge?: Edge;
  obstacle?: Obstacle;
}

/** Where spots are now. */
export interface Whereabouts {
  at(name: string): Spot;
  /** Whether a wall keeps the reader from it, however near it is. */
  isWalledOff(spot: Spot): boolean;
}

export class Quest {
  stateName: string;
  deeds: Deed[] = [];

  constructor(readonly graph: Graph) {
    this.stateName = graph.start;
  }

  get state(): State {
    return this.graph.states[this.stateName];
  }

  /** Optional steps may be left. */
  get finished(): boolean {
    return this.state.marker === null;
  }

  /** Goes to where these deeds lead, as if they had been done. */
  restore(deeds: Deed[]): void {
    this.stateName = replay(this.graph, deeds) ?? this.graph.start;
    this.deeds = [...deeds];
  }

  /** First what is in reach, by how squarely the reader faces it; then other edges, by distance. */
  offers(reader: Footing, spots: Whereabouts): Offer[] {
    const { edges, obstacles } = this.state;
    const rank = (tried: Edge | Obstacle) => {
      const { action, prompt, cue } = tried;
      const spot = spots.at(tried.spot);
      const place = onGround(spot.position);
      const beyond = distance(reader, place) - spot.reach;
      const inReach = beyond <= 0 && !spots.isWalledOff(spot);
      const common = { action, prompt, cue, at: tried.spot, spot, inReach };
      const offer: Offer =
        "step" in tried
          ? { ...common, actor: tried.actor, edge: tried }
          : { ...common, actor: isReaderAction(action) ? "reader" : "hero", obstacle: tried };
      const aside = Math.abs(turnBetween(reader.yaw, bearing(reader, place)));
      return { offer, rank: inReach ? aside + (offer.edge ? 0 : OBSTACLE_HANDICAP) : beyond };
    };
    return [...edges, ...obstacles]
      .map(rank)
      .filter(({ offer }) => offer.inReach || offer.edge)
      .sort((a, b) => Number(b.offer.inReach) - Number(a.offer.inReach) || a.rank - b.rank)
      .map(({ offer }) => offer);
  }

  /** Returns false, and changes nothing, where the story has moved on since `edge` was offered. */
  follow(edge: Edge, reader: Footing, hero: Footing): boolean {
    const current = this.state.edges.find(({ step }) => step === edge.step);
    if (!current) return false;
    this.record("step", current.step, reader, hero);
    this.stateName = current.to;
    return true;
  }

  /** The prop that the reader has now and no longer has after `edge`. */
  usedBy(edge: Edge): string | undefined {
    const carried = ({ props }: State) =>
      props
        .filter(({ position, carrier }) => !position && carrier === "reader")
        .map(({ prop }) => prop);
    const after = carried(this.graph.states[edge.to]);
    return carried(this.state).find((prop) => !after.includes(prop));
  }

  recordTrick(clip: string, reader: Footing, hero: Footing): void {
    if (this.deeds.length < MAX_TRICKS) this.record("trick", clip, reader, hero);
  }

  private record(kind: Deed["kind"], name: string, reader: Footing, hero: Footing): void {
    this.deeds.push({ kind, name, reader: stanceOf(reader), hero: stanceOf(hero) });
  }
}
