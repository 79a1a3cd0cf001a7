/** The reader's hands: out of sight, ready, carrying, or in the middle of a gesture. */
import type { SplatGenerator } from "@sparkjsdev/spark";
import { Euler, Matrix4, type PerspectiveCamera, Quaternion, Vector3 } from "three";
import type { Palette } from "../../schema";
import type { View } from "../drawing/lens";
import { clamp, ease, mix, settling } from "../easing";
import type { Lighting } from "../stagecraft/lighting";
import {
  bonesOf,
  frameOf,
  HOLLOW,
  MATCH_HEAD,
  PINCH,
  type Posture,
  type Tool,
  type Triple,
} from "./anatomy";
import {
  AWAY,
  GESTURES,
  type Gesture,
  type GestureName,
  type Grip,
  HOLDS,
  type Key,
  READY,
  type Track,
} from "./gestures";
import { Gloves } from "./gloves";

/** They are drawn this much smaller and nearer, which looks the same and keeps them out of walls. */
const SHRINK = 0.4;
const ARM_METRES = { least: 0.42, most: 0.62 };
/** A hand stays within these slopes of the middle of the view, wherever its target is. */
const AIM_SLOPES = { across: 0.45, up: 0.33 };
const SETTLING_SECONDS = { acting: 0.035, resting: 0.11 };
const BOB_METRES = 0.007;
const LOWERED_METRES = 0.5;
/** The longest side of what is held. */
const HELD_METRES: Record<Grip, number> = { pinch: 0.13, cup: 0.11, armful: 0.38 };

/** Where something that is held goes. Its length lies along Z. */
export interface Hold {
  centre: Vector3;
  rotation: Quaternion;
  metres: number;
}

interface Playing {
  gesture: Gesture;
  seconds: number;
  target: Vector3;
  /** For the right hand and the left. */
  tracks: (Track | undefined)[];
  tools: (Tool | undefined)[];
  /** The postures that the hands had when it began. */
  starts: Posture[];
  toy?: Tool;
}

function between(from: Posture, to: Posture, share: number): Posture {
  const each = (a: Triple, b: Triple) => a.map((value, i) => mix(value, b[i], share)) as Triple;
  return {
    at: each(from.at, to.at),
    turn: each(from.turn, to.turn),
    curl: each(from.curl, to.curl),
    spread: mix(from.spread, to.spread, share),
  };
}

function aimed(key: Posture & Key, aim: Vector3): Posture {
  const at = new Vector3(...key.at).add(aim);
  if (key.tip) {
    const tip = PINCH.at.clone().addScaledVector(PINCH.way, key.tip);
    at.sub(tip.applyMatrix4(frameOf({ ...key, at: [0, 0, 0] })));
  }
  return { ...key, at: at.toArray() };
}

function postureAt(track: Track, seconds: number, start: Posture, aim: Vector3): Posture {
  let key: Posture & Key = start;
  let [last, lastAt] = [start, 0];
  for (const [at, change] of track) {
    key = { ...key, ...change };
    const next = key.aimed ? aimed(key, aim) : key;
    if (seconds < at) return between(last, next, ease((seconds - lastAt) / (at - lastAt)));
    [last, lastAt] = [next, at];
  }
  return last;
}

export class Hands {
  /** How what is carried is held. */
  grip?: Grip;
  /** Whether there is something within reach to do. */
  isReady = false;
  isMoving = false;
  private readonly gloves: Gloves;
  private postures = [AWAY, AWAY];
  private playing?: Playing;

  constructor(lighting: Lighting, palette: Palette) {
    this.gloves = new Gloves(lighting, palette);
  }

  get mesh(): SplatGenerator {
    return this.gloves.mesh;
  }

  /** How far into its gesture it is, if it is in one. */
  get seconds(): number | undefined {
    return this.playing?.seconds;
  }

  /** Whether what is carried is put by, as both hands are needed or a toy is. */
  get areFull(): boolean {
    return Boolean(this.playing?.tools[0] ?? this.playing?.toy);
  }

  get areShown(): boolean {
    return this.postures.some((posture) => !this.isAway(posture));
  }

  /** Where a match burns in the last frame, if one does. */
  get flame(): Vector3 | undefined {
    const { seconds = 0, gesture } = this.playing ?? {};
    if (gesture?.alight === undefined || seconds < gesture.alight) return undefined;
    const head = MATCH_HEAD.clone().applyMatrix4(frameOf(this.postures[0]));
    return head.multiplyScalar(0.98).applyMatrix4(this.gloves.worldFromEye);
  }

  /** `target` may move. `toy` is in the hand until the gesture takes effect. */
  play(name: GestureName, target: Vector3, toy?: Tool): void {
    const gesture = GESTURES[name];
    const { track, other, withHeld, tools = [] } = gesture;
    const both = withHeld && !toy && this.grip === "armful" && name !== "take";
    const isLeft = this.grip && !withHeld && !other;
    const tracks = isLeft ? [undefined, track] : [track, both ? track : other];
    const starts = [0, 1].map((hand) => this.resting(hand));
    this.playing = { gesture, seconds: 0, target, tracks, tools, starts, toy };
  }

