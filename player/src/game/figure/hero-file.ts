/** Reads a hero's GLB, as docs/formats.md describes it. */
import { defines, ExtSplats, utils } from "@sparkjsdev/spark";
import {
  Box3,
  type BufferAttribute,
  DetachedBindMode,
  type Material,
  Matrix4,
  Quaternion,
  type Skeleton,
  SkinnedMesh,
  Vector3,
} from "three";
import { type FigureFile, parseFigureFile } from "./gltf";

const SPLAT_MESH = 1;
const SH_DEGREE_0 = 0.28209479;
/** A scale that was rounded to zero has no logarithm. */
const THINNEST_METRES = 1e-5;

export interface HeroFile extends FigureFile {
  splats: ExtSplats;
  joints: BufferAttribute;
  weights: BufferAttribute;
  outlineNormals: BufferAttribute;
  /** Ten faces for each splat, if the splats follow the mesh and not the joints. */
  ties?: Uint16Array;
  /** Of the splats at rest. */
  bounds: Box3;
  skeleton: Skeleton;
}

export async function parseHeroFile(bytes: ArrayBuffer): Promise<HeroFile> {
  const figure = await parseFigureFile(bytes);
  const { parser, skeleton } = figure;
  if (!skeleton || !parser.json.extras?.inkwalk?.body)
    throw new Error("This file is not an Inkwalk hero. Make one with `inkwalk hero`.");
  const { attributes } = parser.json.meshes[SPLAT_MESH].primitives[0];
  const read = (name: string): Promise<BufferAttribute> =>
    parser.getDependency("accessor", attributes[name]);
  const centres = await read("POSITION");
  const [rotations, scales, opacities, colours] = await Promise.all(
    ["ROTATION", "SCALE", "OPACITY", "SH_DEGREE_0_COEF_0"].map((name) =>
      read(`KHR_gaussian_splatting:${name}`),
    ),
  );
  const { tether } = parser.json.extras.inkwalk;
  return {
    ...figure,
    splats: packSplats({ centres, rotations, scales, opacities, colours }),
    joints: await read("JOINTS_0"),
    weights: await read("WEIGHTS_0"),
    outlineNormals: await read("_OUTLINE_NORMAL"),
    bounds: new Box3().setFromBufferAttribute(centres),
    ties: tether == null ? undefined : (await parser.getDependency("accessor", tether)).array,
    skeleton,
  };
}

/** Its mesh, which follows the skeleton in the space of whatever holds it. */
export function skinnedMesh({ mesh, skeleton }: HeroFile, material: Material): SkinnedMesh {
  const skinned = new SkinnedMesh(mesh, material);
  skinned.bindMode = DetachedBindMode;
  skinned.bind(skeleton, new Matrix4());
  skinned.frustumCulled = false;
  return skinned;
}

/** The yaw by which the clip `as_drawn` turns the hips, or 0 without that clip. */
export function drawnHeading({ clips, skeleton }: HeroFile): number {
  const hips = clips
    .find(({ name }) => name === "as_drawn")
    ?.tracks.find(({ name }) => name === `${skeleton.bones[0].name}.quaternion`);
  if (!hips) return 0;
  const { x, z } = new Vector3(0, 0, 1).applyQuaternion(new Quaternion().fromArray(hips.values));
  return Math.atan2(x, z);
}

type SplatField = "centres" | "rotations" | "scales" | "opacities" | "colours";

function packSplats(fields: Record<SplatField, BufferAttribute>): ExtSplats {
  const { centres, rotations, scales, opacities, colours } = fields;
  const numSplats = centres.count;
  // Spark draws nothing unless the arrays fill whole rows of its textures.
  const words = 4 * Math.ceil(numSplats / defines.SPLAT_TEX_WIDTH) * defines.SPLAT_TEX_WIDTH;
  const extArrays: [Uint32Array, Uint32Array] = [new Uint32Array(words), new Uint32Array(words)];
  const [centre, scale, colour] = [new Vector3(), new Vector3(), new Vector3()];
  const rotation = new Quaternion();
  for (let i = 0; i < numSplats; i++) {
    centre.fromBufferAttribute(centres, i);
    scale.fromBufferAttribute(scales, i).clampScalar(THINNEST_METRES, 1);
    rotation.fromBufferAttribute(rotations, i).normalize();
    colour.fromBufferAttribute(colours, i).multiplyScalar(SH_DEGREE_0).addScalar(0.5);
    utils.encodeExtSplat(
      extArrays,
      i,
      ...centre.toArray(),
      ...scale.toArray(),
      ...rotation.toArray(),
      opacities.getX(i),
      ...colour.toArray(),
    );
  }
  return new ExtSplats({ extArrays, numSplats });
}
