/** The rules of play: what keys and orders do, and what the overlay says about the story. */
import { Vector3 } from "three";
import type { Adventure, Edge, Snapshot, Spot } from "../schema";
import type { Cast } from "./cast";
import { turnBetween } from "./easing";
import { bearing, distance, onGround, stanceOf } from "./ground";
import type { Hud, Order } from "./hud";
import { Star } from "./inspector/star";
import { Companion } from "./mind/companion";
import { Escort } from "./mind/company";
import type { Outcome } from "./mind/fetch";
import { Orders } from "./orders";
import { Paths } from "./paths";
import { type Offer, Quest } from "./quest";
import type { Stride } from "./reader";
import type { Stage } from "./stage";

const QUEST_KEY = "1";
const ACT_KEY = "E";
/** A game of fetch is recorded as the first of these clips that the hero has. */
const FETCH_CLIPS = { fetched: ["carry", "pick_up", "run"], caught: ["catch", "pick_up", "run"] };
const CELEBRATIONS = ["cheer", "wag", "jump"];
/** The last line is heard before the cheering starts. */
const CELEBRATION_DELAY_SECONDS = 1.2;
const MARKER_CLEARANCE_METRES = 0.1;
/** The reader counts as facing what lies within this many radians. */
const GAZE_CONE = 0.7;
/** The gaze goes on settling this long after a walk or a step of the quest, and is then left be. */
const GAZE_SECONDS = 1;

function top({ position: [x, y, z], height }: Spot): Vector3 {
  return new Vector3(x, y + height + MARKER_CLEARANCE_METRES, z);
}

export class Game {
  readonly quest: Quest;
  readonly paths: Paths;
  readonly star: Star;
  private readonly fun: Orders;
  private secondsFinished = 0;
  private gazeSecondsLeft = 0;
  private arrived = false;
  private celebrated = false;

  constructor(
    { graph, world, hero }: Adventure,
    private readonly cast: Cast,
    private readonly hud: Hud,
    stage: Stage,
  ) {
    this.quest = new Quest(graph);
    this.paths = new Paths(world.place.walk_map);
    Object.assign(cast.figure.actor, onGround(hero.start.position), { yaw: hero.start.yaw });
    this.star = new Star(stage, cast.figure, ({ actor, size }) => {
      const escort = new Escort(actor, size.y, cast.reader, this.paths);
      return new Companion(actor, escort, this.paths, cast.solids);
    });
    this.fun = new Orders(this.star, cast.reader, {
      trick: (clip) => this.trick(clip),
      fetched: (outcome) => this.fetched(outcome),
    });
    this.placeProps(true);
    hud.pointers.say(graph.opening);
  }

  get hero(): Companion {
    return this.star.hero;
  }

  get snapshot(): Snapshot {
    return {
      state: this.quest.stateName,
      reader: stanceOf(this.cast.reader),
      hero: stanceOf(this.hero.actor),
      hero_action: this.drawable(this.hero.actor.action) ?? "idle",
      deeds: [...this.quest.deeds],
      extras: {},
      toy: null,
    };
  }

  /** Whether anything but the reader is doing more than breathing. */
  get isLively(): boolean {
    return this.star.isLively || [...this.cast.props.values()].some((prop) => prop.isMoving);
  }

  update(seconds: number, stride: Stride): void {
    this.cast.reader.walk(stride, seconds);
    this.hero.attention.goal = this.quest.marker && top(this.quest.marker);
    this.star.think(seconds);
    this.guideGaze(seconds);
    if (this.quest.finished) this.secondsFinished += seconds;
    if (this.secondsFinished > CELEBRATION_DELAY_SECONDS && !this.celebrated) this.celebrate();
    this.hud.pointers.update(seconds);
    this.updateHud();
  }

  /** Returns whether the key meant something. */
  press(code: string): boolean {
    if (code === `Key${ACT_KEY}`) {
      const offer = this.offer("reader");
      if (offer?.inReach) this.take(offer.edge);
      else if (offer) this.askCloser();
      return true;
    }
    const pressed = /^(?:Digit|Numpad|Key)(.)$/.exec(code)?.[1];
    const order = this.orders().find(({ key }) => key === pressed);
    order?.give();
    return order !== undefined;
  }

  private offer(actor: Edge["actor"]): Offer | undefined {
    return this.quest.offer(actor, this.cast.reader);
  }

  /** Any order sets a hero going again that the inspector has stopped. */
  private orders(): Order[] {
    return this.allOrders().map((order) => ({
      ...order,
      give: () => {
        this.star.resume();
        order.give();
      },
    }));
  }

  private allOrders(): Order[] {
    const orders = this.fun.list();
    const offer = this.offer("hero");
    if (!offer) return orders;
    const kind = offer.inReach ? "quest" : "distant";
    const give = () => this.sendHero(offer);
    return [{ key: QUEST_KEY, label: offer.edge.prompt, kind, give }, ...orders];
  }

