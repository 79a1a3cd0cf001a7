/**
 * A gloved right hand and its sleeve, as rounded bones. In its own space the wrist is at the origin,
 * the fingers point along -Z, its back faces +Y and the thumb is towards -X.
 */
import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import { mix } from "../easing";

export type Triple = [number, number, number];
export type Paint = "glove" | "sleeve" | "ink" | "wood" | "red" | "blue";
export type Tool = keyof typeof TOOLS;

/** Bones of one part flow into one another, and each digit flows into the palm. */
export const PARTS = { palm: 0, thumb: 1, fingers: 2, cuff: 6, sleeve: 7, tool: 8, seam: 10 };

export interface Bone {
  from: Vector3;
  to: Vector3;
  radii: [number, number];
  paint: Paint;
  part: number;
}

export interface Posture {
  /** Where the hollow of the hand is, in metres from the eye: right, up and back. */
  at: Triple;
  /** Pitch, yaw and roll in degrees. A roll of -90 has the thumb on top, and -180 the palm. */
  turn: Triple;
  /** From 0, open, to 1: the thumb, the forefinger and the other fingers. */
  curl: Triple;
  /** From 0, with the fingers together, to 1. */
  spread: number;
}

export const HOLLOW = new Vector3(-0.01, -0.025, -0.1);
/** Where the thumb meets the forefinger, and the way that something held there points. */
export const PINCH = {
  at: new Vector3(-0.041, -0.036, -0.118),
  way: new Vector3(-0.25, -0.2, -1).normalize(),
};
export const MATCH_HEAD = PINCH.at.clone().addScaledVector(PINCH.way, 0.06);
/** The arm runs out of sight to here. It follows the wrist by a share, so that little of it shows. */
const SHOULDER = { at: new Vector3(0.36, -0.66, -0.3), share: 0.25 };

const FINGERS: { knuckle: Triple; lengths: Triple; fan: number }[] = [
  { knuckle: [-0.03, 0.002, -0.084], lengths: [0.037, 0.023, 0.017], fan: 0.2 },
  { knuckle: [-0.0095, 0.005, -0.089], lengths: [0.04, 0.025, 0.018], fan: 0.03 },
  { knuckle: [0.011, 0.003, -0.085], lengths: [0.037, 0.023, 0.017], fan: -0.16 },
  { knuckle: [0.03, -0.002, -0.076], lengths: [0.029, 0.018, 0.015], fan: -0.4 },
];
const FINGER_RADII = [0.0118, 0.0108, 0.0104, 0.0104];
/** Radians at each joint of a finger in a fist. */
const FIST = [1.36, 1.6, 0.96];
// biome-ignore format: a table
const THUMB: { open: Triple; shut: Triple; radius: number }[] = [
  { open: [-0.016, -0.007, -0.024], shut: [-0.016, -0.007, -0.024], radius: 0.02 },
  { open: [-0.046, -0.012, -0.048], shut: [-0.041, -0.018, -0.053], radius: 0.0148 },
  { open: [-0.066, -0.014, -0.069], shut: [-0.052, -0.029, -0.082], radius: 0.0124 },
  { open: [-0.084, -0.009, -0.081], shut: [-0.052, -0.036, -0.105], radius: 0.0118 },
];
const CUFF = { bones: 8, behind: 0.022, radius: 0.029, thickness: 0.0085 };

function bone(from: Vector3, to: Vector3, radii: Bone["radii"], paint: Paint, part: number): Bone {
  return { from: from.clone(), to: to.clone(), radii, paint, part };
}

function chain(joints: Vector3[], radii: number[], paint: Paint, part: number): Bone[] {
  return joints.slice(1).map((to, i) => bone(joints[i], to, [radii[i], radii[i + 1]], paint, part));
}

function rod(from: Triple, to: Triple, radius: number, paint: Paint): Bone {
  return bone(new Vector3(...from), new Vector3(...to), [radius, radius], paint, PARTS.tool);
}

/** What the hand can have of its own. */
const TOOLS = {
  match: () => {
    const neck = MATCH_HEAD.clone().addScaledVector(PINCH.way, -0.005);
    return [
      bone(
        PINCH.at.clone().addScaledVector(PINCH.way, -0.01),
        neck,
        [0.003, 0.003],
        "wood",
        PARTS.tool,
      ),
      bone(neck, MATCH_HEAD, [0.0042, 0.005], "red", PARTS.tool + 1),
    ];
  },
  matchbox: () =>
    [-0.052, -0.04, -0.028].map((y) => rod([-0.041, y, -0.115], [-0.045, y, -0.165], 0.009, "red")),
  ball: () => [rod([-0.012, -0.046, -0.088], [-0.01, -0.046, -0.088], 0.034, "red")],
  stick: () => [rod([-0.19, -0.03, -0.12], [0.08, -0.03, -0.08], 0.013, "wood")],
  disc: () =>
    [-1, 0, 1].map((i) => {
      const [x, half] = [-0.06 + 0.022 * i, 0.07 - 0.015 * Math.abs(i)];
      return rod([x, -0.035, -0.15 - half], [x, -0.035, -0.15 + half], 0.016, "blue");
    }),
};

