/** One clip, played on the spot: its poses, its travel, and when its feet are down. */
import { type AnimationClip, type KeyframeTrack, Quaternion, Vector3 } from "three";
import type { ClipExtras } from "../../schema";
import { ease } from "../easing";
import { UP } from "../place/ground";
import type { Build, Grip } from "./build";
import { Curve } from "./curve";
import { Pose } from "./pose";

/** The one-frame clip with the pose of the hero's picture. It need not touch the ground. */
export const AS_DRAWN = "as_drawn";
/** Poses are compared at this many moments a second. */
const STUDY_RATE = 30;
/** A foot is gripped and let go this gradually, while it is still in the air. */
const GRIP_SECONDS = 0.07;
/** In leg lengths above standing: a foot this low is down, and a body this high is in the air. */
const DOWN = 0.04;
const AIRBORNE = 0.08;
/** A rolling foot moves at no more than this many leg lengths a second, and this share of a gait. */
const ROLLING = { speed: 0.1, share: 0.15 };
/** Hips turned further than this are in the middle of a roll or a spin. */
const UPSET_RADIANS = 1.9;
/** The sine of the roll at which it is on its side. */
const ON_ITS_SIDE = 0.5;
/** A clip goes on under the start of a fade, so it must stay steady for this long. */
const STEADY_SECONDS = 0.15;

export type Posture = ClipExtras["starts"];
type Span = [from: number, to: number];

interface Moment {
  time: number;
  joints: Vector3[];
  travelled: number;
  isSteady: boolean;
}

/** The hips' track without a steady turn about the vertical through the origin. */
function unturned(track: KeyframeTrack, turn: number): KeyframeTrack {
  const copy = track.clone();
  copy.times.forEach((time, key) => {
    const back = new Quaternion().setFromAxisAngle(UP, -turn * time);
    const { values } = copy;
    if (track.name.endsWith(".position")) {
      new Vector3()
        .fromArray(values, 3 * key)
        .applyQuaternion(back)
        .toArray(values, 3 * key);
    } else if (track.name.endsWith(".quaternion")) {
      back.multiply(new Quaternion().fromArray(values, 4 * key)).toArray(values, 4 * key);
    }
  });
  return copy;
}

export class Move {
  readonly name: string;
  readonly seconds: number;
  readonly loop: boolean;
  readonly speed: number;
  readonly turn: number;
  readonly contact: number;
  readonly starts: Posture;
  readonly ends: Posture;
  readonly grip?: Grip;
  private readonly channels: { joint: number; path: string; curve: Curve }[];
  private readonly planted: ClipExtras["planted"];
  private studied?: Moment[];
  private spans?: Span[][];

  constructor(
    clip: AnimationClip,
    private readonly build: Build,
  ) {
    // The first heroes' files have only `loop`, `speed` and `contact`, and one posture.
    const extras: Partial<ClipExtras> = clip.userData;
    this.name = clip.name;
    this.seconds = clip.duration;
    this.loop = Boolean(extras.loop) && clip.duration > 0;
    this.speed = extras.speed ?? 0;
    this.turn = extras.turn ?? 0;
    this.contact = extras.contact ?? 0;
    this.starts = extras.starts ?? "stand";
    this.ends = clip.name === "sit" ? "sit" : (extras.ends ?? "stand");
    this.planted = extras.planted ?? {};
    const joint = extras.grip ? build.joint(extras.grip.joint) : -1;
    if (extras.grip && joint >= 0) {
      this.grip = { joint, offset: new Vector3(...extras.grip.position).sub(build.rest[joint]) };
    }
    this.channels = clip.tracks.map((track) => {
      const [node, path] = track.name.split(".");
      const joint = build.joint(node);
      const own = joint === 0 && this.turn ? unturned(track, this.turn) : track;
      return { joint, path, curve: new Curve(own, this.loop) };
    });
  }

  get isGait(): boolean {
    return this.loop && (this.speed !== 0 || this.turn !== 0);
  }

  /** Sets `pose.local` with the root motion taken out. Returns the metres travelled by then. */
  sample(time: number, pose: Pose, exactly = false): number {
    pose.toRest();
    for (const { joint, path, curve } of this.channels) {
      const [values, frame] = [curve.at(time, exactly), pose.local[joint]];
      if (path === "quaternion") frame.rotation.fromArray(values).normalize();
      else if (path === "position") frame.position.fromArray(values);
      else frame.scale = values[0];
    }
    const hips = pose.local[0];
    // A leap covers its ground unevenly, and the figure's place keeps with its hips.
    const isLeap = this.speed !== 0 && !this.loop;
    const travelled = isLeap ? hips.position.z - this.build.rest[0].z : this.speed * time;
    hips.position.z -= travelled;
    return travelled;
  }