  /** A trick that is just what the quest asks for here counts as that step. */
  trick(clip: string): void {
    const offer = this.offer("hero");
    if (offer?.inReach && offer.edge.action === clip) {
      this.sendHero(offer);
      return;
    }
    this.hero.perform(clip);
    this.record(clip);
  }

  private fetched(outcome: Outcome): void {
    if (outcome === "lost") this.hud.pointers.say("That one is out of reach!");
    else this.record(...FETCH_CLIPS[outcome]);
  }

  private record(...clips: string[]): void {
    const clip = this.drawable(...clips);
    if (clip) this.quest.recordTrick(clip, this.cast.reader, this.hero.actor);
  }

  /** The ending is drawn with the book's own hero, whichever has been switched to. */
  private drawable(...clips: string[]): string | undefined {
    return clips.find((clip) => this.cast.figure.actor.can(clip));
  }

  private sendHero({ edge, spot, inReach }: Offer): void {
    if (!inReach) this.askCloser();
    if (!inReach || this.hero.onErrand) return;
    const action = this.hero.actor.can(edge.action) ? edge.action : "idle";
    this.hero.runErrand(onGround(spot.stand), new Vector3(...spot.position), action, () =>
      this.take(edge),
    );
  }

  private askCloser(): void {
    this.hud.pointers.say("Too far away. Follow the arrow!");
  }

  private take(edge: Edge): void {
    if (!this.quest.follow(edge, this.cast.reader, this.hero.actor)) return;
    this.placeProps(false);
    this.leadGaze();
    if (!edge.says) return;
    const { spot, text } = edge.says;
    this.hud.pointers.say(text, spot === null ? undefined : top(this.quest.graph.spots[spot]));
  }

  private placeProps(instantly: boolean): void {
    for (const [name, prop] of this.cast.props) {
      const state = this.quest.state.props.find((candidate) => candidate.prop === name);
      const revealed = prop.moveTo(state, instantly);
      if (!revealed || instantly || !state?.position) continue;
      const above = new Vector3(...state.position).add({ x: 0, y: 0.25, z: 0 });
      this.hud.pointers.shine(prop.centre);
      this.hud.pointers.exclaim("Aha!", above);
    }
  }

  /** Keeps a low goal from slipping under the view as the reader walks up to it. */
  private guideGaze(seconds: number): void {
    const { reader } = this.cast;
    const spot = this.quest.marker;
    const target = spot && onGround(spot.position);
    const facing = target && Math.abs(turnBetween(reader.yaw, bearing(reader, target))) < GAZE_CONE;
    const goal = facing ? { metres: distance(reader, target), height: spot.height } : undefined;
    const arrived = Boolean(spot && goal && goal.metres <= spot.reach);
    if (arrived && !this.arrived) this.leadGaze();
    this.arrived = arrived;
    if (reader.isWalking || this.hero.onErrand) this.gazeSecondsLeft = GAZE_SECONDS;
    if (this.gazeSecondsLeft <= 0) return;
    this.gazeSecondsLeft -= seconds;
    reader.keepInView(goal, this.star.figure.size.y, seconds);
  }

  private leadGaze(): void {
    this.cast.reader.yieldGaze();
    this.gazeSecondsLeft = GAZE_SECONDS;
  }

  private celebrate(): void {
    this.celebrated = true;
    this.hud.celebrate();
    const clip = CELEBRATIONS.find((name) => this.hero.actor.can(name));
    if (clip) this.hero.perform(clip);
  }

  private updateHud(): void {
    const { hud, quest } = this;
    const [own, order] = [this.offer("reader"), this.offer("hero")];
    hud.setGoal(quest.state.goal);
    hud.setOrders(this.orders());
    hud.setCarrying(quest.state.props.some(({ position }) => !position));
    if (own?.inReach) hud.setPrompt({ key: ACT_KEY, label: own.edge.prompt });
    else if (order?.inReach && !this.hero.onErrand) {
      hud.setPrompt({ key: QUEST_KEY, label: order.edge.prompt });
    } else hud.setPrompt(undefined);

    const spot = this.hero.onErrand ? undefined : quest.marker;
    const metres = spot ? distance(this.cast.reader, onGround(spot.position)) : 0;
    const label = spot && metres > spot.reach ? `${Math.round(metres)} m` : "";
    hud.pointers.mark(spot && top({ ...spot, height: this.heightAt(spot) }), label);
  }

  /** Where props lie on a spot, they are the goal, and the tallest gives its height. */
  private heightAt({ position, height }: Spot): number {
    const lying = this.quest.state.props.filter((state) => `${state.position}` === `${position}`);
    const heights = lying.map(({ prop }) => this.cast.props.get(prop)?.height ?? 0);
    return heights.length ? Math.max(...heights) : height;
  }
}
