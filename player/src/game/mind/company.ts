/** Where a hero keeps itself when it has no orders. */
import type { Vector3 } from "three";
import { clamp, turnBetween } from "../easing";
import { ahead, bearing, distance, type Footing, type Place2D } from "../place/ground";
import type { Paths } from "../place/paths";

export interface Company {
  /** Where the person that it is with looks from. It moves. */
  readonly eye: Vector3;
  readonly isOnTheMove: boolean;
  /** Whether where the hero is will do. */
  isWellPlaced(): boolean;
  station(isCalled: boolean): Place2D;
  /** The way to face so as to be seen well. */
  presentingYaw(): number;
}

export interface Leader extends Footing {
  velocity: Place2D;
  /** Radians from the middle of their view to its side. */
  halfView?: number;
  readonly eye: Vector3;
}

/** Far enough ahead for its feet to be in view, and far enough aside not to hide the goal. */
const STATION = { metres: 3.1, angle: 0.4 };
const CLOSE_STATION = { metres: 2.3, angle: 0.12 };
/** Anywhere in this part of the reader's view is good enough to stay put. */
const IN_VIEW = { nearest: 1.7, farthest: 4.8, angle: 0.62 };
const USUAL_HALF_VIEW = 0.67;
/** A hero taller than this keeps further off, so that its head stays in view. */
const FULL_VIEW_HEIGHT = 1.5;
const LEAD_SECONDS = 0.55;
const AT_STATION_METRES = 0.5;
const WALKING_SPEED = 0.5;
/** Standing at a slant to the reader shows both face and flank. */
const SLANT = 0.7;

/** Ahead of a reader and to one side. */
export class Escort implements Company {
  /** Stretches every distance that it keeps from the reader. */
  private readonly spacing: number;

  constructor(
    private readonly hero: Footing,
    height: number,
    private readonly reader: Leader,
    private readonly paths: Paths,
    /** Whether a place is indoors with the reader, or outdoors with them. */
    private readonly isWithReader: (place: Place2D) => boolean = () => true,
  ) {
    this.spacing = clamp(height / FULL_VIEW_HEIGHT, 1, 1.5);
  }

  get eye(): Vector3 {
    return this.reader.eye;
  }

  get isOnTheMove(): boolean {
    return Math.hypot(this.reader.velocity.x, this.reader.velocity.z) > WALKING_SPEED;
  }

  presentingYaw(): number {
    return bearing(this.hero, this.reader) + SLANT * this.side();
  }

  isWellPlaced(): boolean {
    const { reader, hero } = this;
    const gap = distance(reader, hero) / this.spacing;
    const offCentre = Math.abs(turnBetween(reader.yaw, bearing(reader, hero)));
    const nearest = this.isOnTheMove ? STATION.metres : IN_VIEW.nearest;
    const inView =
      gap > nearest && gap < IN_VIEW.farthest && offCentre < IN_VIEW.angle * this.breadth;
    return (
      (inView && this.isWithReader(hero)) || distance(hero, this.station(false)) < AT_STATION_METRES
    );
  }

  /** The best free place in the reader's sight: on its own side if it can, else nearer or wider. */
  station(isCalled: boolean): Place2D {
    const { metres, angle: usual } = isCalled ? CLOSE_STATION : STATION;
    const angle = usual * this.breadth;
    const { reader, paths, hero } = this;
    const led = {
      x: reader.x + reader.velocity.x * LEAD_SECONDS,
      z: reader.z + reader.velocity.z * LEAD_SECONDS,
    };
    const side = this.side();
    const places = [
      [1, angle],
      [0.75, angle],
      [0.75, 2 * STATION.angle],
      [0.5, 3 * STATION.angle],
      [0.5, 6 * STATION.angle],
      // In a small room.
      ...[1, 2, 3, 4, 6].map((steps) => [0.35, steps * STATION.angle]),
    ].flatMap(([share, aside]) =>
      [side, -side].map((sign) =>
        ahead(led, reader.yaw + sign * aside, share * metres * this.spacing),
      ),
    );
    // The reader can stand closer to things than the map allows, so sight starts a little way out.
    const inSight = (place: Place2D) =>
      this.isWithReader(place) && paths.isClear(ahead(reader, bearing(reader, place), 0.5), place);
    const nearby = distance(reader, hero) < IN_VIEW.farthest;
    const here = this.isWithReader(hero) ? hero : reader;
    const isLost = !nearby && this.isWithReader(places[0]);
    return places.find(inSight) ?? (isLost ? places[0] : { x: here.x, z: here.z });
  }

  /** In a narrow view, such as an upright phone's, it keeps nearer to the middle. */
  private get breadth(): number {
    return Math.min(1, (this.reader.halfView ?? USUAL_HALF_VIEW) / USUAL_HALF_VIEW) ** 1.5;
  }

  /** 1 on the reader's left, -1 on their right. */
  private side(): number {
    return turnBetween(this.reader.yaw, bearing(this.reader, this.hero)) >= 0 ? 1 : -1;
  }
}
