/** What a hero's body is made of: its joints, and which of them are legs, neck and grip. */
import { type Bone, Box3, type BufferGeometry, type Skeleton, Vector3 } from "three";

/** Joints by index. Others may lie between them. */
export interface Leg {
  top: number;
  knee: number;
  /** The wrist or hock of an animal; for a person it is the foot. */
  ankle: number;
  foot: number;
  /** 1 where the knee points forward, -1 where it points back. */
  bend: number;
  /** From its top to the ground, standing. */
  length: number;
  /** Legs of one team may step together. */
  team: number;
}

export interface Grip {
  joint: number;
  /** From that joint, at rest. */
  offset: Vector3;
}

const FORE = ["shoulder", "elbow", "wrist", "front_paw"];
const HIND = ["hip", "knee", "hock", "hind_paw"];
const HUMAN = ["UpperLeg", "LowerLeg", "Foot", "Foot"];
const LEGS = ["left", "right"].flatMap((side, team) => [
  { names: FORE.map((part) => `${side}_${part}`), bend: -1, team },
  { names: HIND.map((part) => `${side}_${part}`), bend: 1, team: 1 - team },
  { names: HUMAN.map((part) => side + part), bend: 1, team },
]);
/** The mouth is in this front share of the head. */
const MUZZLE_SHARE = 0.3;

export class Build {
  readonly names: string[];
  readonly parents: number[];
  /** Each joint's place at rest, from its parent and from the origin. */
  readonly offsets: Vector3[];
  readonly rest: Vector3[] = [];
  /** For each joint, itself and all that hangs from it, parents first. */
  readonly subtrees: number[][];
  /** The mesh's vertices at rest, and the joint that each follows most. */
  readonly vertices: Vector3[];
  readonly owners: number[];
  readonly legs: Leg[];
  readonly isBiped: boolean;
  /** From the base of the neck to the head. */
  readonly neck: number[];
  /** Nose to rump, or a person's height. */
  readonly length: number;
  readonly legLength: number;

  constructor(
    { bones }: Skeleton,
    readonly mesh: BufferGeometry,
  ) {
    this.names = bones.map(({ name }) => name);
    this.parents = bones.map(({ parent }) => bones.indexOf(parent as Bone));
    this.offsets = bones.map(({ position }) => position.clone());
    this.subtrees = bones.map(() => []);
    this.offsets.forEach((offset, joint) => {
      this.rest.push(offset.clone().add(this.rest[this.parents[joint]] ?? new Vector3()));
      for (const above of this.chain(0, joint)) this.subtrees[above].push(joint);
    });

    const { position, skinIndex, skinWeight } = mesh.attributes;
    this.vertices = Array.from({ length: position.count }, (_, i) =>
      new Vector3().fromBufferAttribute(position, i),
    );
    this.owners = this.vertices.map((_, i) => {
      const weights = [0, 1, 2, 3].map((slot) => skinWeight.getComponent(i, slot));
      return skinIndex.getComponent(i, weights.indexOf(Math.max(...weights)));
    });

    this.legs = LEGS.flatMap(({ names, bend, team }) => {
      const [top, knee, ankle, foot] = names.map((name) => this.joint(name));
      if (Math.min(top, knee, ankle, foot) < 0) return [];
      return [{ top, knee, ankle, foot, bend, team, length: this.rest[top].y }];
    });
    this.isBiped = this.joint("leftUpperLeg") >= 0;
    const [neck, head] = [this.joint("neck"), this.joint("head")];
    this.neck = head < 0 ? [] : this.chain(neck < 0 ? head : neck, head);
    const tail = new Set(this.subtrees[this.joint("tail_1")]);
    const body = this.vertices.filter((_, i) => !tail.has(this.owners[i]));
    const size = new Box3().setFromPoints(body).getSize(new Vector3());
    this.length = this.isBiped ? size.y : size.z;
    this.legLength = Math.max(...this.legs.map(({ length }) => length), 0.1 * size.y);
  }

  /** -1 where there is none. */
  joint(name: string): number {
    return this.names.indexOf(name);
  }

  /** The joints from `first` down to `last`. */
  chain(first: number, last: number): number[] {
    const joints = [];
    for (let at = last; at >= first; at = this.parents[at]) joints.unshift(at);
    return joints;
  }

  /** For a hero whose clips name no grip: in the right hand, or low in the muzzle. */
  guessGrip(): Grip {
    const joint = Math.max(0, this.joint(this.isBiped ? "rightHand" : "head"));
    const part = new Set(this.subtrees[joint]);
    const points = this.vertices.filter((_, i) => part.has(this.owners[i]));
    const bounds = new Box3().setFromPoints(points);
    const middle = bounds.getCenter(new Vector3());
    if (!this.isBiped) {
      const back = bounds.max.z - MUZZLE_SHARE * (bounds.max.z - this.rest[joint].z);
      bounds.setFromPoints(points.filter(({ z }) => z >= back)).getCenter(middle);
      middle.set(middle.x, (middle.y + 3 * bounds.min.y) / 4, (middle.z + back) / 2);
    }
    return { joint, offset: points.length ? middle.sub(this.rest[joint]) : new Vector3() };
  }
}
