/** The story's props: hidden, lying somewhere, or in the reader's hand. */
import type { SplatMesh } from "@sparkjsdev/spark";
import { type PerspectiveCamera, Quaternion, Vector3 } from "three";
import type { PropState } from "../schema";
import { ease, mix } from "./easing";

const MOVE_SECONDS = 1.1;
const REVEAL_HOP_METRES = 0.55;
/** Low on the right of the view, where a hand would hold it. */
const IN_HAND = { offset: new Vector3(0.31, -0.2, -0.62), metres: 0.17, tilt: 0.25 };
const UP = new Vector3(0, 1, 0);

interface Placing {
  /** Of the prop's middle. */
  centre: Vector3;
  rotation: Quaternion;
  scale: number;
}

export class Prop {
  /** Where its middle was last shown. */
  readonly centre = new Vector3();
  /** Above the ground, when it lies there. */
  readonly height: number;
  private state: PropState | undefined;
  private previous: PropState | undefined;
  private progress = 1;
  private readonly middle: Vector3;
  private readonly extent: number;

  /** A treasure is one that the reader carries at some time. The rest are part of the set. */
  constructor(
    readonly mesh: SplatMesh,
    private readonly isTreasure: boolean,
  ) {
    const bounds = mesh.getBoundingBox();
    this.middle = bounds.getCenter(new Vector3());
    this.height = bounds.max.y;
    this.extent = Math.max(...bounds.getSize(new Vector3()).toArray(), 1e-3);
  }

  get isMoving(): boolean {
    return this.progress < 1;
  }

  /** Returns whether a treasure has come out of hiding. */
  moveTo(state: PropState | undefined, instantly: boolean): boolean {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return false;
    [this.previous, this.state] = [this.state, state];
    this.progress = instantly ? 1 : 0;
    return this.isTreasure && this.previous === undefined;
  }

  update(seconds: number): void {
    this.progress = Math.min(1, this.progress + seconds / MOVE_SECONDS);
  }

  /** `sway` is the phase of the reader's stride; `opacity` fades it with the way in and out. */
  show(camera: PerspectiveCamera, sway: number, opacity: number): void {
    const [first, last] = [this.previous ?? this.state, this.state ?? this.previous];
    // Hiding by opacity spares Spark a new sort and a late shader.
    this.mesh.opacity = last && (this.state || this.isMoving) ? opacity : 0;
    if (!first || !last) return;
    const [from, to] = [first, last].map((state) => this.placing(state, camera, sway));
    const share = ease(this.progress);
    const centre = this.centre.lerpVectors(from.centre, to.centre, share);
    const rotation = from.rotation.slerp(to.rotation, share);
    let scale = mix(from.scale, to.scale, share);
    if (!this.state || !(this.previous || this.isTreasure)) {
      const grown = Math.max(
        0.01,
        this.state ? ease(2 * this.progress) : 1 - ease(2 * this.progress),
      );
      scale *= grown;
      if (last.position) centre.y -= this.middle.y * (1 - grown);
    } else if (!this.previous) {
      const hop = 4 * this.progress * (1 - this.progress);
      if (last.position) centre.y += REVEAL_HOP_METRES * hop;
      rotation.multiply(new Quaternion().setFromAxisAngle(UP, 4 * Math.PI * share));
      scale *= mix(0.05, 1, ease(3 * this.progress)) + 0.3 * hop;
    }
    this.mesh.quaternion.copy(rotation);
    this.mesh.scale.setScalar(scale);
    const toMiddle = this.middle.clone().multiplyScalar(scale).applyQuaternion(rotation);
    this.mesh.position.subVectors(centre, toMiddle);
  }

  private placing({ position }: PropState, camera: PerspectiveCamera, sway: number): Placing {
    if (position) {
      const centre = new Vector3(...position).add(this.middle);
      return { centre, rotation: new Quaternion(), scale: 1 };
    }
    const bob = new Vector3(Math.sin(sway), -Math.abs(Math.cos(sway)), 0).multiplyScalar(0.008);
    const tilt = new Quaternion().setFromAxisAngle(
      new Vector3(0.6, -0.6, 0.53).normalize(),
      IN_HAND.tilt,
    );
    return {
      centre: camera.localToWorld(bob.add(IN_HAND.offset)),
      rotation: camera.quaternion.clone().multiply(tilt),
      scale: IN_HAND.metres / this.extent,
    };
  }
}
