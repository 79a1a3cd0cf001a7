/** What the hero does: keeping the reader company, and carrying out orders. */
import { clamp, type Script, settling, turnBetween } from "./easing";
import { ahead, bearing, distance, type Footing, type Place2D } from "./ground";
import type { Paths } from "./paths";

export interface ClipFacts {
  seconds: number;
  loop: boolean;
  /** Metres a second, at the hero's size in this world. */
  speed: number;
  contact: number;
}

/** Whatever shows the hero's clips. */
export interface Performer {
  readonly clips: ReadonlyMap<string, ClipFacts>;
  /** Fades to a clip, or only sets the rate of the one that is playing. */
  play(clip: string, rate?: number): void;
  /** Plays a clip from its start, even if it is playing. */
  restart(clip: string, rate?: number): void;
}

export interface Leader extends Footing {
  velocity: Place2D;
}

/** Far enough ahead for its feet to be in view, and far enough aside not to hide the goal. */
const STATION = { metres: 3.1, angle: 0.4 };
const CLOSE_STATION = { metres: 2.3, angle: 0.12 };
/** Anywhere in this part of the reader's view is good enough to stay put. */
const IN_VIEW = { nearest: 1.7, farthest: 4.8, angle: 0.62 };
/** A hero taller than this keeps further off, so that its head stays in view. */
const FULL_VIEW_HEIGHT = 1.5;
/** A glance elsewhere does not send the hero running. */
const PATIENCE_SECONDS = 0.7;
const LEAD_SECONDS = 0.55;
const REPLAN_SECONDS = 0.3;
const ARRIVED_METRES = 0.12;
/** Speed wanted for each metre still to go, so that it slows as it arrives. */
const EAGERNESS = 2;
const SPEED_SETTLING_SECONDS = 0.18;
const TURN_RADIANS_PER_SECOND = 7;
/** Past these playback rates a gait looks frantic. The gap between them stops flicker. */
const WALK_RATE = { breakIntoRun: 1.9, dropToWalk: 1.5 };
const MAX_RUN_RATE = 2.2;
/** Standing at a slant to the reader shows both face and flank. */
const SLANT = 0.7;
/** The angle, at what it works on, between the hero and the reader. */
const SIDE_ON = 1.9;
/** How long a looping action such as digging lasts before it takes effect. */
const LOOPED_WORK_SECONDS = 2;
/** Clips whose last pose is kept until the next order. */
const POSTURES = new Set(["sit"]);

export class Companion implements Footing {
  x: number;
  z: number;
  yaw: number;
  /** Whether it is moving or acting, as opposed to resting. */
  lively = false;
  /** Whether it is carrying out a step of the quest. */
  onErrand = false;
  private speed = 0;
  private gait = "walk";
  private script: Script;
  /** Stretches every distance that it keeps from the reader. */
  private readonly spacing: number;

  constructor(
    start: Footing,
    private readonly reader: Leader,
    private readonly paths: Paths,
    private readonly performer: Performer,
    height: number,
  ) {
    this.spacing = clamp(height / FULL_VIEW_HEIGHT, 1, 1.5);
    ({ x: this.x, z: this.z, yaw: this.yaw } = start);
    this.script = this.follow();
  }

  update(seconds: number): void {
    if (this.script.next(seconds).done) this.begin(this.follow());
  }

  come(): void {
    this.begin(this.travel(() => this.station(CLOSE_STATION)));
  }

  stay(): void {
    this.begin(this.hold("idle"));
  }

  perform(clip: string): void {
    this.begin(this.trick(clip));
  }

  runErrand(stand: Place2D, target: Place2D, clip: string, onEffect: () => void): void {
    this.begin(this.errand(stand, target, clip, onEffect));
    this.onErrand = true;
  }

  private begin(script: Script): void {
    this.script = script;
    this.onErrand = false;
  }

  private facts(clip: string): ClipFacts {
    const facts = this.performer.clips.get(clip);
    if (!facts) throw new Error(`This hero cannot "${clip}". Make the book again.`);
    return facts;
  }

  private *follow(): Script {
    for (;;) {
      for (let unseen = 0; unseen < PATIENCE_SECONDS; ) {
        const seconds = yield;
        this.faceReader(seconds);
        const haste = this.readerSpeed() > 0.5 ? 4 : 1;
        unseen = this.isWellPlaced() ? 0 : unseen + seconds * haste;
      }
      yield* this.travel(() => this.station(STATION));
    }
  }

  private *trick(clip: string): Script {
    const yaw = this.presentingYaw();
    while (this.shuffleTowards(yaw, yield));
    yield* POSTURES.has(clip) ? this.hold(clip) : this.act(clip, () => {});
  }

  private *hold(clip: string): Script {
    this.speed = 0;
    this.performer.play(clip);
    this.lively = true;
    for (let elapsed = 0; elapsed < this.facts(clip).seconds; ) elapsed += yield;
    this.lively = false;
    for (;;) yield;
  }

  private *errand(stand: Place2D, target: Place2D, clip: string, onEffect: () => void): Script {
    const place = this.sideOn(stand, target);
    yield* this.travel(() => place);
    if (distance(this, target) > ARRIVED_METRES) {
      while (this.shuffleTowards(bearing(this, target), yield));
    }
    yield* this.act(clip, () => {
      this.onErrand = false;
      onEffect();
    });
  }