/** The most that `bonesOf` returns. */
export const BONES = 4 * 4 + 3 + 2 + 3 + CUFF.bones + 4 + 3;

/** From the hand's own space to the eye's. */
export function frameOf({ at, turn }: Posture): Matrix4 {
  const [pitch, yaw, roll] = turn.map(MathUtils.degToRad);
  const rotation = new Quaternion().setFromEuler(new Euler(pitch, yaw, roll, "YXZ"));
  const wrist = new Vector3(...at).sub(HOLLOW.clone().applyQuaternion(rotation));
  return new Matrix4().makeRotationFromQuaternion(rotation).setPosition(wrist);
}

function glove({ curl, spread }: Posture): Bone[] {
  const fingers = FINGERS.flatMap(({ knuckle, lengths, fan }, i) => {
    // Each finger is a little more curled than the last, as in a hand at rest.
    const closed = i === 0 ? curl[1] : Math.min(1, curl[2] * (0.8 + 0.13 * i));
    const aside = fan * mix(0.15, 1, spread) * (1 - closed);
    const joints = [new Vector3(...knuckle)];
    let bent = 0;
    lengths.forEach((length, k) => {
      bent += closed * FIST[k];
      const way = new Vector3(-aside, -Math.sin(bent), -Math.cos(bent));
      joints.push(way.setLength(length).add(joints[k]));
    });
    const heel = new Vector3(0.45 * knuckle[0], -0.001, -0.022);
    return [
      bone(heel, joints[0], [0.02, 0.0138], "glove", PARTS.palm),
      ...chain(joints, FINGER_RADII, "glove", PARTS.fingers + i),
    ];
  });
  const thumb = THUMB.map(({ open, shut }) =>
    new Vector3(...open).lerp(new Vector3(...shut), curl[0]),
  );
  const radii = THUMB.map(({ radius }) => radius);
  const web = bone(
    thumb[1],
    new Vector3(-0.024, -0.002, -0.064),
    [0.013, 0.014],
    "glove",
    PARTS.palm,
  );
  // The three stitched lines on the back of a comic's glove.
  const seams = [-1, 0, 1].map((i) => {
    const drop = 0.0014 * Math.abs(i);
    const from = new Vector3(0.01 * i, 0.0206 - drop, -0.036);
    const to = new Vector3(0.016 * i, 0.0202 - drop, -0.068 + 2 * drop);
    return bone(from, to, [0.0007, 0.0014], "ink", PARTS.seam);
  });
  return [...fingers, ...chain(thumb, radii, "glove", PARTS.thumb), web, ...seams];
}

/** The forearm leaves the wrist halfway between the hand's own line and the way to the shoulder. */
function arm(frame: Matrix4): Bone[] {
  const wrist = new Vector3().setFromMatrixPosition(frame);
  const shoulder = SHOULDER.at.clone().lerp(wrist, SHOULDER.share);
  const back = shoulder.clone().sub(wrist).normalize();
  back.addScaledVector(new Vector3().setFromMatrixColumn(frame, 2), 0.6).normalize();
  const behind = (metres: number) => wrist.clone().addScaledVector(back, metres);
  const across = new Vector3()
    .setFromMatrixColumn(frame, 0)
    .projectOnPlane(back)
    .setLength(CUFF.radius);
  const ring = Array.from({ length: CUFF.bones + 1 }, (_, i) =>
    across
      .clone()
      .applyAxisAngle(back, (2 * Math.PI * i) / CUFF.bones)
      .add(behind(CUFF.behind)),
  );
  const heel = new Vector3(0, -0.001, -0.014).applyMatrix4(frame);
  const sleeve = [behind(0.052), behind(0.11), behind(0.19), behind(0.3), shoulder];
  return [
    bone(heel, behind(0.02), [0.0225, 0.021], "glove", PARTS.palm),
    ...chain(
      ring,
      ring.map(() => CUFF.thickness),
      "glove",
      PARTS.cuff,
    ),
    ...chain(sleeve, [0.031, 0.036, 0.04, 0.044, 0.048], "sleeve", PARTS.sleeve),
  ];
}

/** In the eye's space. */
export function bonesOf(posture: Posture, tool?: Tool): Bone[] {
  const frame = frameOf(posture);
  const hand = [...glove(posture), ...(tool ? TOOLS[tool]() : [])];
  for (const { from, to } of hand) for (const end of [from, to]) end.applyMatrix4(frame);
  return [...hand, ...arm(frame)];
}