  stop(): void {
    this.playing = undefined;
  }

  update(seconds: number, view: Pick<View, "eye" | "yaw" | "pitch">): void {
    if (this.playing) {
      this.playing.seconds += seconds;
      if (this.playing.seconds > this.playing.gesture.contact) this.playing.toy = undefined;
      if (this.playing.seconds > (this.playing.gesture.track.at(-1)?.[0] ?? 0)) this.stop();
    }
    const { playing } = this;
    this.isMoving = playing !== undefined;
    this.postures = this.postures.map((posture, hand) => {
      const track = playing?.tracks[hand];
      const wanted =
        playing && track
          ? postureAt(track, playing.seconds, playing.starts[hand], this.aim(playing, view, hand))
          : this.resting(hand);
      this.isMoving ||= wanted.at.some((value, i) => Math.abs(value - posture.at[i]) > 0.002);
      const share = settling(seconds, SETTLING_SECONDS[track ? "acting" : "resting"]);
      return between(posture, wanted, share);
    });
  }

  /** `sway` is the phase of the reader's stride. At a `presence` of 0 they are out of sight. */
  show(camera: PerspectiveCamera, sway: number, presence: number): void {
    const { gloves, playing } = this;
    const bob = new Vector3(Math.sin(sway), -Math.abs(Math.cos(sway)), 0).multiplyScalar(
      BOB_METRES,
    );
    bob.y -= LOWERED_METRES * Math.min(1, 4 * (1 - presence));
    gloves.worldFromEye
      .copy(camera.matrixWorld)
      .scale(new Vector3().setScalar(SHRINK))
      .multiply(new Matrix4().makeTranslation(bob));
    const [right, left] = this.postures.map((posture, hand) => {
      const tool = playing?.tools[hand] ?? (hand === 0 ? playing?.toy : undefined);
      return presence === 0 || this.isAway(posture) ? [] : bonesOf(posture, tool);
    });
    gloves.show(right, left);
  }

  /** Where the hands, as last shown, have something that is held in this way. */
  hold(grip: Grip): Hold {
    const frame = frameOf(this.postures[0]);
    const metres = HELD_METRES[grip];
    const [centre, rotation] = [new Vector3(), new Quaternion()];
    if (grip === "pinch") {
      centre
        .copy(PINCH.at)
        .addScaledVector(PINCH.way, 0.36 * metres)
        .applyMatrix4(frame);
      rotation.setFromUnitVectors(new Vector3(0, 0, -1), PINCH.way);
      rotation.premultiply(new Quaternion().setFromRotationMatrix(frame));
    } else if (grip === "cup") {
      centre
        .copy(HOLLOW)
        .add({ x: 0.005, y: -0.4 * metres, z: 0.02 })
        .applyMatrix4(frame);
      rotation.setFromEuler(new Euler(0.2, 1, 0));
    } else {
      const [x, y, z] = this.postures[0].at;
      centre.set(x - HOLDS.armful.at[0], y + 0.005, z - 0.075);
      rotation.setFromEuler(new Euler(0.15, Math.PI / 2 - 0.2, 0));
    }
    const { worldFromEye } = this.gloves;
    rotation.premultiply(
      new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(worldFromEye)),
    );
    return { centre: centre.applyMatrix4(worldFromEye), rotation, metres: SHRINK * metres };
  }

  dispose(): void {
    this.gloves.dispose();
  }

  private isAway({ at }: Posture): boolean {
    return at[1] < AWAY.at[1] + 0.02;
  }

  private resting(hand: number): Posture {
    if (this.grip) return hand === 0 || this.grip === "armful" ? HOLDS[this.grip] : AWAY;
    return hand === 0 && this.isReady ? READY : AWAY;
  }

  /** As far towards the target as an arm goes, in the space of a right hand. */
  private aim(
    { target, tracks }: Playing,
    view: Pick<View, "eye" | "yaw" | "pitch">,
    hand: number,
  ) {
    const turn = new Quaternion().setFromEuler(new Euler(view.pitch, view.yaw - Math.PI, 0, "YXZ"));
    const seen = target.clone().sub(view.eye).applyQuaternion(turn.invert());
    const ahead = Math.max(-seen.z, 0.1);
    const { across, up } = AIM_SLOPES;
    const aim = new Vector3(
      clamp(seen.x / ahead, -across, across),
      clamp(seen.y / ahead, -up, up),
      -1,
    );
    aim.setLength(clamp(seen.length(), ARM_METRES.least, ARM_METRES.most));
    if (hand === 1) aim.x *= -1;
    // Two hands with an armful stay apart.
    if (tracks[0] === tracks[1]) aim.x = 0.08;
    return aim;
  }
}
