/**
 * Keeps planted feet where they are. A foot may roll on its sole; any slide that steering and
 * fading would give it is held back, and made up when it next lifts.
 */
import { Quaternion, Vector3 } from "three";
import { ease, settling } from "../easing";
import { type Ground, normalAt, UP } from "../place/ground";
import type { Build, Leg } from "./build";
import type { Fades } from "./fades";
import type { Flesh, Skin } from "./flesh";
import type { Pose } from "./pose";
import type { Take } from "./take";

/** How quickly a foot in the air rejoins its clip. */
const REJOIN_SECONDS = 0.06;
/** A step of its own, for a leg of half a metre. Its height is in leg lengths. */
const STEP = { seconds: 0.3, height: 0.09, liftingShare: 0.3, leadOfNext: 0.55, haste: 1.4 };
/** In leg lengths out of place: when a foot steps at rest, during a fade, and come what may. */
const STRAIN = { settled: 0.07, fading: 0.2, urgent: 0.28 };
/** A radian of twist strains a leg as much as this many of its lengths. */
const TWIST_STRAIN = 0.25;
/** In leg lengths: what is within about this of a sole's lowest point shares its load. */
const SOLE_SOFTNESS = 0.004;
/** Once its hold has loosened this much, a foot goes where its own clip takes it. */
const LEAVING = 0.5;
/** Within this of a full hold, it does not yet follow a clip that is fading in or out. */
const FIRM = 0.1;
/** This many leg lengths up, a foot owes nothing to the ground. */
const ALOFT = 0.35;

export interface Stride {
  /** The blend of the clips, set on the ground, and its skin. */
  pose: Pose;
  skin: Skin;
  ground: Ground;
  takes: Fades<Take>;
  /** The figure's before this tick. */
  yaw: number;
}

export class Foot {
  /** Where it should be in the world, and how turned. */
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  /** The length of its leg's hinge, as the clips have it. */
  bones = 1;
  /** From 0 in the air to 1 when planted. */
  hold = 0;
  /** The progress of a step of its own, or 1 without one. */
  step = 1;
  /** From where the clips have it: along the ground, and about the vertical. */
  private readonly offset = new Vector3();
  private twist = 0;
  /** What the present step makes up. */
  private readonly stepOffset = new Vector3();
  private stepTwist = 0;
  private haste = 1;
  /** Where the clips had its hull, and how they had it turned, a tick ago. */
  private points?: Vector3[];
  private turned?: Quaternion;

  constructor(
    readonly leg: Leg,
    private readonly index: number,
    private readonly hull: number[],
  ) {}

  strain(scale: number): number {
    return this.offset.length() / (scale * this.leg.length) + TWIST_STRAIN * Math.abs(this.twist);
  }

  beginStep(haste: number): void {
    this.haste = haste;
    this.stepOffset.copy(this.offset);
    this.stepTwist = this.twist;
    this.offset.set(0, 0, 0);
    this.twist = this.step = 0;
  }

  update(seconds: number, { pose, skin, ground, takes, yaw }: Stride): void {
    const { scale } = pose.root;
    const own = new Vector3();
    let planted = 0;
    for (const { item, weight } of takes.layers) {
      const hold = item.move.hold(this.index, item.time);
      own.addScaledVector(item.footSteps[this.index], weight * hold * ease((1 - hold) / LEAVING));
      planted += weight * hold;
    }
    own
      .multiplyScalar((scale * ease((1 - ease(planted)) / FIRM)) / Math.max(planted, 1e-9))
      .applyAxisAngle(UP, yaw)
      .setY(0);

    const stepSeconds = STEP.seconds * Math.sqrt(2 * scale * this.leg.length);
    this.step = Math.min(1, this.step + (this.haste * seconds) / stepSeconds);
    const lifted = ease(Math.min(this.step, 1 - this.step) / STEP.liftingShare);
    this.hold = ease(planted) * (1 - lifted);
    const [kept, keptOfStep] = [this.hold, ease(planted)].map(
      (hold) => 1 - (1 - hold) * settling(seconds, REJOIN_SECONDS),
    );
    // A step may begin while the foot is already rejoining its clip, which must go on unbroken.
    this.stepOffset.multiplyScalar(keptOfStep);
    this.stepTwist *= keptOfStep;
    this.twist = (this.twist - this.swivel(pose) * this.hold ** 2) * kept;
    this.aim(pose, ground);
    const slip = this.slip(pose, skin, ground);
    if (slip) this.offset.addScaledVector(slip.sub(own), -this.hold).multiplyScalar(kept);
    this.aim(pose, ground);
  }

