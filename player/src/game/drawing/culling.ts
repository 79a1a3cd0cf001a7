/** Leaves out splats that a frame can do without. */
import { dyno, type SplatMesh } from "@sparkjsdev/spark";
import { Matrix4, type PerspectiveCamera, Vector2 } from "three";
import { addWorldModifier, splatShader } from "./splat-shader";

/**
 * In a rough frame, splats with less area than this, in square pixels at one standard deviation,
 * are thinned out in proportion. The renderer's blur makes the rest cover for them.
 */
const ROUGH_AREA = 0.16;

const CULL = /* glsl */ `
  vec4 clip = clipFromWorld * vec4(splat.center, 1.0);
  vec3 variances = splat.xxyyzz;
  float radius = 3.0 * sqrt(variances.x + variances.y + variances.z);
  vec2 beyond = abs(clip.xy) - 1.02 * clip.w - radius * edgeSlopes;
  if (cropped && (clip.w < 0.0 || max(beyond.x, beyond.y) > 0.0)) splat.flags = 0u;

  float area = sqrt(max(dot(variances, variances.yzx) - dot(splat.xyxzyz, splat.xyxzyz), 0.0));
  // Multiples of the golden ratio thin a row of neighbours evenly, where chance would leave holes.
  float lot = float((uint(splat.index) * 2654435769u) >> 8) / 16777216.0;
  if (area < lot * smallestArea * clip.w * clip.w) splat.flags = 0u;
`;

interface Look {
  isRough: boolean;
  /** Only a frame that waits for its own sort can leave out what is not in view. */
  isSorted: boolean;
}

export class Culling {
  private readonly uniforms = {
    clipFromWorld: dyno.dynoMat4(new Matrix4()),
    cropped: dyno.dynoBool(false),
    edgeSlopes: dyno.dynoVec2(new Vector2()),
    /** In square metres, at a metre from the eye. */
    smallestArea: dyno.dynoFloat(0),
  };

  apply(mesh: SplatMesh): void {
    addWorldModifier(mesh, splatShader("cull", this.uniforms, CULL));
  }

  prepare(camera: PerspectiveCamera, pixelsDown: number, { isRough, isSorted }: Look): void {
    const { clipFromWorld, cropped, edgeSlopes, smallestArea } = this.uniforms;
    const lens = camera.projectionMatrix.elements;
    clipFromWorld.value.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    // The most that a metre's movement changes how far a point is beyond an edge of the view.
    edgeSlopes.value.set(
      Math.hypot(lens[0], 1 + Math.abs(lens[8])),
      Math.hypot(lens[5], 1 + Math.abs(lens[9])),
    );
    cropped.value = isSorted;
    const focal = (lens[5] * pixelsDown) / 2;
    smallestArea.value = isRough ? ROUGH_AREA / focal ** 2 : 0;
  }
}
