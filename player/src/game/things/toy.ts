/** A ball, a stick or a flying disc: a Rapier body, except while it is held. */
import RAPIER from "@dimforge/rapier3d-compat";
import { Quaternion, Vector3 } from "three";
import type { Actor } from "../body/actor";
import { ease } from "../easing";
import { UP } from "../place/ground";
import { GRAVITY, type Solids } from "../place/solids";

export const TOY_KINDS = ["ball", "stick", "disc"] as const;
export type ToyKind = (typeof TOY_KINDS)[number];

/** Half of each toy's extent along its own axes, in the ball's radii. */
export const TOY_SHAPES = {
  ball: [1, 1, 1],
  stick: [5, 0.42, 0.42],
  disc: [2.9, 0.35, 2.9],
} as const;
const BOUNCE = { ball: 0.55, stick: 0.25, disc: 0.1 };
/** It stands in for the drag of grass on what rolls. */
const SPIN_DAMPING = { ball: 6, stick: 1, disc: 2 };
/** Seconds in the air for a throw of a metre; they grow with the root of the distance. */
const LOB_SECONDS = 0.4;
/** The share of a throw that is flight. The rest is bouncing and rolling. */
const CARRY = { ball: 0.6, stick: 0.88 };
/** A disc sinks at a steady speed while it has the speed to fly, and drag slowly takes that. */
const GLIDE = { drag: 0.4, sink: 0.27, settling: 2.2, stall: 0.9, climb: 1.5, seconds: 1.85 };
/** A change of velocity beyond what the air does, in metres a second, is a collision. */
const BUMP = 0.2;
const REST = { speed: 0.14, seconds: 0.25 };
/** Lips and fingers draw a toy over the last of the way, this much faster than either moves. */
const DRAWING_SPEED = 0.8;
const HELD_METRES = 0.005;
const SETTLING_SECONDS = 0.4;
const FORECAST = { tick: 1 / 30, seconds: 6 };

/** Returns the share of its weight that the air does not bear. */
function glide(velocity: Vector3, seconds: number): number {
  const lift = ease(Math.hypot(velocity.x, velocity.z) / GLIDE.stall);
  velocity.y -= lift * GLIDE.settling * (velocity.y + GLIDE.sink) * seconds;
  velocity.x *= 1 - GLIDE.drag * seconds;
  velocity.z *= 1 - GLIDE.drag * seconds;
  return 1 - lift;
}

export class Toy {
  state: "loose" | "touched" | "held" = "loose";
  isGliding: boolean;
  secondsFlown = 0;
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly velocity = new Vector3();
  private readonly body: RAPIER.RigidBody;
  /** Where it is held, in its own space: a disc by the rim. */
  private readonly handle = new Vector3();
  /** In the frame of the joint that holds it: how it was taken, and how it is carried. */
  private readonly taken = new Quaternion();
  private readonly carried = new Quaternion();
  private readonly lastGrip = new Vector3();
  private secondsHeld = 0;
  private secondsStill = 0;

  /** Throws it from `from`, so that it comes to rest near `to`. */
  constructor(
    readonly kind: ToyKind,
    readonly radius: number,
    private readonly solids: Solids,
    from: Vector3,
    to: Vector3,
  ) {
    const way = to.clone().sub(from).setY(0);
    const across = UP.clone().cross(way).normalize();
    this.isGliding = kind === "disc";
    if (kind === "disc") this.velocity.copy(way).divideScalar(GLIDE.seconds).setY(GLIDE.climb);
    else {
      const seconds = LOB_SECONDS * Math.sqrt(way.length() + 1);
      this.velocity.copy(way).multiplyScalar(CARRY[kind] / seconds);
      this.velocity.y = (to.y - from.y) / seconds + (GRAVITY * seconds) / 2;
    }
    const spin = kind === "ball" ? across.multiplyScalar(12) : new Vector3(0, 14, 0);
    this.position.copy(from);
    this.body = solids.world.createRigidBody(
      RAPIER.RigidBodyDesc.dynamic()
        .setTranslation(...from.toArray())
        .setLinvel(...this.velocity.toArray())
        .setAngvel(spin)
        .setAngularDamping(SPIN_DAMPING[kind])
        .setCcdEnabled(true),
    );
    const [x, y, z] = TOY_SHAPES[kind].map((share) => share * radius);
    const { ColliderDesc, CoefficientCombineRule } = RAPIER;
    const shapes = {
      ball: ColliderDesc.ball(radius),
      stick: ColliderDesc.cuboid(x, y, z),
      disc: ColliderDesc.cylinder(y, x),
    };
    const shape = shapes[kind].setFriction(1).setRestitution(BOUNCE[kind]);
    solids.world.createCollider(
      shape.setRestitutionCombineRule(CoefficientCombineRule.Max),
      this.body,
    );
  }

  get isAtRest(): boolean {
    return this.state === "loose" && this.secondsStill > REST.seconds;
  }

  /** The point that is to meet the grip. */
  get handleAt(): Vector3 {
    return this.handle.clone().applyQuaternion(this.rotation).add(this.position);
  }

