/** The playground as a place for orders. It has things to go to, and no story. */
import { Vector3 } from "three";
import type { Star } from "../game/inspector/star";
import type { Outcome } from "../game/mind/fetch";
import { ahead, bearing, type Footing } from "../game/place/ground";
import type { ToyKind } from "../game/things/toy";
import { type Landmark, remoteness, type Scene } from "../game/voice/scene";
import type { Playground } from ".";
import { FENCE, HILL, MAT, OBSTACLES } from "./meadow";

const BEYOND_METRES = 4;

export class Lawn implements Scene {
  heroName = "";
  readonly isPlaying = true;

  constructor(
    private readonly playground: Playground,
    readonly onFetched: (outcome: Outcome) => void,
  ) {}

  get star(): Star {
    return this.playground.star;
  }

  get viewer(): Footing {
    const { eye, target } = this.playground.viewpoint;
    return { x: eye.x, z: eye.z, yaw: bearing(eye, target) };
  }

  /** The camera always looks at the hero, so "there" is further on the same way. */
  get gaze(): Vector3 {
    const { x, z } = ahead(this.star.hero.actor, this.viewer.yaw, BEYOND_METRES);
    return new Vector3(x, 0, z);
  }

  landmarks(): Landmark[] {
    const { viewer } = this;
    const fence = ahead(MAT, viewer.yaw, FENCE.radius);
    return [
      ...OBSTACLES.map(({ kind, x, z, width }) => ({
        name: kind,
        x,
        z,
        radius: width / 2,
        isFlat: false,
      })),
      { name: "fence", ...fence, radius: 0, isFlat: false },
      { name: "hill", ...HILL, isFlat: true },
      { name: "mat", ...MAT, isFlat: true },
    ]
      .map(({ name, x, z, radius, isFlat }, index) => {
        const at = () => ({ x, z });
        const key = `${name}-${index}`;
        return { key, names: [name], portable: false, radius, at, stand: isFlat ? at : undefined };
      })
      .sort((a, b) => remoteness(viewer, a.at()) - remoteness(viewer, b.at()));
  }

  requests(): [] {
    return [];
  }

  takeStep(): boolean {
    return false;
  }

  throwToy(kind: ToyKind): void {
    this.playground.toy = kind;
    this.playground.throwToy();
  }

  onTrick(): void {}

  onPraise(): void {}
}
