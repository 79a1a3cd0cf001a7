/** The rules of play: what the story's steps change, and the record of it. */
import { Vector3 } from "three";
import type { Adventure, Snapshot, Spot } from "../../schema";
import type { Cast } from "../cast";
import type { Figure } from "../figure/figure";
import type { Hud } from "../hud/hud";
import { Star } from "../inspector/star";
import { Coat } from "../mind/coat";
import { Companion } from "../mind/companion";
import { Escort } from "../mind/company";
import type { Outcome } from "../mind/fetch";
import { isWithin, roomsAmong } from "../place/blocks";
import { Crowd } from "../place/crowd";
import { distance, type Place2D, stanceOf } from "../place/ground";
import type { Stride } from "../place/reader";
import type { Prop } from "../things/prop";
import type { ToyKind } from "../things/toy";
import { Attempts } from "./attempts";
import { Cues } from "./cues";
import { Guide } from "./guide";
import { Hints } from "./hints";
import type { Progress } from "./progress";
import { type Offer, Quest } from "./quest";
import { Spots } from "./spots";
import { Teller } from "./teller";
import { Troupe } from "./troupe";

/** A game of fetch is recorded as the first of these clips that the hero has. */
const FETCH_CLIPS = { fetched: ["carry", "pick_up", "run"], caught: ["catch", "pick_up", "run"] };
/** A hero that can come no nearer to the reader than this is shut out. */
const SHUT_OUT_METRES = 0.8;

export class Game {
  readonly quest: Quest;
  readonly troupe: Troupe;
  readonly star: Star;
  readonly spots: Spots;
  readonly cues: Cues;
  readonly attempts: Attempts;
  readonly hints = new Hints();
  /** What can be tried, as of the last tick. */
  offers: Offer[] = [];
  private readonly guide: Guide;
  private readonly coat: Coat;
  private readonly crowd = new Crowd(() => this.figures);
  private readonly teller: Teller;

  constructor(
    private readonly adventure: Adventure,
    private readonly cast: Cast,
    private readonly hud: Hud,
    private readonly progress: Progress,
  ) {
    const { shelters } = adventure.world.place;
    const { reader, solids, stage, stagecraft, figure } = cast;
    this.quest = new Quest(adventure.graph);
    this.troupe = new Troupe(adventure, cast);
    const { paths } = this.troupe;
    const rooms = roomsAmong(shelters);
    const isWithReader = (place: Place2D) => isWithin(rooms, place) === isWithin(rooms, reader);
    this.star = new Star(stage, figure, ({ actor, size, mesh }) => {
      stagecraft.lighting.shineOn(mesh);
      return new Companion(
        actor,
        new Escort(actor, size.y, reader, paths, isWithReader),
        paths,
        solids,
      );
    });
    this.spots = new Spots(adventure, cast, () => this.star.figure);
    this.cues = new Cues(cast, hud, shelters);
    this.attempts = new Attempts(this.quest, cast, this.star, this.spots, this.cues, (to) =>
      this.throwToy("ball", to),
    );
    this.guide = new Guide(reader);
    this.teller = new Teller(this, hud);
    this.coat = new Coat(shelters);
    this.setUp(progress.load());
  }

  get hero(): Companion {
    return this.star.hero;
  }

  get marker(): Spot | undefined {
    const { marker } = this.quest.state;
    return marker === null ? undefined : this.spots.at(marker);
  }

  get snapshot(): Snapshot {
    const { actor, toy } = this.hero;
    return {
      state: this.quest.stateName,
      reader: stanceOf(this.cast.reader),
      hero: stanceOf(actor),
      hero_action: this.drawable(actor.action) ?? "idle",
      deeds: [...this.quest.deeds],
      extras: this.troupe.stances,
      toy: toy ? [toy.position.x, 0, toy.position.z] : null,
    };
  }

  /** Whether anything but the reader and the weather is doing more than breathing. */
  get isLively(): boolean {
    const { props, hands, stagecraft } = this.cast;
    const isStirring = props.areMoving || hands.isMoving || stagecraft.isLively;
    return isStirring || this.star.isLively || this.troupe.isLively;
  }

  update(seconds: number, stride: Stride): void {
    const { cast, hero, attempts, quest, hud } = this;
    attempts.update(seconds);
    cast.reader.walk(attempts.handiwork.stride ?? stride, seconds, this.crowd);
    this.troupe.update(seconds);
    this.spots.update();
    const { marker } = quest.state;
    hero.attention.goal = marker === null ? undefined : this.spots.top(marker);
    hero.isCarrying = cast.props.isHeroCarrying;
    this.coat.update(seconds, hero, cast.stagecraft.moods.current.weather.rain);
    this.star.think(seconds);
    this.cues.update(seconds, this.star.isRunning ? this.figures : []);
    if (!attempts.handiwork.isActive)
      this.guide.update(seconds, this.marker, this.star.figure.size.y, hero.onErrand);
    this.findOffers();
    const hint = hero.onErrand ? undefined : this.hints.update(seconds);
    if (hint) hud.pointers.hint(hint);
    this.teller.update(seconds);
  }

