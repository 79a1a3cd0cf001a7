/** One of the story's props: hidden, lying somewhere, or carried. */
import type { ExtSplats } from "@sparkjsdev/spark";
import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import type { PropState } from "../../schema";
import { clamp, ease, mix, settling } from "../easing";
import type { Hold } from "../hands";
import type { Grip } from "../hands/gestures";
import { UP } from "../place/ground";

const SECONDS = { set: 1.1, handed: 0.4, pocketed: 0.08 };
const REVEAL_HOP_METRES = 0.55;
/** What goes further than `beyond` metres flies, rising by a share of the way. */
const FLIGHT = { beyond: 1.5, rise: 0.2 };
/** What moves from one place on the ground to another hops there. */
const HOPPING = { metres: 0.7, height: 0.16, speed: 2.6, mostSeconds: 4 };
const ARMFUL_METRES = 0.4;
/** Narrower than this share of its length, a thing is held by one end. */
const SLENDER = 0.6;
/** A shape is judged from about this many of its splats. */
const SAMPLES = 500;

interface Placing {
  /** Of the prop's middle. */
  centre: Vector3;
  rotation: Quaternion;
  scale: number;
}

export type Holder = (prop: Prop, carrier: PropState["carrier"]) => Hold;

/** The direction in which points about the origin spread most, by power iteration. */
function mainAxis(points: Vector3[]): Vector3 {
  const axis = new Vector3(0.8, 0.5, 0.33);
  for (let round = 0; round < 12; round++) {
    const next = axis.clone().multiplyScalar(1e-9);
    for (const point of points) next.addScaledVector(point, point.dot(axis));
    axis.copy(next).normalize();
  }
  return axis;
}

function spanAlong(points: Vector3[], axis: Vector3): number {
  const along = points.map((point) => point.dot(axis));
  return Math.max(...along) - Math.min(...along);
}

/** `lie` turns it so that its length is along Z, with the thick end at +Z, and its width along X. */
function shapeOf(points: Vector3[]) {
  const long = mainAxis(points);
  const across = points.map((point) => point.clone().projectOnPlane(long));
  const wide = mainAxis(across).projectOnPlane(long).normalize();
  const thickEnd = points.reduce(
    (sum, point, i) => sum + point.dot(long) * across[i].lengthSq(),
    0,
  );
  if (thickEnd < 0) long.negate();
  if (long.clone().cross(wide).y < 0) wide.negate();
  const basis = new Matrix4().makeBasis(wide, long.clone().cross(wide), long);
  const lie = new Quaternion().setFromRotationMatrix(basis).normalize().invert();
  return { lie, length: Math.max(spanAlong(points, long), 1e-3), width: spanAlong(points, wide) };
}

export class Prop {
  /** Where its middle was last shown. */
  readonly centre = new Vector3();
  /** Above the ground, when it lies there. */
  readonly height: number;
  readonly grip: Grip;
  /** As it was last shown. */
  readonly matrix = new Matrix4();
  opacity = 0;
  state: PropState | undefined;
  /** Whether the reader has it, but not in hand. */
  isPocketed = false;
  private previous: PropState | undefined;
  /** Where it is thrown to, if it is then gone. */
  private vanishing: PropState | undefined;
  private progress = 1;
  private seconds = SECONDS.set;
  private drawnOut = 1;
  private readonly middle: Vector3;
  private readonly length: number;
  private readonly lie: Quaternion;

  /** A treasure is one that is carried at some time. The rest are part of the set. */
  constructor(
    splats: ExtSplats,
    private readonly isTreasure: boolean,
  ) {
    const every = Math.ceil(splats.numSplats / SAMPLES);
    const points = Array.from({ length: Math.ceil(splats.numSplats / every) }, (_, i) =>
      splats.getSplat(i * every).center.clone(),
    );
    const bounds = new Box3().setFromPoints(points);
    this.middle = bounds.getCenter(new Vector3());
    this.height = bounds.max.y;
    const { lie, length, width } = shapeOf(points.map((point) => point.sub(this.middle)));
    this.length = length;
    this.grip = length > ARMFUL_METRES ? "armful" : width < SLENDER * length ? "pinch" : "cup";
    this.lie = width < SLENDER * length || this.grip === "armful" ? lie : new Quaternion();
  }

  get isMoving(): boolean {
    return this.progress < 1;
  }

