/** A hero's splats, each skinned on the GPU, and its ink outline. */
import { defines, dyno, SplatMesh } from "@sparkjsdev/spark";
import {
  type BufferAttribute,
  DataTexture,
  RGBAIntegerFormat,
  UnsignedIntType,
  Vector3,
} from "three";
import { BLEND_BONES, Bones } from "./bones";
import type { HeroFile } from "./hero-file";
import { SET_COVARIANCE, splatShader } from "./splat-shader";

/** As `OUTLINE_DEPTH` in `inkwalk.rig.hero`. */
const OUTLINE_DEPTH = 0.75;
/** So that a hero keeps its ink line at any distance. */
const THINNEST_OUTLINE_PIXELS = 0.7;

const SKIN = /* glsl */ `
  uvec4 binding = texelFetch(bindings, splatTexCoord(splat.index).xy, 0);
  const uvec4 shifts = uvec4(0u, 8u, 16u, 24u);
  mat4 blended = blendBones(
    bones, ivec4((binding.xxxx >> shifts) & 255u), vec4((binding.yyyy >> shifts) & 255u) / 255.0);
  mat3 linear = mat3(blended);
  vec3 diagonal = splat.xxyyzz, off = splat.xyxzyz;
  mat3 covariance = linear
    * mat3(diagonal.x, off.x, off.y, off.x, diagonal.y, off.z, off.y, off.z, diagonal.z)
    * transpose(linear);
  splat.center = linear * splat.center + blended[3].xyz;
  setCovariance(splat, covariance);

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
  private readonly bones: Bones;
  private readonly bindings: DataTexture;
  private readonly localEye = new Vector3();
  private readonly focal = dyno.dynoFloat(1);

  constructor(file: HeroFile) {
    this.bones = new Bones(file.skeleton);
    this.bindings = bindingTexture(file);
    this.mesh = new SplatMesh({ extSplats: file.splats, covSplats: true, editable: false });
    const uniforms = {
      bindings: dyno.dynoUsampler2D(this.bindings),
      bones: dyno.dynoSampler2D(this.bones.texture),
      eye: dyno.dynoVec3(this.localEye),
      focal: this.focal,
    };
    // Spark ignores this as a constructor option.
    this.mesh.covObjectModifiers = [
      splatShader("skin", uniforms, SKIN, [BLEND_BONES, SET_COVARIANCE]),
    ];
    this.mesh.updateGenerator();
  }

  /** Sends the skeleton's pose to the GPU, with the outline as it shows from `eye`. */
  show(eye: Vector3, focal: number): void {
    this.bones.update();
    this.mesh.worldToLocal(this.localEye.copy(eye));
    this.focal.value = focal;
    this.mesh.updateVersion();
  }

  dispose(): void {
    this.bones.dispose();
    this.bindings.dispose();
  }
}