  /** As far from `target` as `stand` is, but where the reader sees the work and not a back. */
  private sideOn(stand: Place2D, target: Place2D): Place2D {
    const towardsReader = bearing(target, this.reader);
    const places = [1, -1].map((side) =>
      ahead(target, towardsReader + side * SIDE_ON, distance(stand, target)),
    );
    places.sort((a, b) => distance(this, a) - distance(this, b));
    return places.find((place) => this.paths.isClear(stand, place)) ?? stand;
  }

  private *act(clip: string, onEffect: () => void): Script {
    const { seconds, loop, contact } = this.facts(clip);
    const effectAt = loop ? LOOPED_WORK_SECONDS : contact;
    this.speed = 0;
    this.lively = true;
    this.performer.restart(clip);
    let elapsed = 0;
    while (elapsed < effectAt) elapsed += yield;
    onEffect();
    while (!loop && elapsed < seconds) elapsed += yield;
  }

  private *travel(destination: () => Place2D): Script {
    let route: Place2D[] = [];
    for (let sincePlan = REPLAN_SECONDS; ; ) {
      if (sincePlan >= REPLAN_SECONDS || route.length === 0) {
        route = this.paths.route(this, destination());
        sincePlan = 0;
      }
      while (route.length > 0 && distance(this, route[0]) < ARRIVED_METRES) route.shift();
      if (route.length === 0) return;
      const seconds = yield;
      sincePlan += seconds;
      this.stride(route, seconds);
    }
  }

  private stride(route: Place2D[], seconds: number): void {
    const [walk, run] = [this.facts("walk").speed, this.facts("run").speed];
    const length = route.reduce((sum, to, i) => sum + distance(route[i - 1] ?? this, to), 0);
    const heading = bearing(this, route[0]);
    this.turn(heading, TURN_RADIANS_PER_SECOND * seconds);
    const aligned = Math.max(0, Math.cos(turnBetween(this.yaw, heading)));
    const wanted = clamp(length * EAGERNESS, walk, run * MAX_RUN_RATE) * aligned ** 2;
    this.speed += (wanted - this.speed) * settling(seconds, SPEED_SETTLING_SECONDS);

    // It curves as it turns, unless the curve would take it off the map or past the waypoint.
    const step = Math.min(this.speed * seconds, distance(this, route[0]));
    const curved = ahead(this, this.yaw, step);
    const canCurve = this.paths.isFree(curved) && distance(this, route[0]) > 4 * step;
    ({ x: this.x, z: this.z } = canCurve ? curved : ahead(this, heading, step));

    if (this.speed > walk * WALK_RATE.breakIntoRun) this.gait = "run";
    if (this.speed < walk * WALK_RATE.dropToWalk) this.gait = "walk";
    this.performer.play(this.gait, this.speed / this.facts(this.gait).speed);
    this.lively = true;
  }

  private presentingYaw(): number {
    return bearing(this, this.reader) + SLANT * this.side();
  }

  private faceReader(seconds: number): void {
    const slanted = this.presentingYaw();
    const turning = this.lively || Math.abs(turnBetween(this.yaw, slanted)) > 0.6 * SLANT;
    if (turning && this.shuffleTowards(slanted, seconds)) return;
    this.lively = false;
    this.performer.play("idle");
  }

  /** Steps round on the spot. Returns whether there is further to turn. */
  private shuffleTowards(yaw: number, seconds: number): boolean {
    this.speed = 0;
    this.turn(yaw, (TURN_RADIANS_PER_SECOND / 2) * seconds);
    if (Math.abs(turnBetween(this.yaw, yaw)) < 1e-3) return false;
    this.lively = true;
    this.performer.play("walk");
    return true;
  }

  private turn(yaw: number, most: number): void {
    this.yaw += clamp(turnBetween(this.yaw, yaw), -most, most);
  }

  private readerSpeed(): number {
    return Math.hypot(this.reader.velocity.x, this.reader.velocity.z);
  }

  /** 1 on the reader's left, -1 on their right. */
  private side(): number {
    return turnBetween(this.reader.yaw, bearing(this.reader, this)) >= 0 ? 1 : -1;
  }

  private isWellPlaced(): boolean {
    const gap = distance(this.reader, this) / this.spacing;
    const offCentre = Math.abs(turnBetween(this.reader.yaw, bearing(this.reader, this)));
    const nearest = this.readerSpeed() > 0.5 ? STATION.metres : IN_VIEW.nearest;
    const inView = gap > nearest && gap < IN_VIEW.farthest && offCentre < IN_VIEW.angle;
    return inView || distance(this, this.station(STATION)) < 4 * ARRIVED_METRES;
  }

  /** The best free place in the reader's sight: on its own side if it can, else nearer or wider. */
  private station({ metres, angle }: typeof STATION): Place2D {
    const { reader, paths } = this;
    const led = {
      x: reader.x + reader.velocity.x * LEAD_SECONDS,
      z: reader.z + reader.velocity.z * LEAD_SECONDS,
    };
    const side = this.side();
    const places = [
      [1, angle],
      [0.75, angle],
      [0.75, 2 * STATION.angle],
      [0.5, 3 * STATION.angle],
      [0.5, 6 * STATION.angle],
    ].flatMap(([share, aside]) =>
      [side, -side].map((sign) =>
        ahead(led, reader.yaw + sign * aside, share * metres * this.spacing),
      ),
    );
    // The reader can stand closer to things than the map allows, so sight starts a little way out.
    const inSight = (place: Place2D) =>
      paths.isClear(ahead(reader, bearing(reader, place), 0.5), place);
    const nearby = distance(reader, this) < IN_VIEW.farthest;
    return places.find(inSight) ?? (nearby ? { x: this.x, z: this.z } : places[0]);
  }
}