  /** Nothing happens out of reach. */
  attempt(offer: Offer): void {
    if (!offer.inReach) this.hud.pointers.say("Too far away. Follow the arrow!");
    else this.attempts.begin(offer, () => this.conclude(offer));
  }

  /** A trick that is just what the quest asks for here counts as that step. */
  trick(clip: string): void {
    const offer = this.offers.find(
      (each) => each.actor === "hero" && each.inReach && each.action === clip,
    );
    if (offer) this.attempt(offer);
    else {
      this.hero.perform(clip);
      this.record(clip);
    }
  }

  throwToy(kind: ToyKind, to: Vector3): void {
    this.hero.fetch(kind, this.cast.reader.hand, to, (outcome) => this.fetched(outcome));
  }

  startAgain(): void {
    this.attempts.handiwork.stop();
    this.setUp(undefined);
    this.save();
  }

  /** The way in is over. */
  begin(): void {
    this.reunite();
  }

  /** The way out has begun. */
  end(): void {
    this.save();
    this.attempts.handiwork.stop();
    this.cues.sounds.fadeOut();
  }

  save(): void {
    this.progress.keep(this.snapshot);
  }

  private get figures(): Figure[] {
    return [this.star.figure, ...this.cast.extras.values()];
  }

  /** The hero always starts where it is drawn, since that is where it leaps to. */
  private setUp(saved: Snapshot | undefined): void {
    const { adventure, cast, hero } = this;
    this.quest.restore(saved?.deeds ?? []);
    cast.reader.standAt(saved?.reader);
    this.star.figure.standAt(adventure.hero.start, false);
    hero.putToyAway();
    hero.dismiss();
    if (saved?.toy) hero.layToy(new Vector3(...saved.toy));
    this.troupe.place(saved?.extras ?? {});
    this.dress(true);
    this.hud.pointers.say(saved ? "Carrying on where you left off." : adventure.graph.opening);
  }

  private findOffers(): void {
    const { reader, hands } = this.cast;
    const offers = this.quest.offers(reader, this.spots);
    const isGoing = ({ actor, action }: Offer) => actor === "reader" && action === "go";
    this.offers = offers.filter((offer) => !isGoing(offer) || offer.obstacle);
    const isAtHand = ({ actor, inReach }: Offer) => actor === "reader" && inReach;
    hands.isReady = !this.quest.finished && this.offers.some(isAtHand);
    const arrived = offers.find((offer) => isGoing(offer) && offer.edge && offer.inReach);
    if (arrived) this.attempt(arrived);
  }

  private conclude({ edge, obstacle, spot }: Offer): void {
    if (obstacle) this.hud.pointers.think(obstacle.says);
    if (!edge || !this.quest.follow(edge, this.cast.reader, this.hero.actor)) return;
    const found = this.dress(false, edge.action === "throw" ? spot.position : undefined);
    this.reunite();
    if (edge.actor === "hero" || edge.action === "take") this.guide.lead();
    else this.guide.rest();
    this.teller.tell(edge.says, found);
    this.save();
  }

  /** Makes the world as the story's state has it. Returns the treasures that come to light. */
  private dress(instantly: boolean, thrownAt?: Spot["position"]): Prop[] {
    const { state } = this.quest;
    const { props, stagecraft } = this.cast;
    const found = props.direct(state, instantly, thrownAt);
    stagecraft.moods.change(state.mood, instantly);
    this.troupe.direct(state);
    this.hints.enter(state);
    this.hud.pointers.hint("");
    this.offers = [];
    return found;
  }

  /** A door that shuts behind the reader does not leave the hero outside. */
  private reunite(): void {
    const { paths } = this.troupe;
    const { reader } = this.cast;
    const { actor } = this.hero;
    if (this.quest.state.barriers.length === 0) return;
    const nearest = paths.route(reader, actor).at(-1);
    if (!nearest || distance(nearest, actor) < SHUT_OUT_METRES) return;
    this.star.figure.standAt(stanceOf({ ...nearest, yaw: actor.yaw }), false);
    this.hero.dismiss();
  }

  fetched(outcome: Outcome): void {
    if (outcome === "lost") this.hud.pointers.say("That one is out of reach!");
    else this.record(...FETCH_CLIPS[outcome]);
  }

  record(...clips: string[]): void {
    const clip = this.drawable(...clips);
    if (clip) this.quest.recordTrick(clip, this.cast.reader, this.hero.actor);
    this.save();
  }

  /** The ending is drawn with the book's own hero, whichever has been switched to. */
  private drawable(...clips: string[]): string | undefined {
    return clips.find((clip) => this.cast.figure.actor.can(clip));
  }
}
