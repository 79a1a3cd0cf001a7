/** How each thing that can be tried is acted out, up to the moment at which it takes effect. */
import { Vector3 } from "three";
import type { Cue } from "../../schema";
import type { Cast } from "../cast";
import type { GestureName } from "../hands/gestures";
import type { Star } from "../inspector/star";
import { bulkOf } from "../place/crowd";
import { ahead, bearing, distance, onGround } from "../place/ground";
import type { Cues } from "./cues";
import { Handiwork } from "./handiwork";
import { isReaderAction, type Offer, type Quest, type ReaderAction } from "./quest";
import { HERO, type Spots } from "./spots";

/** For a step whose story gives it no cue. */
const STOCK_CUES: Partial<Record<ReaderAction, Partial<Cue>>> = {
  take: { sound: "pick_up" },
  give: { sound: "chime" },
  put: { sound: "thud" },
  unlock: { sound: "unlock" },
  open: { sound: "creak" },
  pet: { effect: "hearts" },
  throw: { sound: "whoosh" },
  shoo: { sound: "whoosh" },
};
/** These are done to someone, so the reader looks at their face, this far up them. */
const SOCIAL: ReaderAction[] = ["talk", "give", "shoo", "throw", "pet"];
const FACE = { share: 0.75, highest: 1.6 };
/** A hero works on something this low with its paws or nose right at it. */
const LOW_METRES = 0.5;
const WORKING_LENGTHS = 0.62;
/** It is petted this far from the reader, and by as much again as a share of its length. */
const PETTING = { metres: 0.8, lengths: 0.4, givenUpAt: 2.5 };

const PETTING_TURNS = [0, 0.5, -0.5, 1, -1, 1.6, -1.6, 2.3, -2.3, Math.PI];
/** A crown is this share of the way from the head's joint to a body's top, which may be a tail. */
const CROWN_SHARE = 0.62;
const CROWN_LENGTHS = 0.35;

export class Attempts {
  readonly handiwork: Handiwork;
  /** The top of the head that is being petted. */
  private readonly crown = new Vector3();
  private readonly face = new Vector3();
  private petted = HERO;

  constructor(
    private readonly quest: Quest,
    private readonly cast: Cast,
    private readonly star: Star,
    private readonly spots: Spots,
    private readonly cues: Cues,
    /** Sends the hero after a toy that is thrown to a place. */
    private readonly throwToy: (to: Vector3) => void,
  ) {
    this.handiwork = new Handiwork(cast, cues);
  }

  update(seconds: number): void {
    if (this.handiwork.isActive) this.findCrown();
    this.handiwork.update(seconds);
  }

  begin(offer: Offer, onEffect: () => void): void {
    const { action, actor } = offer;
    if (actor === "hero") this.order(offer, onEffect);
    else if (isReaderAction(action)) this.act(offer, action, onEffect);
  }

  /** The hero comes to the reader's feet, and is patted on the head. */
  petHero(onEffect = () => {}, cue = STOCK_CUES.pet): void {
    const { reader } = this.cast;
    const { hero } = this.star;
    const { length } = hero.actor;
    const metres = PETTING.metres + PETTING.lengths * length;
    // Straight ahead if there is room for all of it, and not in a wall or the fire.
    const hasRoom = (yaw: number) =>
      hero.walker.paths.isClear(
        ahead(reader, yaw, metres / 2),
        ahead(reader, yaw, metres + length / 2),
      );
    const yaw = PETTING_TURNS.map((turn) => reader.yaw + turn).find(hasRoom) ?? reader.yaw;
    const place = ahead(reader, yaw, metres);
    hero.bePetted(place, () => {
      const isNear = distance(reader, hero.actor) < PETTING.givenUpAt + hero.actor.length;
      if (isNear && !this.handiwork.isBusy) this.pet(HERO, cue, onEffect);
    });
  }