  /** Sets it as high above the ground beneath it as the pose has it above the figure's floor. */
  aim(pose: Pose, ground: Ground): void {
    const { root } = pose;
    const { position, rotation } = pose.world[this.leg.foot];
    const floor = UP.clone().applyQuaternion(root.rotation);
    const height = position.clone().sub(root.position).dot(floor) / floor.y;
    const left = 1 - ease(this.step);
    this.bones = pose.lengthOf(this.leg);
    const arc = 16 * (this.step * (1 - this.step)) ** 2 * STEP.height * this.leg.length;
    this.position.copy(position).add(this.offset).addScaledVector(this.stepOffset, left);
    this.position.y = ground.height(this.position) + height + arc * root.scale;
    this.rotation
      .setFromUnitVectors(floor, normalAt(ground, this.position))
      .multiply(new Quaternion().setFromAxisAngle(floor, this.twist + this.stepTwist * left))
      .multiply(rotation);
  }

  /** High in the air, it goes along with its leg, whose top has been moved from `was`. */
  trail(pose: Pose, ground: Ground, was: Vector3): void {
    const { top, foot, length } = this.leg;
    const height = (this.position.y - ground.height(this.position)) / pose.root.scale;
    const share = ease((height - pose.build.rest[foot].y) / (ALOFT * length));
    this.position.addScaledVector(was.sub(pose.world[top].position), -share);
  }

  /** How far the clips and the steering have turned it about the vertical since the last tick. */
  private swivel({ world }: Pose): number {
    const { rotation } = world[this.leg.foot];
    const { y, w } = (this.turned ?? rotation.clone()).invert().premultiply(rotation);
    this.turned = rotation.clone();
    return 2 * Math.atan(y / w);
  }

  /** How far the part that touches the ground would have slid since the last tick, if let be. */
  private slip(pose: Pose, skin: Skin, ground: Ground): Vector3 | undefined {
    const { position, rotation } = pose.world[this.leg.foot];
    const turn = rotation.clone().invert().premultiply(this.rotation);
    const before = this.points;
    const points = this.hull.map((vertex) =>
      skin.at(vertex, new Vector3()).sub(position).applyQuaternion(turn).add(position),
    );
    this.points = points;
    if (!before) return undefined;
    const normal = normalAt(ground, this.position);
    const heights = points.map((point, i) => (point.dot(normal) + before[i].dot(normal)) / 2);
    const [lowest, softness] = [
      Math.min(...heights),
      SOLE_SOFTNESS * this.leg.length * pose.root.scale,
    ];
    const slip = new Vector3();
    let total = 1e-9;
    heights.forEach((height, i) => {
      const load = Math.exp((lowest - height) / softness);
      slip.addScaledVector(before[i].sub(points[i]), -load);
      total += load;
    });
    return slip.divideScalar(total).setY(0);
  }
}

export class Feet {
  readonly all: Foot[];

  constructor({ legs }: Build, flesh: Flesh) {
    this.all = legs.map((leg, index) => new Foot(leg, index, flesh.hullOf(leg.foot)));
  }

  get areStepping(): boolean {
    return this.all.some(({ step }) => step < 1);
  }

  /** The most strained foot steps, once the feet that it needs for balance are nearly down. */
  tidy(takes: Fades<Take>, scale: number): void {
    const { settled, fading, urgent } = STRAIN;
    // A gait will lift each foot soon enough.
    const limit = takes.top.move.isGait ? urgent : takes.isFading ? fading : settled;
    const strained = this.all
      .filter((foot) => foot.step === 1 && foot.hold > 0.5 && foot.strain(scale) > limit)
      .sort((a, b) => b.strain(scale) - a.strain(scale));
    for (const foot of strained) {
      const isNeeded = this.all.some(
        ({ leg, step }) => leg.team !== foot.leg.team && step < STEP.leadOfNext,
      );
      if (foot.strain(scale) > urgent) foot.beginStep(STEP.haste);
      else if (!isNeeded) foot.beginStep(1);
    }
  }
}
