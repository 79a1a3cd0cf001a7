/** A hero's body in motion. It knows nothing of drawing, nor of why it does what it does. */
import { Quaternion, Vector3 } from "three";
import { clamp, ease, settling } from "../easing";
import type { FigureFile } from "../figure/gltf";
import {
  ahead,
  FLAT,
  type Footing,
  type Ground,
  normalAt,
  type Place2D,
  UP,
} from "../place/ground";
import { Build, type Grip } from "./build";
import { Fades, Spring } from "./fades";
import { Feet } from "./feet";
import { Flesh } from "./flesh";
import { Gaze } from "./gaze";
import { peel, shortfall, solveLeg } from "./legs";
import { AS_DRAWN } from "./move";
import { Playback } from "./playback";
import { Pose } from "./pose";
import { Reach } from "./reach";
import type { Take } from "./take";

const TURN_SETTLING_SECONDS = 0.07;
const SINKING_SECONDS = 0.04;
/** Breaths a second and their depth, as a share of the chest. Running doubles both. */
const BREATH = { rate: 0.4, depth: 0.011, recoverySeconds: 5 };
const CARRYING = { joints: /^(neck(_2)?|head|jaw|right(UpperArm|LowerArm|Hand))$/, seconds: 0.4 };
/** How much of the head an action leaves to the gaze. Other tricks are about the head. */
const FREE_HEAD = /^(idle|carry|sit|lie_down|kneel|talk|wag|\w+_from_(sit|lie|kneel))$/;
const FREEDOM = { resting: 0.95, moving: 0.7 };

export type Rig = Required<Pick<FigureFile, "mesh" | "skeleton" | "clips">>;

function freedomOf({ move }: Take): number {
  return move.isGait ? FREEDOM.moving : FREE_HEAD.test(move.name) ? FREEDOM.resting : 0;
}

export class Actor implements Footing {
  x = 0;
  z = 0;
  yaw = 0;
  /** Metres a second along its heading. */
  speed = 0;
  ground: Ground = FLAT;
  /** Where a step from one place to another really ends. */
  confine: (from: Place2D, to: Place2D) => Place2D = (_, to) => to;
  readonly build: Build;
  readonly playback: Playback;
  readonly pose: Pose;
  readonly grip: Grip;
  readonly gaze = new Gaze();
  readonly reach: Reach;
  feet: Feet;
  private readonly flesh: Flesh;
  private readonly carrying = new Fades(0);
  private readonly carryPose?: Pose;
  private sinking = new Spring(SINKING_SECONDS);
  private turning = 0;
  private wantedTurning = 0;
  private breaths = 0;
  private exertion = 0;

  constructor(
    { skeleton, mesh, clips }: Rig,
    readonly scale = 1,
  ) {
    const build = new Build(skeleton, mesh);
    this.build = build;
    this.playback = new Playback(clips, build);
    this.pose = new Pose(build);
    this.pose.root.scale = scale;
    this.flesh = new Flesh(build);
    this.feet = new Feet(build, this.flesh);
    const { moves } = this.playback;
    this.grip = moves.get("pick_up")?.grip ?? build.guessGrip();
    this.reach = new Reach(build, this.grip);
    if (moves.has("carry")) {
      this.carryPose = new Pose(build);
      this.playback.move("carry").sample(0, this.carryPose);
    }
    this.hold("idle", 0);
  }

  /** Nose to rump, or a person's height, in the world's metres. */
  get length(): number {
    return this.build.length * this.scale;
  }

  get action(): string {
    return this.playback.current.move.name;
  }

  /** Whether it is between two actions, or still putting its feet right. */
  get isChanging(): boolean {
    return this.playback.isPreparing || this.playback.takes.isFading || this.feet.areStepping;
  }

  can(name: string): boolean {
    return this.playback.moves.has(name);
  }

  /** Begins an action as soon as its posture allows. */
  play(name: string, rate = 1): void {
    this.playback.request({ move: this.playback.move(name), rate, isSteered: false });
    this.wantedTurning = 0;
  }

  /** As `play`, for a loop, while turning at this many radians a second. */
  drive(name: string, rate: number, turning: number): void {
    this.playback.request({ move: this.playback.move(name), rate, isSteered: true });
    this.wantedTurning = this.playback.isPreparing ? 0 : turning;
  }

  setCarrying(isCarrying: boolean): void {
    this.carrying.to(Number(isCarrying), CARRYING.seconds);
  }

