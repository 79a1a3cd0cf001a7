/** Gives each thing that can be done its key, and keeps the overlay in step with the story. */
import type { Ray } from "three";
import type { Cast } from "../cast";
import type { Hud, Order } from "../hud/hud";
import { usesTouch } from "../input/device";
import { distance, onGround } from "../place/ground";
import type { Game } from "./game";
import { Orders } from "./orders";
import type { Offer } from "./quest";

const FIRST_KEYS = { reader: "E", hero: "1" };
/** For a choice, where several things are in reach at once. */
const FURTHER_KEYS = [..."XCVZ"];
/** Starting again loses a playthrough, so it takes a second press within this long. */
const SECOND_THOUGHT_SECONDS = 4;

/** A tap this near to something is meant for it, even if the hero is in the way. */
const ON_IT_METRES = 0.6;

export type KeyedOffer = Offer & { key: string };

export class Switchboard {
  private readonly fun: Orders;
  private doubtSecondsLeft = 0;

  constructor(
    private readonly game: Game,
    private readonly cast: Cast,
    private readonly hud: Hud,
  ) {
    this.fun = new Orders(game, cast.reader);
  }

  /** Each actor's first offer has its key even out of reach, so that pressing it says why not. */
  get offers(): KeyedOffer[] {
    const { offers } = this.game;
    const further = [...FURTHER_KEYS];
    return offers.flatMap((offer) => {
      const isFirst = offer === offers.find(({ actor }) => actor === offer.actor);
      const key = isFirst ? FIRST_KEYS[offer.actor] : offer.inReach && further.shift();
      return key ? { ...offer, key } : [];
    });
  }

  /** Returns whether the key meant something. */
  press(code: string): boolean {
    const pressed = /^(?:Digit|Numpad|Key)(.)$/.exec(code)?.[1];
    const { offers } = this;
    const all = [
      ...offers.map((offer) => this.orderFor(offer)),
      ...this.orders(offers),
      ...this.tools(),
    ];
    const order = all.find(({ key }) => key === pressed);
    order?.give();
    return order !== undefined;
  }

  /** A tap does what is in reach and nearest to it. On the hero, it pets it. */
  tap(ray: Ray): void {
    const { game } = this;
    const miss = ({ at }: Offer) => ray.distanceToPoint(game.spots.handhold(at));
    const inReach = this.offers.filter((offer) => offer.inReach);
    const [nearest] = inReach.sort((a, b) => miss(a) - miss(b));
    const isOnHero = game.star.isOn(ray) && !game.hero.onErrand;
    game.star.resume();
    if (nearest && (!isOnHero || miss(nearest) < ON_IT_METRES)) game.attempt(nearest);
    else if (isOnHero) this.fun.pet();
  }

  update(seconds: number): void {
    const { game, hud, cast, offers } = this;
    const { state } = game.quest;
    const { hero, marker, attempts } = game;
    this.doubtSecondsLeft -= seconds;
    hud.update(seconds);
    hud.setGoal(state.goal);
    hud.setOrders(this.orders(offers));
    hud.setTools(this.tools());
    hud.setHandsShown(cast.hands.areShown);
    const isWaiting = attempts.handiwork.isActive || hero.onErrand;
    const open = offers.filter(
      ({ inReach, actor }) =>
        inReach && !(actor === "hero" ? isWaiting : attempts.handiwork.isActive),
    );
    hud.setPrompts(open.map((offer) => this.orderFor(offer)));

    const metres = marker ? distance(cast.reader, onGround(marker.position)) : 0;
    const label = marker && metres > marker.reach ? `${Math.round(metres)} m` : "";
    hud.pointers.mark(
      state.marker === null || isWaiting ? undefined : game.spots.top(state.marker),
      label,
    );
  }

  private orderFor(offer: KeyedOffer): Order {
    const { key, prompt: label, inReach } = offer;
    return this.rousing({
      key,
      label,
      kind: inReach ? "quest" : "distant",
      give: () => this.give(key),
    });
  }

  /** A button outlasts the offer that it was made for, so it looks up what its key does now. */
  private give(key: string): void {
    const offer = this.offers.find((each) => each.key === key);
    if (offer) this.game.attempt(offer);
  }

  private orders(offers: KeyedOffer[]): Order[] {
    const quest = offers.filter(({ key }) => key === FIRST_KEYS.hero);
    return [
      ...quest.map((offer) => this.orderFor(offer)),
      ...this.fun.list().map((order) => this.rousing(order)),
    ];
  }

  /** Any order sets a hero going again that the inspector has stopped. */
  private rousing(order: Order): Order {
    const give = () => {
      this.game.star.resume();
      order.give();
    };
    return { ...order, give };
  }

  private tools(): Order[] {
    const { game, hud } = this;
    const { sounds } = game.cues;
    const isAsking = this.doubtSecondsLeft > 0;
    const again = isAsking ? `${usesTouch() ? "tap" : "press"} again to start over` : "start again";
    return [
      {
        key: "H",
        label: "hint",
        kind: "plain",
        icon: "hint",
        give: () => hud.pointers.hint(game.hints.next()),
      },
      {
        key: "M",
        label: sounds.muted ? "sound on" : "mute",
        kind: "plain",
        icon: sounds.muted ? "silence" : "sound",
        give: () => sounds.toggleMute(),
      },
      {
        key: "N",
        label: again,
        kind: isAsking ? "quest" : "plain",
        icon: "again",
        give: () => this.startAgain(),
      },
    ];
  }

  private startAgain(): void {
    const isSure = this.doubtSecondsLeft > 0;
    this.doubtSecondsLeft = isSure ? 0 : SECOND_THOUGHT_SECONDS;
    if (isSure) this.game.startAgain();
  }
}
