/** The extras, and the barriers and bodies that decide where anyone can walk. */
import type { Adventure, Block, Snapshot, State } from "../../schema";
import type { Cast } from "../cast";
import { Extra } from "../mind/extra";
import { bulkOf } from "../place/crowd";
import { distance, type Place2D, stanceOf } from "../place/ground";
import { Paths } from "../place/paths";

const TAKEN_METRES = 0.8;

export class Troupe {
  /** The hero's ways, which go round the extras. */
  readonly paths: Paths;
  readonly extras = new Map<number, Extra>();
  private readonly ownPaths: Paths;
  private barriers: Block[] = [];
  private standing = "";

  constructor(
    private readonly adventure: Adventure,
    private readonly cast: Cast,
  ) {
    const { walk_map } = adventure.world.place;
    [this.paths, this.ownPaths] = [new Paths(walk_map), new Paths(walk_map)];
    for (const [character, { actor }] of cast.extras) {
      const isTaken = (place: Place2D) =>
        [...cast.extras.values()].some(
          (other) => other.actor !== actor && distance(other.actor, place) < TAKEN_METRES,
        );
      this.extras.set(
        character,
        new Extra(actor, cast.reader, this.ownPaths, cast.solids, isTaken),
      );
    }
  }

  get stances(): Snapshot["extras"] {
    return Object.fromEntries([...this.extras].map(([who, { actor }]) => [who, stanceOf(actor)]));
  }

  get isLively(): boolean {
    return [...this.extras.values()].some(
      ({ actor, isTravelling }) => isTravelling || actor.isChanging,
    );
  }

  /** Puts each where it was left, or else where it is drawn. */
  place(left: Snapshot["extras"]): void {
    for (const drawn of this.adventure.extras) {
      const character = drawn.character ?? -1;
      const stance = left[character] ?? drawn.start;
      const isAsDrawn = drawn.as_drawn && stance === drawn.start;
      this.cast.extras.get(character)?.standAt(stance, isAsDrawn);
      this.extras.get(character)?.reset();
    }
  }

  direct({ extras, barriers }: State): void {
    for (const [who, extra] of this.extras) {
      extra.direct(extras.find(({ character }) => character === who));
    }
    if (JSON.stringify(barriers) === JSON.stringify(this.barriers)) return;
    this.barriers = barriers;
    this.cast.solids.bar(barriers);
    this.ownPaths.bar(barriers);
    this.barPaths();
  }

  update(seconds: number): void {
    for (const extra of this.extras.values()) extra.update(seconds);
    const standing = this.bodies().map(({ middle: [x, , z] }) =>
      [x, z].map((n) => Math.round(4 * n)),
    );
    if (`${standing}` !== this.standing) this.barPaths();
    this.standing = `${standing}`;
  }

  private barPaths(): void {
    this.paths.bar([...this.barriers, ...this.bodies()]);
  }

  private bodies(): Block[] {
    return [...this.cast.extras].flatMap(([character, figure]) => {
      if (this.extras.get(character)?.isTravelling) return [];
      const { x, z, yaw } = figure.actor;
      const { radius, halfLength } = bulkOf(figure);
      return { middle: [x, 0, z], size: [2 * radius, 1, 2 * (radius + halfLength)], yaw };
    });
  }
}
