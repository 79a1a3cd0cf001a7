/** Linear blend skinning of splats on the GPU: the twin of `inkwalk.rig.skinning`. */
import { defines, dyno, SplatMesh } from "@sparkjsdev/spark";
import {
  type BufferAttribute,
  DataTexture,
  FloatType,
  Matrix4,
  RGBAFormat,
  RGBAIntegerFormat,
  type Skeleton,
  UnsignedIntType,
  Vector3,
} from "three";
import type { HeroFile } from "./hero-file";
import type { View } from "./lens";
import { splatShader } from "./splat-shader";

/** As `OUTLINE_DEPTH` in `inkwalk.rig.hero`. */
const OUTLINE_DEPTH = 0.75;
/** So that a hero keeps its ink line at any distance. */
const THINNEST_OUTLINE_PIXELS = 0.7;

const SKIN = /* glsl */ `
  uvec4 binding = texelFetch(bindings, splatTexCoord(splat.index).xy, 0);
  mat4 blended = mat4(0.0);
  for (int shift = 0; shift < 32; shift += 8) {
    int joint = int((binding.x >> shift) & 255u);
    blended += float((binding.y >> shift) & 255u) / 255.0 * mat4(
      texelFetch(bones, ivec2(0, joint), 0), texelFetch(bones, ivec2(1, joint), 0),
      texelFetch(bones, ivec2(2, joint), 0), texelFetch(bones, ivec2(3, joint), 0));
  }
  mat3 linear = mat3(blended);
  vec3 diagonal = splat.xxyyzz, off = splat.xyxzyz;
  mat3 covariance = linear
    * mat3(diagonal.x, off.x, off.y, off.x, diagonal.y, off.z, off.y, off.z, diagonal.z)
    * transpose(linear);
  splat.center = linear * splat.center + blended[3].xyz;
  splat.xxyyzz = vec3(covariance[0][0], covariance[1][1], covariance[2][2]);
  splat.xyxzyz = vec3(covariance[0][1], covariance[0][2], covariance[1][2]);

  if (binding.z != 0u) {
    vec3 normal = vec3(ivec3(binding.z << 24, binding.z << 16, binding.z << 8) >> 24);
    float facing = dot(normalize(linear * normal), normalize(eye - splat.center));
    // Hidden ones stay in the sort, which lags behind the view.
    if (facing >= 0.0 || facing <= -${OUTLINE_DEPTH}) splat.rgba.a = 0.0;
    splat.xxyyzz += pow(${THINNEST_OUTLINE_PIXELS} * distance(eye, splat.center) / focal, 2.0);
  }
`;

/** A texel for each splat, with a byte for each joint, weight and component of the normal. */
function bindingTexture({ joints, weights, outlineNormals }: HeroFile): DataTexture {
  const rows = Math.ceil(joints.count / defines.SPLAT_TEX_WIDTH);
  const words = new Uint32Array(rows * defines.SPLAT_TEX_WIDTH * 4);
  const bytes = new Uint8Array(words.buffer);
  const store = (attribute: BufferAttribute, word: number, factor: number) => {
    for (let splat = 0; splat < attribute.count; splat++) {
      for (let i = 0; i < attribute.itemSize; i++) {
        bytes[16 * splat + 4 * word + i] = Math.round(attribute.getComponent(splat, i) * factor);
      }
    }
  };
  store(joints, 0, 1);
  store(weights, 1, 255);
  store(outlineNormals, 2, 127);
  const width = defines.SPLAT_TEX_WIDTH;
  const texture = new DataTexture(words, width, rows, RGBAIntegerFormat, UnsignedIntType);
  texture.needsUpdate = true;
  return texture;
}

export class SkinnedSplats {
  readonly mesh: SplatMesh;
  private readonly skeleton: Skeleton;
  private readonly boneMatrices: Float32Array;
  private readonly bones: DataTexture;
  private readonly bindings: DataTexture;
  private readonly localEye = new Vector3();
  private readonly focal = dyno.dynoFloat(1);

  constructor(file: HeroFile) {
    this.skeleton = file.skeleton;
    const joints = file.skeleton.bones.length;
    this.boneMatrices = new Float32Array(16 * joints);
    this.bones = new DataTexture(this.boneMatrices, 4, joints, RGBAFormat, FloatType);
    this.bindings = bindingTexture(file);
    this.mesh = new SplatMesh({ extSplats: file.splats, covSplats: true, editable: false });
    const uniforms = {
      bindings: dyno.dynoUsampler2D(this.bindings),
      bones: dyno.dynoSampler2D(this.bones),
      eye: dyno.dynoVec3(this.localEye),
      focal: this.focal,
    };
    // Spark ignores this as a constructor option.
    this.mesh.covObjectModifiers = [splatShader("skin", uniforms, SKIN)];
    this.mesh.updateGenerator();
  }

  /** Sends the skeleton's pose to the GPU, with the outline as it shows in this view. */
  show({ eye, lens }: View): void {
    const { bones, boneInverses } = this.skeleton;
    const matrix = new Matrix4();
    bones[0].updateMatrixWorld(true);
    bones.forEach((bone, i) => {
      matrix.multiplyMatrices(bone.matrixWorld, boneInverses[i]).toArray(this.boneMatrices, 16 * i);
    });
    this.bones.needsUpdate = true;
    this.mesh.worldToLocal(this.localEye.copy(eye));
    this.focal.value = lens.focal;
    this.mesh.updateVersion();
  }

  dispose(): void {
    this.bones.dispose();
    this.bindings.dispose();
  }
}
