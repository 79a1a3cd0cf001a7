/** A hero's splats, each posed on the GPU, and its ink outline. */
import { defines, dyno, SplatMesh } from "@sparkjsdev/spark";
import {
  type BufferAttribute,
  DataTexture,
  RGBAIntegerFormat,
  UnsignedIntType,
  Vector3,
} from "three";
import { SET_COVARIANCE, splatShader } from "../drawing/splat-shader";
import { BLEND_BONES, Bones } from "./bones";
import type { HeroFile } from "./hero-file";
import { Tether } from "./tether";

/** As `OUTLINE_DEPTH` in `inkwalk.rig.hero`. */
const OUTLINE_DEPTH = 0.75;
/** So that a hero keeps its ink line at any distance. */
const THINNEST_OUTLINE_PIXELS = 0.7;
/** At a low density, a splat's variance grows by at most this much to keep the surface closed. */
const MOST_SWELLING = 6;

const BY_JOINTS = /* glsl */ `
  const uvec4 shifts = uvec4(0u, 8u, 16u, 24u);
  mat4 blended = blendBones(
    bones, ivec4((binding.xxxx >> shifts) & 255u), vec4((binding.yyyy >> shifts) & 255u) / 255.0);
  mat3 linear = mat3(blended);
  splat.center = linear * splat.center + blended[3].xyz;
`;

/** `move` poses the centre and declares `linear`, the map of the axes. */
const skin = (move: string) => /* glsl */ `
  // Multiples of the golden ratio thin a row of neighbours evenly.
  if (float((uint(splat.index) * 2654435769u) >> 8) / 16777216.0 >= density) {
    splat.flags = 0u;
    return;
  }
  uvec4 binding = texelFetch(bindings, splatTexCoord(splat.index).xy, 0);
  ${move}
  vec3 diagonal = splat.xxyyzz, off = splat.xyxzyz;
  mat3 covariance = linear
    * mat3(diagonal.x, off.x, off.y, off.x, diagonal.y, off.z, off.y, off.z, diagonal.z)
    * transpose(linear);
  setCovariance(splat, covariance * min(1.0 / density, float(${MOST_SWELLING})));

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
  /** The share of the splats that are drawn, from 0 to 1. */
  density = 1;
  private readonly bones: Bones;
  private readonly tether?: Tether;
  private readonly bindings: DataTexture;
  private readonly localEye = new Vector3();
  private readonly focal = dyno.dynoFloat(1);
  private readonly shownDensity = dyno.dynoFloat(1);

  constructor(file: HeroFile) {
    this.bones = new Bones(file.skeleton);
    this.bindings = bindingTexture(file);
    this.mesh = new SplatMesh({ extSplats: file.splats, covSplats: true, editable: false });
    this.tether = file.ties && new Tether(file.ties, file.mesh, this.bones.texture);
    const {
      body,
      functions,
      uniforms: ofMove,
    } = this.tether ?? {
      body: BY_JOINTS,
      functions: [BLEND_BONES],
      uniforms: { bones: dyno.dynoSampler2D(this.bones.texture) },
    };
    const uniforms = {
      ...ofMove,
      bindings: dyno.dynoUsampler2D(this.bindings),
      eye: dyno.dynoVec3(this.localEye),
      focal: this.focal,
      density: this.shownDensity,
    };
    // Spark ignores this as a constructor option.
    this.mesh.covObjectModifiers = [
      splatShader("skin", uniforms, skin(body), [...functions, SET_COVARIANCE]),
    ];
    this.mesh.updateGenerator();
    // Spark calls this, with the renderer, just before it runs the splats' shader.
    this.mesh.frameUpdate = (context) => {
      this.tether?.pose(context.renderer);
      this.mesh.update(context);
    };
  }

  /** Sends the skeleton's pose to the GPU, with the outline as it shows from `eye`. */
  show(eye: Vector3, focal: number): void {
    this.bones.update();
    this.mesh.worldToLocal(this.localEye.copy(eye));
    this.focal.value = focal;
    this.shownDensity.value = this.density;
    this.mesh.updateVersion();
  }

  dispose(): void {
    this.bones.dispose();
    this.bindings.dispose();
    this.tether?.dispose();
  }
}
