/** The reader's body: a capsule that walks among the world's colliders. */
import RAPIER from "@dimforge/rapier3d-compat";
import { Vector3 } from "three";
import type { Stance } from "../../schema";
import { clamp, prefersStillness, settling, turnBetween } from "../easing";
import type { Leader } from "../mind/company";
import type { Crowd } from "./crowd";
import { ahead, bearing, distance } from "./ground";
import { ONLY_FIXED, type Solids } from "./solids";

const WALK_SPEED = 1.9;
const RUN_SPEED = 3.8;
const SPEED_SETTLING_SECONDS = 0.09;
const RADIUS = 0.22;
/** The capsule hovers this high, and so steps over whatever is lower. */
const STEP_HEIGHT = 0.12;
const BODY_HEIGHT = 1.5;
const SKIN_METRES = 0.02;
const FALL_SPEED = 3;
const STEEPEST_PITCH = 1.35;
/** Looking a little down keeps the ground, and a small hero on it, in view. */
const RESTING_PITCH = -0.15;
/** The reader's eyes stay at the artist's height, where that suits a person beside this hero. */
const EYE_METRES = { lowest: 1.15, highest: 1.6 };
const LEAST_EYE_SHARE_OF_HERO = 0.8;
/** The gaze is guided only for a reader who has left it alone this long. */
const OWN_GAZE_SECONDS = 2.5;
/** Less is only the wobble of a mouse that is moved sideways. */
const DELIBERATE_TILT = { radians: 0.05, seconds: 0.5 };
const GUIDED_GAZE = {
  steepest: -0.95,
  goalBelowCentre: 0.1,
  /** The top this many metres of a goal stay above the prompt, even if the hero's head is cut. */
  goalMetres: 0.9,
  goalAtMostBelowCentre: 0.29,
  headAboveCentre: 0.42,
  settlingSeconds: 0.25,
  /** With reduced motion the view never glides: it cuts, once it is this far out. */
  cutRadians: 0.12,
};

/** With reduced motion, the view cuts to what is handled only if it is over `radians` away. */
const ATTENDING = { settlingSeconds: 0.14, radians: 0.35 };
const STOOP_SETTLING_SECONDS = 0.16;
const HAND = { aside: -0.6, metres: 0.15, belowEye: 0.15 };
const START: Stance = { position: [0, 0, 0], yaw: Math.PI };

export interface Stride {
  /** From -1 to 1. */
  forward: number;
  right: number;
  running: boolean;
}

interface Goal {
  metres: number;
  height: number;
}

export function eyeHeightFor(artistsEyeHeight: number, heroHeight: number): number {
  const usual = clamp(artistsEyeHeight, EYE_METRES.lowest, EYE_METRES.highest);
  return Math.max(usual, LEAST_EYE_SHARE_OF_HERO * heroHeight);
}

export class Reader implements Leader {
  x = 0;
  y = 0;
  z = 0;
  yaw = Math.PI;
  pitch = RESTING_PITCH;
  velocity = { x: 0, z: 0 };
  /** Radians from the middle of the view to its side. */
  halfView = Math.PI / 4;
  /** Metres walked in all. */
  travelled = 0;
  readonly eye = new Vector3();
  private readonly controller: RAPIER.KinematicCharacterController;
  private readonly capsule: RAPIER.Collider;
  private readonly intended = new Vector3();
  /** Metres by which the eyes are lowered, and are to be. */
  private stoop = 0;
  private wantedStoop = 0;
  private recentTilt = 0;
  private secondsSinceTilt = OWN_GAZE_SECONDS;

  constructor(
    { world }: Solids,
    readonly eyeHeight: number,
  ) {
    const halfLength = (BODY_HEIGHT - STEP_HEIGHT) / 2 - RADIUS;
    const shape = RAPIER.ColliderDesc.capsule(halfLength, RADIUS);
    this.controller = world.createCharacterController(SKIN_METRES);
    // Nothing collides with it or sees it: only the controller uses its shape.
    this.capsule = world.createCollider(shape.setEnabled(false));
    this.eye.y = eyeHeight;
  }

  get isWalking(): boolean {
    return this.intended.length() > WALK_SPEED / 4;
  }

  /** Where a throw starts. */
  get hand(): Vector3 {
    const { x, z } = ahead(this, this.yaw + HAND.aside, HAND.metres);
    return new Vector3(x, this.eye.y - HAND.belowEye, z);
  }

