/** Where the story's spots are now. Some move with an extra, and one is the hero itself. */
import { Vector3 } from "three";
import type { Adventure, Spot } from "../../schema";
import type { Cast } from "../cast";
import type { Figure } from "../figure/figure";
import { isWithin } from "../place/blocks";
import { ahead, bearing, distance, onGround } from "../place/ground";
import type { Whereabouts } from "./quest";

export const HERO = "hero";
const HERO_REACH_METRES = 4;
const CLEARANCE_METRES = 0.1;
/** A hand goes to the middle of what it acts on, but no higher than a door's lock. */
const HAND_METRES = 1.1;
const SIGHT_METRES = 1;

export class Spots implements Whereabouts {
  private readonly tops = new Map<string, Vector3>();

  constructor(
    private readonly adventure: Adventure,
    private readonly cast: Cast,
    private readonly hero: () => Figure,
  ) {}

  /** The one who is at a spot, where that is the hero or an extra. */
  figureAt(name: string): Figure | undefined {
    if (name === HERO) return this.hero();
    return this.cast.extras.get(this.adventure.graph.spots[name].character ?? -1);
  }

  at(name: string): Spot {
    const spot: Spot | undefined = this.adventure.graph.spots[name];
    const figure = this.figureAt(name);
    if (!figure) return { ...spot, height: this.cast.props.heightAt(spot.position) ?? spot.height };
    const { actor, size } = figure;
    const apart = spot ? distance(onGround(spot.position), onGround(spot.stand)) : 1;
    const stand = ahead(actor, bearing(actor, this.cast.reader), apart);
    return {
      name: spot?.name ?? name,
      reach: spot?.reach ?? HERO_REACH_METRES,
      character: spot?.character ?? null,
      position: [actor.x, 0, actor.z],
      stand: [stand.x, 0, stand.z],
      height: size.y,
    };
  }

  /** What is done under a roof cannot be done through the wall. */
  isWalledOff({ stand }: Spot): boolean {
    const { reader, solids } = this.cast;
    const { shelters } = this.adventure.world.place;
    const place = onGround(stand);
    if (!isWithin(shelters, place) && !isWithin(shelters, reader)) return false;
    return !solids.canSee(reader.eye, new Vector3(place.x, SIGHT_METRES, place.z));
  }

  /** Where a marker or a balloon's tail goes. It goes on following the spot. */
  top(name: string): Vector3 {
    const { position, height } = this.at(name);
    const top = this.tops.get(name) ?? new Vector3();
    this.tops.set(name, top);
    return top.set(position[0], position[1] + height + CLEARANCE_METRES, position[2]);
  }

  /** Where a hand acts on it. */
  handhold(name: string): Vector3 {
    const { position, height } = this.at(name);
    return new Vector3(...position).add({ x: 0, y: Math.min(height / 2, HAND_METRES), z: 0 });
  }

  update(): void {
    for (const name of this.tops.keys()) if (this.figureAt(name)) this.top(name);
  }
}
