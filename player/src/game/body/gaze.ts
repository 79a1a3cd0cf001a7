/** Where the head looks. It is a layer of its own, which no change of action resets. */
import { Vector3 } from "three";
import { ease } from "../easing";
import { Fades, Spring, softLimit } from "./fades";
import type { Pose } from "./pose";

/** In radians from straight ahead. */
export const NECK_LIMITS = { yaw: 1.15, pitch: 0.65 };
/** What is within this many radians of straight behind is let go, as the head cannot swap sides. */
const BLIND_SPOT = 0.8;
const GLANCE_SECONDS = 0.45;
const FOLLOWING_SECONDS = 0.05;
/** Of the turn that is still needed, the share taken by the whole neck and then by the head. */
const SHARES = { neck: 0.55, head: 0.9 };

export class Gaze {
  readonly yaw = new Spring(FOLLOWING_SECONDS);
  readonly pitch = new Spring(FOLLOWING_SECONDS);
  /** Points in the world, which may move. Without one, the clips have the head. */
  private readonly targets = new Fades<Vector3 | undefined>(undefined);

  lookAt(target: Vector3 | undefined): void {
    this.targets.to(target, GLANCE_SECONDS);
  }

  /** `freedom` is how much of the head the action can spare, from 0 to 1. */
  apply(seconds: number, pose: Pose, freedom: number): void {
    const { neck } = pose.build;
    if (neck.length === 0) return;
    const head = pose.world[neck[neck.length - 1]];
    const inward = pose.root.rotation.clone().invert();
    this.targets.advance(seconds);
    let [yaw, pitch, interest] = [0, 0, 0];
    for (const { item, weight } of this.targets.layers) {
      if (!item) continue;
      const { x, y, z } = item.clone().sub(head.position).applyQuaternion(inward);
      const bearing = Math.atan2(x, z);
      const seen = weight * ease((Math.PI - Math.abs(bearing)) / BLIND_SPOT);
      yaw += seen * softLimit(bearing, NECK_LIMITS.yaw);
      pitch += seen * softLimit(Math.atan2(y, Math.hypot(x, z)), NECK_LIMITS.pitch);
      interest += weight;
    }
    const way = new Vector3()
      .setFromSphericalCoords(
        1,
        Math.PI / 2 - this.pitch.follow(pitch, seconds),
        this.yaw.follow(yaw, seconds),
      )
      .applyQuaternion(pose.root.rotation);
    const facing = () => new Vector3(0, 0, 1).applyQuaternion(head.rotation);
    way.lerp(facing(), 1 - freedom * interest);
    neck.forEach((joint, i) => {
      const share = i === neck.length - 1 ? SHARES.head : SHARES.neck / (neck.length - 1);
      pose.turn(joint, facing().cross(way).multiplyScalar(share));
    });
  }
}