  /** Where a grip is at a moment, in the figure's space. */
  gripAt(grip: Grip, time: number): Vector3 {
    const pose = new Pose(this.build);
    this.sample(time, pose);
    pose.place();
    return pose.gripAt(grip);
  }

  /** From 0 while a leg's foot swings to 1 while it is planted. */
  hold(leg: number, time: number): number {
    this.spans ??= this.build.legs.map(({ foot }) => this.spansOf(foot));
    let nearest = Number.POSITIVE_INFINITY;
    for (const [from, to] of this.spans[leg])
      nearest = Math.min(nearest, Math.max(from - time, time - to));
    return ease(1 - nearest / GRIP_SECONDS);
  }

  /** False in the air, on its back or half way round: there, nothing else can sensibly begin. */
  canLeave(time: number): boolean {
    if (this.isGait || (!this.loop && time >= this.seconds)) return true;
    const soon = this.moments.slice(
      Math.floor(time * STUDY_RATE),
      Math.ceil((time + STEADY_SECONDS) * STUDY_RATE),
    );
    return soon.every(({ isSteady }) => isSteady);
  }

  /** The moment between two times that is most like `joints`, and its gap in body lengths. */
  match(joints: Vector3[], from = 0, to = this.seconds): { time: number; gap: number } {
    let best = { time: from, gap: Number.POSITIVE_INFINITY };
    for (const moment of this.moments) {
      if (moment.time < from || moment.time > to) continue;
      const squares = joints.reduce(
        (sum, at, i) => sum + at.distanceToSquared(moment.joints[i]),
        0,
      );
      const gap = Math.sqrt(squares / joints.length) / this.build.length;
      if (gap < best.gap) best = { time: moment.time, gap };
    }
    return best;
  }

  private get moments(): Moment[] {
    if (this.studied) return this.studied;
    const { legs, rest, legLength } = this.build;
    const pose = new Pose(this.build);
    this.studied = Array.from({ length: Math.ceil(this.seconds * STUDY_RATE) + 1 }, (_, i) => {
      const time = Math.min(i / STUDY_RATE, this.seconds);
      const travelled = this.sample(time, pose, true);
      pose.place();
      const joints = pose.world.map(({ position }) => position.clone());
      const isUp = (joint: number) => joints[joint].y - rest[joint].y > AIRBORNE * legLength;
      const inAir = isUp(0) && legs.every(({ foot }) => isUp(foot));
      const { rotation } = pose.local[0];
      const isOnSide = Math.abs(new Vector3(1, 0, 0).applyQuaternion(rotation).y) > ON_ITS_SIDE;
      const upset = isOnSide || Math.abs(rotation.w) < Math.cos(UPSET_RADIANS / 2);
      const onPurpose = this.starts === "back" || this.ends === "back";
      return { time, joints, travelled, isSteady: !inAir && (!upset || onPurpose) };
    });
    return this.studied;
  }

  /** Where the file does not say, a foot is planted while it is low and all but still. */
  private spansOf(foot: number): Span[] {
    const { names, rest, legLength } = this.build;
    if (this.name === AS_DRAWN) return [];
    const slow = ROLLING.speed * legLength + ROLLING.share * Math.abs(this.speed);
    const isDown = (from: Moment, to: Moment) => {
      const step = to.joints[foot].clone().sub(from.joints[foot]);
      step.z += to.travelled - from.travelled;
      return (
        to.joints[foot].y < rest[foot].y + DOWN * legLength &&
        step.length() < slow * (to.time - from.time)
      );
    };
    const spans: Span[] = Object.keys(this.planted).length
      ? (this.planted[names[foot]] ?? [])
      : this.moments.slice(1).flatMap((to, i): Span[] => {
          const from = this.moments[i];
          return isDown(from, to) ? [[from.time, to.time]] : [];
        });
    const laps = this.loop ? [-this.seconds, 0, this.seconds] : [0];
    return laps.flatMap((lap) => spans.map(([from, to]): Span => [from + lap, to + lap]));
  }
}