  /** Returns whether a treasure has come out of hiding. */
  moveTo(
    state: PropState | undefined,
    instantly: boolean,
    thrownAt?: PropState["position"],
  ): boolean {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return false;
    const { state: previous } = this;
    [this.previous, this.state] = [previous, state];
    const isFlung = previous && !previous.position && !state && thrownAt;
    this.vanishing = isFlung ? { ...previous, position: thrownAt } : undefined;
    const isHanded = previous && !(previous.position && (!state || state.position));
    this.seconds = isHanded && !thrownAt ? SECONDS.handed : SECONDS.set;
    if (previous?.position && state?.position) {
      const metres = new Vector3(...state.position).distanceTo(new Vector3(...previous.position));
      this.seconds = clamp(metres / HOPPING.speed, SECONDS.set, HOPPING.mostSeconds);
    }
    this.progress = instantly ? 1 : 0;
    return this.isTreasure && previous === undefined;
  }

  update(seconds: number): void {
    this.progress = Math.min(1, this.progress + seconds / this.seconds);
    this.drawnOut = mix(
      this.drawnOut,
      Number(!this.isPocketed),
      settling(seconds, SECONDS.pocketed),
    );
  }

  /** `opacity` fades it with the way in and out. */
  show(holder: Holder, opacity: number): void {
    const [first, last] = [
      this.previous ?? this.state,
      this.state ?? this.vanishing ?? this.previous,
    ];
    const isSeen = last && (this.state || this.isMoving) && this.drawnOut > 0.05;
    this.opacity = isSeen ? opacity : 0;
    if (!first || !last || !isSeen) return;
    const { centre, rotation, scale } = this.between(first, last, holder);
    let grown = this.drawnOut;
    if (!this.state || !(this.previous || this.isTreasure)) {
      const share = ease(this.vanishing ? 5 * this.progress - 4 : 2 * this.progress);
      grown *= Math.max(0.01, this.state ? share : 1 - share);
      if (last.position) centre.y -= this.middle.y * (1 - grown);
    } else if (!this.previous) {
      const hop = 4 * this.progress * (1 - this.progress);
      if (last.position) centre.y += REVEAL_HOP_METRES * hop;
      rotation.premultiply(
        new Quaternion().setFromAxisAngle(UP, 4 * Math.PI * ease(this.progress)),
      );
      grown *= mix(0.05, 1, ease(3 * this.progress)) + 0.3 * hop;
    }
    this.centre.copy(centre);
    const toMiddle = this.middle
      .clone()
      .multiplyScalar(scale * grown)
      .applyQuaternion(rotation);
    this.matrix.compose(centre.sub(toMiddle), rotation, new Vector3().setScalar(scale * grown));
  }

  private between(first: PropState, last: PropState, holder: Holder): Placing {
    const share = ease(this.progress);
    // A door swings about its hinge, which a blend of where its middle is would cut across.
    if (first.position && `${first.position}` === `${last.position}`) {
      return this.placing({ ...last, yaw: mix(first.yaw, last.yaw, share) }, holder);
    }
    const [from, to] = [first, last].map((state) => this.placing(state, holder));
    const rotation = from.rotation.slerp(to.rotation, share);
    if (first.position && last.position) {
      const hops = Math.ceil(from.centre.distanceTo(to.centre) / HOPPING.metres);
      const centre = from.centre.lerp(to.centre, this.progress);
      centre.y += HOPPING.height * Math.abs(Math.sin(Math.PI * hops * this.progress));
      return { centre, rotation, scale: 1 };
    }
    const flight = Math.max(0, from.centre.distanceTo(to.centre) - FLIGHT.beyond);
    const flown = flight > 0 ? this.progress : share;
    from.centre.lerp(to.centre, flown).y += 4 * flown * (1 - flown) * FLIGHT.rise * flight;
    return { centre: from.centre, rotation, scale: mix(from.scale, to.scale, flown) };
  }

  private placing({ position, yaw, carrier }: PropState, holder: Holder): Placing {
    if (position) {
      const rotation = new Quaternion().setFromAxisAngle(UP, yaw);
      const centre = this.middle
        .clone()
        .applyQuaternion(rotation)
        .add(new Vector3(...position));
      return { centre, rotation, scale: 1 };
    }
    const { centre, rotation, metres } = holder(this, carrier);
    return {
      centre,
      rotation: rotation.multiply(this.lie),
      scale: Math.min(1, metres / this.length),
    };
  }
}
