/** A book's world as a place for orders: its spots, props and things, and its story's steps. */
import { Vector3 } from "three";
import type { Adventure, Request } from "../../schema";
import type { Star } from "../inspector/star";
import type { Outcome } from "../mind/fetch";
import { ahead, distance, onGround } from "../place/ground";
import type { Reader } from "../place/reader";
import type { Game } from "../story/game";
import type { Offer } from "../story/quest";
import { HERO } from "../story/spots";
import type { ToyKind } from "../things/toy";
import { type Landmark, remoteness, type Scene, type Site } from "./scene";

/** A step this near to the edge of what is named is by it. */
const BY_METRES = 2;
/** A look at the horizon means this far off. */
const GAZE_METRES = 8;
const THROW_METRES = 7;
const TAKING = ["pick_up", "carry"];

export class InWorld implements Scene {
  constructor(
    private readonly game: Game,
    private readonly adventure: Adventure,
    readonly viewer: Reader,
    private readonly plays: () => boolean,
  ) {}

  get star(): Star {
    return this.game.star;
  }

  get heroName(): string {
    return this.adventure.hero.name ?? this.adventure.premise.names.hero ?? "";
  }

  get isPlaying(): boolean {
    return this.plays();
  }

  get gaze(): Vector3 {
    const { eye, y, yaw, pitch } = this.viewer;
    const metres = pitch < 0 ? (eye.y - y) / Math.tan(-pitch) : GAZE_METRES;
    const { x, z } = ahead(this.viewer, yaw, Math.min(metres, GAZE_METRES));
    return new Vector3(x, 0, z);
  }

  /** "The tree" is the one by the hero's next step, if any is. */
  landmarks(): Landmark[] {
    const rank = (one: Landmark) =>
      this.steps.some((step) => isBy(step, one)) ? 0 : remoteness(this.viewer, one.at());
    const sorted = (landmarks: Landmark[]) => landmarks.sort((a, b) => rank(a) - rank(b));
    return [...sorted(this.spots()), ...sorted(this.props()), ...sorted(this.things())];
  }

  requests(): Request[] {
    return this.steps
      .filter(({ inReach }) => inReach)
      .map(({ prompt, action, at }) => {
        const target = at === HERO ? null : `spot-${at}`;
        return { prompt, order: { action, target, times: 1, seconds: null, speed: null } };
      });
  }

  takeStep(action: string, site: Site | undefined): boolean {
    const { actor, walker } = this.star.hero;
    const actions = action === "fetch" ? TAKING : [action];
    const isOpen = ({ spot }: Offer) => {
      const stand = onGround(spot.stand);
      return distance(walker.plan(stand).at(-1) ?? actor, stand) < BY_METRES / 2;
    };
    const step = this.steps.find(
      (one) =>
        actions.includes(one.action) && (site ? isBy(one, site) && isOpen(one) : one.inReach),
    );
    // A hero can be sent to a step from afar, by naming the place.
    if (step) this.game.attempt({ ...step, inReach: true });
    return step !== undefined;
  }

  throwToy(kind: ToyKind): void {
    const { x, z } = ahead(this.viewer, this.viewer.yaw, THROW_METRES);
    this.game.cues.play({ sound: "whoosh" }, this.viewer.eye);
    this.game.throwToy(kind, new Vector3(x, 0, z));
  }

  onFetched(outcome: Outcome): void {
    this.game.fetched(outcome);
  }

  onTrick(clip: string): void {
    this.game.record(clip);
  }

  onPraise(): void {
    this.game.cues.play({ effect: "hearts" }, this.game.spots.top(HERO));
  }

  private get steps(): Offer[] {
    return this.game.offers.filter(({ actor }) => actor === "hero");
  }

  private spots(): Landmark[] {
    const { spots } = this.game;
    return Object.entries(this.adventure.graph.spots)
      .filter(([key]) => key !== HERO)
      .map(([key, { name }]) => ({
        key: `spot-${key}`,
        names: [name],
        portable: false,
        radius: 0,
        at: () => onGround(spots.at(key).position),
        stand: () => onGround(spots.at(key).stand),
      }));
  }

  /** One that is yet to be found is where it will turn up, and the hero has a nose for that. */
  private props(): Landmark[] {
    const { props, states } = this.adventure.graph;
    const placings = [this.game.quest.state, ...Object.values(states)].flatMap((one) => one.props);
    return Object.entries(props).map(([key, { name }]) => {
      const position = placings.find(({ prop }) => prop === key)?.position;
      const at = () => (position ? onGround(position) : this.viewer);
      return { key: `prop-${key}`, names: [name], portable: true, radius: 0, at };
    });
  }

  private things(): Landmark[] {
    const { premise, world } = this.adventure;
    return world.place.things.flatMap(({ label, kind, position, radius, character }, index) => {
      const key = `thing-${index}`;
      const names = [premise.names[key], label, kind !== "thing" && kind].flatMap(
        (one) => one || [],
      );
      const at = () => this.game.troupe.extras.get(character ?? -1)?.actor ?? onGround(position);
      return names.length ? { key, names, portable: false, radius, at } : [];
    });
  }
}

function isBy({ spot }: Offer, site: Site): boolean {
  return distance(onGround(spot.position), site.at()) < site.radius + BY_METRES;
}
