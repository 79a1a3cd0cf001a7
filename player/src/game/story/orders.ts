/** What the reader can have the hero do for fun: come, stay, tricks, petting and fetch. */
import { Vector3 } from "three";
import type { Cast } from "../cast";
import { clamp } from "../easing";
import type { Order } from "../hud/hud";
import { spoken } from "../inspector/actions";
import { ahead } from "../place/ground";
import { TOY_KINDS } from "../things/toy";
import type { Game } from "./game";
import { HERO } from "./spots";

/** The number keys that are left after the quest's. The inspector has all the other actions. */
const ORDER_KEYS = [..."234567"];
const FAVOURITES = {
  quadruped: ["sit", "jump", "dig", "wag"],
  biped: ["sit", "jump", "pick_up", "cheer"],
};
/** Clips that the hero chooses for itself. */
const NOT_TRICKS = new Set(["idle", "walk", "run"]);
/** The higher the reader looks, the further the throw. */
const THROW = { level: 9, perRadian: 12, nearest: 2, furthest: 12 };

export class Orders {
  private toy = 0;
  private listed?: { hero: Game["hero"]; toy: number; orders: Order[] };

  constructor(
    private readonly game: Game,
    private readonly reader: Cast["reader"],
  ) {}

  /** It is asked for in every tick, and changes only with the hero or the toy. */
  list(): Order[] {
    const { toy, listed } = this;
    const { hero } = this.game.star;
    if (listed?.hero === hero && listed.toy === toy) return listed.orders;
    this.listed = { hero, toy, orders: this.makeList() };
    return this.listed.orders;
  }

  private makeList(): Order[] {
    const { hero, actions } = this.game.star;
    const favourites = FAVOURITES[hero.actor.build.isBiped ? "biped" : "quadruped"];
    const tricks = new Set([...favourites.filter((name) => hero.actor.can(name)), ...actions]);
    // A button outlasts a switch of hero, so it asks who that is when it is pressed.
    const numbered = [
      { label: "come", give: () => this.game.hero.come() },
      { label: "stay", give: () => this.game.hero.stay() },
      ...[...tricks]
        .filter((name) => !NOT_TRICKS.has(name))
        .slice(0, ORDER_KEYS.length - 2)
        .map((name) => ({ label: spoken(name), give: () => this.game.trick(name) })),
    ].map((order, i) => ({ ...order, key: ORDER_KEYS[i], kind: "plain" as const }));
    const toy = TOY_KINDS[this.toy];
    const change = () => {
      this.toy = (this.toy + 1) % TOY_KINDS.length;
    };
    return [
      ...numbered,
      { key: "Q", label: `throw ${toy}`, kind: "toy", icon: toy, give: () => this.throw() },
      { key: "R", label: "next toy", kind: "toy", give: change },
      { key: "P", label: "pet", kind: "toy", icon: "pet", give: () => this.pet() },
    ];
  }

  /** Where the quest asks for just this, it counts as that step. */
  pet(): void {
    const { game } = this;
    const offer = game.offers.find(
      ({ action, at, inReach }) => action === "pet" && at === HERO && inReach,
    );
    if (offer) game.attempt(offer);
    else game.attempts.petHero();
  }

  private throw(): void {
    const { reader, game } = this;
    const toy = TOY_KINDS[this.toy];
    const onContact = () => {
      const { level, perRadian, nearest, furthest } = THROW;
      const metres = clamp(level + perRadian * reader.pitch, nearest, furthest);
      const { x, z } = ahead(reader, reader.yaw, metres);
      game.cues.play({ sound: "whoosh" }, reader.eye);
      game.throwToy(toy, new Vector3(x, 0, z));
    };
    const { handiwork } = game.attempts;
    if (!handiwork.isBusy) handiwork.begin({ gesture: "throw", toy, onContact });
  }
}
