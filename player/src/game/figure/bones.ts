/** A skeleton's pose on the GPU, and linear blend skinning: the twin of `inkwalk.rig.skinning`. */
import { DataTexture, FloatType, Matrix4, RGBAFormat, type Skeleton } from "three";

/** GLSL for a point's map from rest to posed. */
export const BLEND_BONES = /* glsl */ `
  mat4 blendBones(sampler2D bones, ivec4 joints, vec4 weights) {
    mat4 blended = mat4(0.0);
    for (int i = 0; i < 4; i++) {
      blended += weights[i] * mat4(
        texelFetch(bones, ivec2(0, joints[i]), 0), texelFetch(bones, ivec2(1, joints[i]), 0),
        texelFetch(bones, ivec2(2, joints[i]), 0), texelFetch(bones, ivec2(3, joints[i]), 0));
    }
    return blended;
  }
`;

export class Bones {
  /** A row of four texels for each joint. */
  readonly texture: DataTexture;
  private readonly matrices: Float32Array;

  constructor(private readonly skeleton: Skeleton) {
    const joints = skeleton.bones.length;
    this.matrices = new Float32Array(16 * joints);
    this.texture = new DataTexture(this.matrices, 4, joints, RGBAFormat, FloatType);
  }

  /** Sends the skeleton's present pose to the GPU. */
  update(): void {
    const { bones, boneInverses } = this.skeleton;
    const matrix = new Matrix4();
    bones[0].updateMatrixWorld(true);
    bones.forEach((bone, i) => {
      matrix.multiplyMatrices(bone.matrixWorld, boneInverses[i]).toArray(this.matrices, 16 * i);
    });
    this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.texture.dispose();
  }
}