  /** By default, under the artist's camera. */
  standAt({ position: [x, , z], yaw }: Stance = START): void {
    Object.assign(this, { x, y: 0, z, yaw, pitch: RESTING_PITCH });
    this.intended.set(0, 0, 0);
    this.eye.set(x, this.eyeHeight, z);
  }

  /** Lowers the eyes to a height, or without one stands up. */
  stoopTo(eyeHeight = this.eyeHeight): void {
    this.wantedStoop = Math.max(0, this.eyeHeight - eyeHeight);
  }

  /** Turns the view towards something that is being handled. */
  attend(point: Vector3, seconds: number, turns = true): void {
    const turn = turns ? turnBetween(this.yaw, bearing(this, point)) : 0;
    const pitch = Math.atan2(point.y - this.eye.y, distance(this, point));
    const tilt = clamp(pitch, -STEEPEST_PITCH, STEEPEST_PITCH) - this.pitch;
    const cut = Number(Math.hypot(turn, tilt) > ATTENDING.radians);
    const share = prefersStillness() ? cut : settling(seconds, ATTENDING.settlingSeconds);
    this.yaw += turn * share;
    this.pitch += tilt * share;
  }

  /** Tilts the view just enough to show a goal ahead, or else back to rest. */
  keepInView(goal: Goal | undefined, heroHeight: number, seconds: number): void {
    if (this.secondsSinceTilt < OWN_GAZE_SECONDS) return;
    const tilt = (goal ? this.pitchFor(goal, heroHeight) : RESTING_PITCH) - this.pitch;
    if (!prefersStillness()) this.pitch += tilt * settling(seconds, GUIDED_GAZE.settlingSeconds);
    else if (Math.abs(tilt) > GUIDED_GAZE.cutRadians) this.pitch += tilt;
  }

  /** Lets the gaze be guided at once, however lately the reader tilted it. */
  yieldGaze(): void {
    this.secondsSinceTilt = OWN_GAZE_SECONDS;
  }

  private pitchFor(goal: Goal, heroHeight: number): number {
    const upTo = (height: number) => Math.atan2(height - this.eyeHeight, goal.metres);
    const showsBoth = Math.max(
      upTo(goal.height) + GUIDED_GAZE.goalBelowCentre,
      upTo(heroHeight) - GUIDED_GAZE.headAboveCentre,
    );
    const lowest = Math.max(0, goal.height - GUIDED_GAZE.goalMetres);
    const showsGoal = upTo(lowest) + GUIDED_GAZE.goalAtMostBelowCentre;
    return clamp(Math.min(showsBoth, showsGoal), GUIDED_GAZE.steepest, RESTING_PITCH);
  }

  look(turnLeft: number, tiltUp: number): void {
    this.recentTilt += tiltUp;
    if (tiltUp !== 0 && Math.abs(this.recentTilt) > DELIBERATE_TILT.radians)
      this.secondsSinceTilt = 0;
    this.yaw += turnLeft;
    this.pitch = clamp(this.pitch + tiltUp, -STEEPEST_PITCH, STEEPEST_PITCH);
  }

  walk({ forward, right, running }: Stride, seconds: number, crowd: Crowd): void {
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const wanted = new Vector3(forward * sin - right * cos, 0, forward * cos + right * sin);
    wanted.clampLength(0, 1).multiplyScalar(running ? RUN_SPEED : WALK_SPEED);
    this.intended.lerp(wanted, settling(seconds, SPEED_SETTLING_SECONDS));

    const step = this.intended.clone().multiplyScalar(seconds);
    crowd.deflect(this, step, seconds);
    step.y = -Math.min(this.y, FALL_SPEED * seconds);
    const middle = this.y + (BODY_HEIGHT + STEP_HEIGHT) / 2;
    this.capsule.setTranslation({ x: this.x, y: middle, z: this.z });
    this.controller.computeColliderMovement(this.capsule, step, ONLY_FIXED);
    const moved = this.controller.computedMovement();
    this.x += moved.x;
    this.y = Math.max(0, this.y + moved.y);
    this.z += moved.z;
    this.stoop += (this.wantedStoop - this.stoop) * settling(seconds, STOOP_SETTLING_SECONDS);
    this.eye.set(this.x, this.y + this.eyeHeight - this.stoop, this.z);
    this.velocity = { x: moved.x / seconds, z: moved.z / seconds };
    this.secondsSinceTilt += seconds;
    this.recentTilt *= 1 - settling(seconds, DELIBERATE_TILT.seconds);
    this.travelled += Math.hypot(moved.x, moved.z);
  }
}
