/** What orders need of a place. A world and the playground each supply it. */
import type { Vector3 } from "three";
import type { Nameable, Request } from "../../schema";
import { turnBetween } from "../easing";
import type { Star } from "../inspector/star";
import type { Outcome } from "../mind/fetch";
import { bearing, distance, type Footing, type Place2D } from "../place/ground";
import type { ToyKind } from "../things/toy";

export interface Site {
  /** It may move. */
  at(): Place2D;
  radius: number;
  /** Where the hero is to be, if not just beside it. */
  stand?(): Place2D;
}

export interface Landmark extends Nameable, Site {}

export interface Scene {
  readonly star: Star;
  readonly heroName: string;
  readonly isPlaying: boolean;
  /** Where the reader is, and which way they look. */
  readonly viewer: Footing;
  /** The place on the ground that they look at. */
  readonly gaze: Vector3;
  /** Of two with one name, the likelier comes first. */
  landmarks(): Landmark[];
  requests(): Request[];
  /** Begins the story's step, if doing this there is one. Returns whether it was. */
  takeStep(action: string, site: Site | undefined): boolean;
  throwToy(kind: ToyKind): void;
  onFetched(outcome: Outcome): void;
  onTrick(clip: string): void;
  onPraise(): void;
}

/** The less, the likelier it is that the reader means this place: near, and in front. */
export function remoteness(viewer: Footing, place: Place2D): number {
  const aside = Math.abs(turnBetween(viewer.yaw, bearing(viewer, place)));
  return distance(viewer, place) * (1 + 2 * aside);
}