  private act(offer: Offer, action: ReaderAction, onEffect: () => void): void {
    const { cast, spots, cues } = this;
    const { at, edge } = offer;
    const cue = offer.cue ?? (edge && STOCK_CUES[action]) ?? {};
    const target = spots.handhold(at);
    const face = Math.min(FACE.share * offer.spot.height, FACE.highest);
    const sight = SOCIAL.includes(action) ? target.clone().setY(Math.max(target.y, face)) : target;
    const onContact = () => {
      // The match has been heard already, as it was struck.
      const sound = action === "strike" && cue.sound === "match" ? null : cue.sound;
      cues.play({ ...cue, sound }, cue.effect === "hearts" ? spots.top(at) : target);
      onEffect();
    };
    const used = edge && this.quest.usedBy(edge);
    if (used && !this.handiwork.isBusy) cast.props.takeOut(used);
    if (action === "go") onContact();
    else if (this.handiwork.isBusy) return;
    else if (action === "pet" && at === HERO) this.petHero(onEffect, cue);
    else if (action === "pet" && spots.figureAt(at)) this.pet(at, cue, onEffect);
    else if (action === "throw" && !used) {
      const thrown = () => {
        this.throwToy(new Vector3(...offer.spot.position));
        onContact();
      };
      this.handiwork.begin({ gesture: action, target, sight, toy: "ball", onContact: thrown });
    } else {
      const isStuck = !edge && (action === "open" || action === "unlock");
      const gesture: GestureName = isStuck ? "rattle" : action;
      this.handiwork.begin({
        gesture,
        target,
        sight,
        front: onGround(offer.spot.stand),
        onContact,
      });
    }
  }

  private pet(at: string, cue: Partial<Cue> | undefined, onEffect: () => void): void {
    this.petted = at;
    this.findCrown();
    const front = at === HERO ? undefined : onGround(this.spots.at(at).stand);
    const onContact = () => {
      this.cues.play({ ...cue, effect: cue?.effect ?? "hearts" }, this.crown);
      onEffect();
    };
    this.handiwork.begin({
      gesture: "pet",
      target: this.crown,
      sight: this.face,
      front,
      onContact,
    });
  }

  private findCrown(): void {
    const figure = this.spots.figureAt(this.petted);
    if (!figure) return;
    const { pose, build, scale } = figure.actor;
    const head = build.neck.at(-1) ?? 0;
    const above = CROWN_SHARE * (figure.size.y - scale * build.rest[head].y);
    this.face.copy(pose.world[head].position);
    this.crown.copy(pose.world[head].position).y += Math.min(
      above,
      CROWN_LENGTHS * figure.actor.length,
    );
  }

  private order({ action, spot, at, cue }: Offer, onEffect: () => void): void {
    const { hero } = this.star;
    const { actor, walker } = hero;
    if (hero.onErrand) return;
    const clip = actor.can(action) && !actor.playback.move(action).isGait ? action : "idle";
    const target = new Vector3(...spot.position);
    let stand = onGround(spot.stand);
    const working = WORKING_LENGTHS * actor.length;
    const other = this.spots.figureAt(at);
    if (at === HERO) stand = { x: actor.x, z: actor.z };
    else if (other) {
      const { radius, halfLength } = bulkOf(other);
      const apart = radius + halfLength + WORKING_LENGTHS * Math.max(this.star.figure.size.z, 1);
      stand = ahead(target, bearing(target, stand), apart);
    } else if (
      spot.height < LOW_METRES &&
      working < distance(stand, target) &&
      walker.paths.isClear(stand, target)
    ) {
      stand = ahead(target, bearing(target, stand), working);
    }
    hero.runErrand(stand, target, clip, () => {
      const isOwn = cue?.effect === "droplets" || cue?.effect === "hearts";
      if (cue) this.cues.play(cue, isOwn ? this.spots.top(HERO) : target, actor.yaw, clip);
      onEffect();
    });
  }
}
