/** Bends a leg so that its foot lands where it should. */
import { Quaternion, Vector3 } from "three";
import { softLimit } from "./fades";
import type { Foot } from "./feet";
import type { Pose } from "./pose";

/**
 * A straight knee would have to snap to shorten its leg at all. This much slope, in leg lengths a
 * radian, is added to the knee's own, and the bones make up the difference by a change of length.
 */
const KNEE_DAMPING = 0.25;
const KNEE_ROUNDS = 3;
const TIGHTEST_KNEE_RADIANS = 3;
/** The knee's limits are this soft. */
const KNEE_PLAY_RADIANS = 0.2;
/** A leg is asked to be no straighter than this, unless its clip has it so. */
const COMFORTABLE_REACH = 0.99;
/** The most that bones change length. What is still wanting then, the foot gives up. */
const GIVE = 0.07;
/** In its own lengths: a leg that is overreached by more than this peels its foot off the ground. */
const PEELING = { from: 0.015, softness: 0.02 };

function bones({ world }: Pose, { leg }: Foot): [Vector3, Vector3] {
  const [top, knee, ankle] = [leg.top, leg.knee, leg.ankle].map((joint) => world[joint].position);
  return [knee.clone().sub(top), ankle.clone().sub(knee)];
}

/** From the leg's top to where its ankle must go. The bone below keeps its slant. */
function span({ world }: Pose, { leg, position }: Foot): Vector3 {
  const { top, ankle, foot } = leg;
  return position
    .clone()
    .sub(world[foot].position)
    .add(world[ankle].position)
    .sub(world[top].position);
}

/** How far the trunk must sink for this foot to be in reach. */
export function shortfall(pose: Pose, foot: Foot): number {
  const [upper, lower] = bones(pose, foot);
  const full = upper.length() + lower.length();
  const reach = Math.max(COMFORTABLE_REACH * full, upper.add(lower).length());
  return Math.max(0, span(pose, foot).length() - reach);
}

/** A foot that the trunk has left behind lifts early, rather than be dragged. */
export function peel(pose: Pose, foot: Foot): void {
  const wanted = span(pose, foot);
  const over = wanted.length() / foot.bones - 1 - PEELING.from;
  if (over <= 0) return;
  const downwards = Math.max(0, -wanted.normalize().y);
  foot.position.y += (downwards * foot.bones * over ** 2) / (over + PEELING.softness);
}

export function solveLeg(pose: Pose, foot: Foot): void {
  const { top, knee, ankle, bend } = foot.leg;
  const wanted = span(pose, foot);
  const slant = pose.world[ankle].rotation.clone();
  const [upper, lower] = bones(pose, foot);
  const hinge = new Vector3(bend, 0, 0).applyQuaternion(pose.world[top].rotation);
  pose.turn(knee, hinge.clone().multiplyScalar(kneeTurn(upper, lower, hinge, wanted.length())));

  const reached = pose.world[ankle].position.clone().sub(pose.world[top].position);
  const now = pose.lengthOf(foot.leg) / foot.bones;
  const asked = wanted.length() / reached.length() - 1;
  const room = Math.max(1e-9, GIVE - Math.sign(asked) * (now - 1)) / now;
  const stretch = 1 + softLimit(asked, room);
  for (const joint of pose.build.chain(top, ankle).slice(1)) {
    pose.local[joint].position.multiplyScalar(stretch);
  }
  const swing = new Quaternion().setFromUnitVectors(reached.normalize(), wanted.normalize());
  pose.orient(top, swing.multiply(pose.world[top].rotation));
  pose.orient(ankle, slant);
  pose.orient(foot.leg.foot, foot.rotation);
  foot.position.copy(pose.world[foot.leg.foot].position);
}

/** How much further to bend the knee for a leg of this length. */
function kneeTurn(upper: Vector3, lower: Vector3, hinge: Vector3, length: number): number {
  const along = upper.dot(hinge) * lower.dot(hinge);
  const [cos, sin] = [upper.dot(lower) - along, upper.clone().cross(lower).dot(hinge)];
  // Counted from a right angle, so that a knee folded flat does not seem to be bent backwards.
  const [product, first] = [Math.hypot(cos, sin), Math.PI / 2 + Math.atan2(-cos, sin)];
  const squares = upper.lengthSq() + lower.lengthSq() + 2 * along;
  const damping = KNEE_DAMPING * (upper.length() + lower.length());
  let angle = first;
  for (let round = 0; round < KNEE_ROUNDS; round++) {
    const now = Math.sqrt(squares + 2 * product * Math.cos(angle));
    const step = (now - length) / Math.hypot((product * Math.sin(angle)) / now, damping);
    const left = step > 0 ? TIGHTEST_KNEE_RADIANS - angle : angle;
    const room = (left + Math.hypot(left, KNEE_PLAY_RADIANS)) / 2;
    angle += room * Math.tanh(step / room);
  }
  return angle - first;
}
