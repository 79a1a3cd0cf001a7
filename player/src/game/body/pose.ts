/** Every joint's place, both from its parent and in the world. */
import { type Bone, Quaternion, Vector3 } from "three";
import type { Build, Grip, Leg } from "./build";

export class Frame {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  scale = 1;

  /** Takes `point` out of this frame, in place. */
  carry(point: Vector3): Vector3 {
    return point.multiplyScalar(this.scale).applyQuaternion(this.rotation).add(this.position);
  }
}

const inverse = new Quaternion();
const turned = new Quaternion();
const moved = new Vector3();

export class Pose {
  /** Where the whole figure stands. */
  readonly root = new Frame();
  readonly local: Frame[];
  /** Follows from `local` on `place`. */
  readonly world: Frame[];

  constructor(readonly build: Build) {
    this.local = build.names.map(() => new Frame());
    this.world = build.names.map(() => new Frame());
  }

  toRest(): void {
    this.local.forEach((frame, joint) => {
      frame.position.copy(this.build.offsets[joint]);
      frame.rotation.identity();
      frame.scale = 1;
    });
  }

  place(first = 0): void {
    for (const joint of this.build.subtrees[first]) {
      const local = this.local[joint];
      const world = this.world[joint];
      const parent = this.above(joint);
      parent.carry(world.position.copy(local.position));
      world.rotation.multiplyQuaternions(parent.rotation, local.rotation);
      world.scale = parent.scale * local.scale;
    }
  }

  /** Gives a joint this rotation in the world. */
  orient(joint: number, rotation: Quaternion): void {
    inverse.copy(this.above(joint).rotation).invert();
    this.local[joint].rotation.multiplyQuaternions(inverse, rotation).normalize();
    this.place(joint);
  }

  /** Turns a joint about an axis in the world, by as many radians as `axis` is long. */
  turn(joint: number, axis: Vector3): void {
    const angle = axis.length();
    if (angle < 1e-9) return;
    turned.setFromAxisAngle(moved.copy(axis).divideScalar(angle), angle);
    this.orient(joint, turned.multiply(this.world[joint].rotation));
  }

  /** Moves a joint by `step` in the world. */
  shift(joint: number, step: Vector3): void {
    const parent = this.above(joint);
    moved.copy(step).applyQuaternion(inverse.copy(parent.rotation).invert());
    this.local[joint].position.addScaledVector(moved, 1 / parent.scale);
    this.place(joint);
  }

  /** Scales the flesh on one joint, and leaves the joints below it as they were. */
  swell(joint: number, factor: number): void {
    this.local[joint].scale *= factor;
    this.world[joint].scale *= factor;
    this.build.parents.forEach((parent, child) => {
      if (parent !== joint) return;
      this.local[child].position.divideScalar(factor);
      this.local[child].scale /= factor;
    });
  }

  gripAt({ joint, offset }: Grip, target = new Vector3()): Vector3 {
    return this.world[joint].carry(target.copy(offset));
  }

  /** The two bones of a leg's hinge, end to end, in the world. */
  lengthOf({ top, knee, ankle }: Leg): number {
    const { position } = this.world[knee];
    return (
      position.distanceTo(this.world[top].position) +
      position.distanceTo(this.world[ankle].position)
    );
  }

  copyTo(bones: Bone[]): void {
    this.local.forEach(({ position, rotation, scale }, joint) => {
      bones[joint].position.copy(position);
      bones[joint].quaternion.copy(rotation);
      bones[joint].scale.setScalar(scale);
    });
  }

  private above(joint: number): Frame {
    return joint === 0 ? this.root : this.world[this.build.parents[joint]];
  }
}
