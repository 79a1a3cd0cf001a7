/** Watches a body tick by tick, and keeps the worst that it sees. Figures are in body lengths. */
import { Vector3 } from "three";
import type { Actor } from "../body/actor";
import { Skin } from "../body/flesh";

/** The whole mesh is held against the ground this often. */
const DEPTH_SECONDS = 0.15;
/** A contact lasts while the foot is held this firmly, and its sole is this near the ground. */
const PLANTED = 0.99;
const TOUCHING = 0.005;
/** The gaze is watched as a point this far in front of the head. */
const GAZE_LENGTHS = 0.3;
const SOLE_POINTS = 24;

export interface Worst {
  value: number;
  during: string;
}

export class Meter {
  /** Of a sole, during one contact. */
  readonly drift: Worst = { value: 0, during: "" };
  readonly depth: Worst = { value: 0, during: "" };
  /** How much longer or shorter a leg is than its clips have it, as a share of that. */
  readonly stretch: Worst = { value: 0, during: "" };
  /** A second: the change of a joint's or the gaze's velocity in one tick. */
  jolt: Worst = { value: 0, during: "" };
  private readonly skin: Skin;
  private readonly soles: number[][];
  private contacts: ({ points: Vector3[]; slid: Vector3 } | undefined)[] = [];
  private points?: Vector3[];
  private speeds?: Vector3[];
  private sinceDepth = 0;

  constructor(private readonly actor: Actor) {
    const { legs, vertices, owners, subtrees, length } = actor.build;
    this.skin = new Skin(actor.build);
    this.soles = legs.map(({ foot }) => {
      const part = [...vertices.keys()].filter((i) => subtrees[foot].includes(owners[i]));
      const lowest = Math.min(...part.map((i) => vertices[i].y));
      const sole = part.filter((i) => vertices[i].y < lowest + 0.015 * length);
      return sole.filter((_, i) => i % Math.ceil(sole.length / SOLE_POINTS) === 0);
    });
  }

  /** Call it for a tick that is not watched. */
  skip(): void {
    this.contacts = [];
    this.points = this.speeds = undefined;
  }

  /** Call it after moving the hero by hand. */
  forget(): void {
    this.skip();
    this.jolt = { value: 0, during: "" };
  }

  /** Returns this tick's jolt. */
  watch(seconds: number): number {
    this.skin.follow(this.actor.pose);
    this.watchSoles();
    this.watchLegs();
    this.sinceDepth += seconds;
    if (this.sinceDepth > DEPTH_SECONDS) this.watchDepth();
    return this.watchJoints(seconds);
  }

  private watchLegs(): void {
    const { feet, pose, length } = this.actor;
    for (const { leg, bones } of feet.all) {
      this.note(this.stretch, Math.abs(pose.lengthOf(leg) / bones - 1) * length, leg.foot);
    }
  }

  private watchDepth(): void {
    this.sinceDepth = 0;
    const { build, ground } = this.actor;
    const point = new Vector3();
    let [deepest, owner] = [0, 0];
    for (let i = 0; i < build.vertices.length; i++) {
      const depth = ground.height(this.skin.at(i, point)) - point.y;
      if (depth > deepest) [deepest, owner] = [depth, build.owners[i]];
    }
    this.note(this.depth, deepest, owner);
  }

  private note(worst: Worst, metres: number, joint: number): void {
    const { length, playback, build } = this.actor;
    if (metres / length <= worst.value) return;
    const takes = playback.takes.layers.map(
      ({ item }) => `${item.move.name} ${item.time.toFixed(2)}`,
    );
    worst.value = metres / length;
    worst.during = `${build.names[joint] ?? "gaze"} in ${takes.join(" to ")}`;
  }

  private watchJoints(seconds: number): number {
    const { world, build } = this.actor.pose;
    const gaze = world[build.neck.at(-1) ?? 0].carry(
      new Vector3(0, 0, GAZE_LENGTHS * build.length),
    );
    const points = [...world.map(({ position }) => position.clone()), gaze];
    const speeds = this.points?.map((was, i) => was.sub(points[i]).divideScalar(-seconds));
    const jolts = speeds?.map((speed, i) => this.speeds?.[i].distanceTo(speed) ?? 0) ?? [0];
    [this.points, this.speeds] = [points, speeds];
    const most = Math.max(...jolts);
    this.note(this.jolt, most, jolts.indexOf(most));
    return most / this.actor.length;
  }

  /** A sole may roll, so what counts is the slide of whichever point is lowest. */
  private watchSoles(): void {
    const { feet, ground } = this.actor;
    this.contacts = feet.all.map(({ hold, leg }, i) => {
      if (hold < PLANTED || this.soles[i].length === 0) return undefined;
      const points = this.soles[i].map((vertex) => this.skin.at(vertex, new Vector3()));
      const { points: before, slid } = this.contacts[i] ?? { points, slid: new Vector3() };
      const heights = points.map((point, at) => point.y + before[at].y - 2 * ground.height(point));
      const lowest = heights.indexOf(Math.min(...heights));
      const height = points[lowest].y - ground.height(points[lowest]);
      if (height > TOUCHING * this.actor.length) return undefined;
      slid.add(points[lowest]).sub(before[lowest]).setY(0);
      this.note(this.drift, slid.length(), leg.foot);
      return { points, slid };
    });
  }
}
