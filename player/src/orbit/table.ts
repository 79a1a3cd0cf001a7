/** Per-splat or per-vertex values on the GPU. Each plane has one texel for each item. */
import { DataArrayTexture, FloatType, HalfFloatType } from "three";

/** As `WIDTH` in `inkwalk.app.tables`. */
const WIDTH = 2048;

export const TEXEL_OF = /* glsl */ `
  vec4 texelOf(sampler2DArray table, int item, int plane) {
    return texelFetch(table, ivec3(item % ${WIDTH}, item / ${WIDTH}, plane), 0);
  }
`;

/** How many numbers a plane holds, padded to whole rows. */
export function planeLength(items: number): number {
  return 4 * WIDTH * Math.ceil(items / WIDTH);
}

/** A `Uint16Array` holds half floats. */
export function table(planes: Float32Array | Uint16Array, items: number): DataArrayTexture {
  const rows = Math.ceil(items / WIDTH);
  const texture = new DataArrayTexture(planes, WIDTH, rows, planes.length / planeLength(items));
  texture.type = planes instanceof Float32Array ? FloatType : HalfFloatType;
  texture.needsUpdate = true;
  return texture;
}
