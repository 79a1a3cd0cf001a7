/** What the reader can have the hero do for fun: come, stay, tricks and fetch. */
import { Vector3 } from "three";
import type { Cast } from "./cast";
import { clamp } from "./easing";
import { ahead } from "./ground";
import type { Order } from "./hud";
import { spoken } from "./inspector/actions";
import type { Star } from "./inspector/star";
import type { Outcome } from "./mind/fetch";
import { TOY_KINDS } from "./toy";

/** The number keys that are left after the quest's. The inspector has all the other actions. */
const ORDER_KEYS = [..."234567"];
const FAVOURITES = {
  quadruped: ["sit", "jump", "dig", "wag"],
  biped: ["sit", "jump", "pick_up", "cheer"],
};
/** Clips that the hero chooses for itself. */
const NOT_TRICKS = new Set(["idle", "walk", "run"]);
/** The higher the reader looks, the further the throw. It starts from their right hand. */
const THROW = { level: 9, perRadian: 12, nearest: 2, furthest: 12 };
const HAND = { aside: -0.6, metres: 0.15, belowEye: 0.2 };

export interface Orderly {
  trick(clip: string): void;
  fetched(outcome: Outcome): void;
}

export class Orders {
  private toy = 0;

  constructor(
    private readonly star: Star,
    private readonly reader: Cast["reader"],
    private readonly orderly: Orderly,
  ) {}

  list(): Order[] {
    const { hero, actions } = this.star;
    const favourites = FAVOURITES[hero.actor.build.isBiped ? "biped" : "quadruped"];
    const tricks = new Set([...favourites.filter((name) => hero.actor.can(name)), ...actions]);
    // A button outlasts a switch of hero, so it asks who that is when it is pressed.
    const numbered = [
      { label: "come", give: () => this.star.hero.come() },
      { label: "stay", give: () => this.star.hero.stay() },
      ...[...tricks]
        .filter((name) => !NOT_TRICKS.has(name))
        .slice(0, ORDER_KEYS.length - 2)
        .map((name) => ({ label: spoken(name), give: () => this.orderly.trick(name) })),
    ].map((order, i) => ({ ...order, key: ORDER_KEYS[i], kind: "plain" as const }));
    const change = () => {
      this.toy = (this.toy + 1) % TOY_KINDS.length;
    };
    return [
      ...numbered,
      { key: "Q", label: `throw ${TOY_KINDS[this.toy]}`, kind: "toy", give: () => this.throw() },
      { key: "R", label: "next toy", kind: "toy", give: change },
    ];
  }

  private throw(): void {
    const { reader, star, orderly } = this;
    const metres = clamp(
      THROW.level + THROW.perRadian * reader.pitch,
      THROW.nearest,
      THROW.furthest,
    );
    const [hand, goal] = [
      ahead(reader, reader.yaw + HAND.aside, HAND.metres),
      ahead(reader, reader.yaw, metres),
    ];
    const from = new Vector3(hand.x, reader.eye.y - HAND.belowEye, hand.z);
    star.hero.fetch(TOY_KINDS[this.toy], from, new Vector3(goal.x, 0, goal.z), orderly.fetched);
  }
}
