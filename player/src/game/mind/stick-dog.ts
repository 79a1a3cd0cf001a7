/** For tests: a dog of straight sticks, whose clips say how it travels and little else. */
import {
  AnimationClip,
  Bone,
  BufferGeometry,
  Float32BufferAttribute,
  Skeleton,
  Vector3,
  VectorKeyframeTrack,
} from "three";
import type { ClipExtras } from "../../schema";
import type { Rig } from "../body/actor";

type Joint = [name: string, parent: string, x: number, y: number, z: number];

const HIPS_HEIGHT = 0.45;
const JOINTS: Joint[] = [
  ["hips", "", 0, HIPS_HEIGHT, -0.2],
  ["chest", "hips", 0, 0, 0.35],
  ["neck", "chest", 0, 0.03, 0.08],
  ["head", "neck", 0, 0.12, 0.15],
  ["nose", "head", 0, -0.02, 0.15],
  ...(["left", "right"] as const).flatMap((side, i): Joint[] => [
    [`${side}_shoulder`, "chest", 0.07 - 0.14 * i, 0, 0.05],
    [`${side}_elbow`, `${side}_shoulder`, 0, -0.17, -0.05],
    [`${side}_wrist`, `${side}_elbow`, 0, -0.18, 0.05],
    [`${side}_front_paw`, `${side}_wrist`, 0, -0.1, 0],
    [`${side}_hip`, "hips", 0.07 - 0.14 * i, 0, 0],
    [`${side}_knee`, `${side}_hip`, 0, -0.17, 0.06],
    [`${side}_hock`, `${side}_knee`, 0, -0.16, -0.08],
    [`${side}_hind_paw`, `${side}_hock`, 0, -0.12, 0],
  ]),
];

/** One second, in which the hips go from one share of their height to another. */
function clip(name: string, extras: Partial<ClipExtras>, from = 1, to = 1): AnimationClip {
  const places = [0, from * HIPS_HEIGHT, -0.2, 0, to * HIPS_HEIGHT, (extras.speed ?? 0) - 0.2];
  const made = new AnimationClip(name, 1, [
    new VectorKeyframeTrack("hips.position", [0, 1], places),
  ]);
  made.userData = { contact: 0.6, ...extras };
  return made;
}

export function stickDog(): Rig {
  const bones = new Map<string, Bone>();
  for (const [name, parent, ...place] of JOINTS) {
    const bone = new Bone();
    bone.name = name;
    bone.position.set(...place);
    bones.set(name, bone).get(parent)?.add(bone);
  }
  const points = [...bones.values()].map((bone) => bone.getWorldPosition(new Vector3()));
  const slots = (first: (joint: number) => number) =>
    new Float32BufferAttribute(
      points.flatMap((_, joint) => [first(joint), 0, 0, 0]),
      4,
    );
  const mesh = new BufferGeometry().setFromPoints(points);
  mesh
    .setAttribute(
      "skinIndex",
      slots((joint) => joint),
    )
    .setAttribute(
      "skinWeight",
      slots(() => 1),
    );
  const clips = [
    clip("idle", { loop: true }),
    clip("walk", { loop: true, speed: 0.8 }),
    clip("run", { loop: true, speed: 2.6 }),
    clip("dig", {}),
    clip("sit", { ends: "sit" }, 1, 0.7),
    clip("beg", { starts: "sit", ends: "sit" }, 0.7, 0.7),
    clip("lie_down", { ends: "lie" }, 1, 0.4),
    clip("rise_from_lie", { starts: "lie" }, 0.4, 1),
  ];
  return { mesh, skeleton: new Skeleton([...bones.values()]), clips };
}