  /** Chooses the side by which one who faces along `yaw` takes it. */
  offerTo(yaw: number): void {
    if (this.kind !== "disc") return;
    this.handle.set(-Math.sin(yaw), 0, -Math.cos(yaw));
    this.handle.applyQuaternion(this.rotation.clone().invert()).setY(0);
    this.handle.setLength(0.8 * TOY_SHAPES.disc[0] * this.radius);
  }

  /** Where a gliding disc will be, tick by tick, if it hits nothing but the ground. */
  forecast(): { at: Vector3; seconds: number }[] {
    const [at, velocity] = [this.position.clone(), this.velocity.clone()];
    const { tick } = FORECAST;
    const path = [];
    for (let seconds = tick; seconds < FORECAST.seconds; seconds += tick) {
      const fall = glide(velocity, tick) * GRAVITY * tick;
      at.addScaledVector(velocity, tick).y -= (fall * tick) / 2;
      velocity.y -= fall;
      if (at.y < this.solids.ground.height(at)) break;
      path.push({ at: at.clone(), seconds });
    }
    return path;
  }

  /** The mouth or hand has reached it, and closes. */
  touch(holder: Actor): void {
    this.state = "touched";
    this.isGliding = false;
    this.body.setGravityScale(0, true);
    holder.pose.gripAt(holder.grip, this.lastGrip);
  }

  release(): void {
    if (this.state === "loose") return;
    const { body } = this;
    [this.state, this.secondsStill] = ["loose", 0];
    body.setEnabled(true);
    body.setTranslation(this.position, true);
    body.setRotation(this.rotation, true);
    body.setLinvel(this.velocity, true);
  }

  /** Call it once `holder` has been posed for this tick. */
  update(seconds: number, holder: Actor): void {
    if (this.state === "held") this.ride(seconds, holder);
    else if (this.state === "touched") this.draw(seconds, holder);
    else if (!this.isAtRest) this.fly(seconds);
  }

  dispose(): void {
    this.solids.world.removeRigidBody(this.body);
  }

  private step(seconds: number): void {
    const { body } = this;
    body.setLinvel(this.velocity, true);
    this.solids.world.timestep = seconds;
    this.solids.world.step();
    this.position.copy(body.translation());
    this.velocity.copy(body.linvel());
    const { x, y, z, w } = body.rotation();
    this.rotation.set(x, y, z, w);
  }

  private fly(seconds: number): void {
    this.secondsFlown += seconds;
    const weight = this.isGliding ? glide(this.velocity, seconds) : 1;
    this.body.setGravityScale(weight, true);
    const unhindered = this.velocity.clone().addScaledVector(UP, -weight * GRAVITY * seconds);
    this.step(seconds);
    if (this.velocity.distanceTo(unhindered) > BUMP) this.isGliding = false;
    this.secondsStill = this.velocity.length() < REST.speed ? this.secondsStill + seconds : 0;
  }

  private draw(seconds: number, holder: Actor): void {
    const grip = holder.pose.gripAt(holder.grip);
    const most = Math.max(
      this.velocity.length(),
      grip.distanceTo(this.lastGrip) / seconds + DRAWING_SPEED,
    );
    this.lastGrip.copy(grip);
    this.velocity.subVectors(grip, this.handleAt).divideScalar(seconds).clampLength(0, most);
    this.body.setAngvel(new Vector3(), true);
    this.step(seconds);
    if (grip.distanceTo(this.handleAt) > HELD_METRES) return;
    [this.state, this.secondsHeld] = ["held", 0];
    this.body.setEnabled(false);
    this.taken.copy(holder.pose.world[holder.grip.joint].rotation).invert().multiply(this.rotation);
    this.carried.copy(this.carriage(holder.build.isBiped));
  }

  /** A stick goes across the mouth, or fore and aft in a hand; a disc sticks out in front. */
  private carriage(inHand: boolean): Quaternion {
    const turn = new Quaternion();
    if (this.kind === "ball") return this.taken;
    if (this.kind === "disc") {
      return turn.setFromAxisAngle(UP, Math.PI - Math.atan2(this.handle.x, this.handle.z));
    }
    const along = new Vector3(1, 0, 0).applyQuaternion(this.taken);
    const wanted = inHand ? new Vector3(0, 0, 1) : new Vector3(1, 0, 0);
    if (along.dot(wanted) < 0) wanted.negate();
    return turn.setFromUnitVectors(along, wanted).multiply(this.taken);
  }

  private ride(seconds: number, { pose, grip }: Actor): void {
    this.secondsHeld += seconds;
    const inGrip = this.taken
      .clone()
      .slerp(this.carried, ease(this.secondsHeld / SETTLING_SECONDS));
    this.rotation.multiplyQuaternions(pose.world[grip.joint].rotation, inGrip);
    const step = pose.gripAt(grip).sub(this.handleAt);
    this.position.add(step);
    this.velocity.copy(step).divideScalar(seconds);
  }
}
