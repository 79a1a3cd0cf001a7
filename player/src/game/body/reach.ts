/** Brings the mouth or the hand to a point, over whatever the clip does. */
import { Vector3 } from "three";
import type { Build, Grip } from "./build";
import { Fades, softLimit } from "./fades";
import type { Pose } from "./pose";

/** In body lengths: the most that is asked of the whole body, and of a shift of the trunk. */
const FURTHEST = { grip: 1.2, trunk: 0.6 };
/** The share of the way down that comes from tipping the trunk. */
const BOW_SHARE = 0.4;
const ROUNDS = 4;
const SHARE_PER_JOINT = 0.45;

export class Reach {
  private readonly targets = new Fades<Vector3 | undefined>(undefined);
  private readonly limb: number[];

  constructor(
    private readonly build: Build,
    private readonly grip: Grip,
  ) {
    const arm = () => ["rightUpperArm", "rightLowerArm"].map((name) => build.joint(name));
    this.limb = build.isBiped ? arm().filter((joint) => joint >= 0) : build.neck;
  }

  /** The grip gets to `target`, which may move, in this long. Without one it is let be. */
  to(target: Vector3 | undefined, seconds: number): void {
    this.targets.to(target, seconds);
  }

  apply(seconds: number, pose: Pose): void {
    const { targets, grip, build } = this;
    targets.advance(seconds);
    if (!targets.top && !targets.isFading) return;
    const length = build.length * pose.root.scale;
    const limited = (step: Vector3, most: number) =>
      step.setLength(softLimit(step.length(), most * length));
    const start = pose.gripAt(grip);
    const way = new Vector3();
    for (const { item, weight } of targets.layers) {
      if (item) way.addScaledVector(item.clone().sub(start), weight);
    }
    const goal = start.clone().add(limited(way, FURTHEST.grip));
    const miss = () => goal.clone().sub(pose.gripAt(grip));
    const swing = (joint: number, step: Vector3, share: number) => {
      const arm = pose.gripAt(grip).sub(pose.world[joint].position);
      const leverage = arm.lengthSq() + (0.05 * length) ** 2;
      pose.turn(joint, arm.cross(step).multiplyScalar(share / leverage));
    };

    if (!build.isBiped) swing(0, new Vector3(0, way.y, 0), BOW_SHARE);
    for (let round = 0; round < ROUNDS; round++) {
      for (const joint of this.limb) swing(joint, miss(), SHARE_PER_JOINT / this.limb.length);
    }
    pose.shift(0, limited(miss(), FURTHEST.trunk));
  }
}