  /** Jumps to a moment of a clip, just as the file has it, on the ground where the hero is. */
  hold(name: string, seconds: number): void {
    this.playback.cut(name, seconds);
    this.feet = new Feet(this.build, this.flesh);
    this.turning = this.wantedTurning = 0;
    this.sinking = new Spring(SINKING_SECONDS);
    this.stand();
    for (const foot of this.feet.all) foot.aim(this.pose, this.ground);
    if (name !== AS_DRAWN) for (const foot of this.feet.all) solveLeg(this.pose, foot);
  }

  update(seconds: number): void {
    const { playback, pose, feet, ground, yaw } = this;
    const [{ takes }, { skin }] = [playback, this.flesh];
    playback.advance(seconds);
    this.travel(seconds);
    this.stand();
    feet.tidy(takes, this.scale);
    skin.follow(pose);
    for (const foot of feet.all) foot.update(seconds, { pose, skin, ground, takes, yaw });
    const needed = feet.all.map((foot) => foot.hold * shortfall(pose, foot));
    pose.shift(0, new Vector3(0, -this.sinking.follow(Math.max(0, ...needed), seconds), 0));
    this.carry(seconds);
    this.gaze.apply(seconds, pose, takes.sum(freedomOf));
    const tops = feet.all.map(({ leg }) => pose.world[leg.top].position.clone());
    this.reach.apply(seconds, pose);
    feet.all.forEach((foot, i) => void foot.trail(pose, ground, tops[i]));
    const alive = 1 - playback.weightOf(AS_DRAWN);
    this.breathe(seconds, alive);
    for (const foot of feet.all) {
      peel(pose, foot);
      solveLeg(pose, foot);
    }
    // Flesh that two joints share is only partly lifted by either, so it is seen to twice.
    this.flesh.clear(pose, feet, ground, alive);
    this.flesh.clear(pose, feet, ground, alive);
  }

  /** Moves as far as the clips do. */
  private travel(seconds: number): void {
    const { takes } = this.playback;
    const metres = this.scale * takes.sum(({ travel }) => travel);
    ({ x: this.x, z: this.z } = this.confine(this, ahead(this, this.yaw, metres)));
    this.speed = metres / seconds;
    this.turning += (this.wantedTurning - this.turning) * settling(seconds, TURN_SETTLING_SECONDS);
    const turn = this.turning * seconds + takes.sum((take) => (take.isSteered ? 0 : take.turn));
    this.yaw += turn;
  }

  /** Sets the blend of the clips on the ground. A person leans with a slope only when down on it. */
  private stand(): void {
    const { pose, build } = this;
    this.playback.pose.local.forEach(({ position, rotation, scale }, joint) => {
      pose.local[joint].position.copy(position);
      pose.local[joint].rotation.copy(rotation);
      pose.local[joint].scale = scale;
    });
    const lean = build.isBiped ? ease(1.2 * (1 - pose.local[0].position.y / build.rest[0].y)) : 1;
    const floor = UP.clone().lerp(normalAt(this.ground, this, this.length / 3), lean);
    pose.root.position.set(this.x, this.ground.height(this), this.z);
    pose.root.rotation
      .setFromUnitVectors(UP, floor.normalize())
      .multiply(new Quaternion().setFromAxisAngle(UP, this.yaw));
    pose.place();
  }

  private carry(seconds: number): void {
    const { carrying, carryPose, pose } = this;
    carrying.advance(seconds);
    const share =
      carrying.sum((is) => is) * Math.min(1, this.playback.takes.sum(freedomOf) / FREEDOM.moving);
    if (!carryPose || share === 0) return;
    this.build.names.forEach((name, joint) => {
      const isPart = CARRYING.joints.test(name) && name.startsWith("right") === this.build.isBiped;
      if (isPart) pose.local[joint].rotation.slerp(carryPose.local[joint].rotation, share);
    });
    pose.place();
  }

  private breathe(seconds: number, share: number): void {
    const chest = this.build.joint("chest");
    const effort = clamp(Math.abs(this.speed) / (3 * this.length), 0, 1);
    this.exertion += (effort - this.exertion) * settling(seconds, BREATH.recoverySeconds);
    this.breaths += seconds * BREATH.rate * (1 + 2 * this.exertion);
    const depth = share * BREATH.depth * (1 + this.exertion);
    if (chest >= 0) this.pose.swell(chest, 1 + depth * Math.sin(2 * Math.PI * this.breaths));
  }
}
