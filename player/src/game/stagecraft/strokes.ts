/** Splats that a shader makes up from nothing but their index. */
import { SplatGenerator } from "@sparkjsdev/spark";
import { SET_COVARIANCE, splatSource, type Uniforms } from "../drawing/splat-shader";
import { ROW } from "../drawing/table";
import { LIGHT_AT, type Lighting } from "./lighting";

const STROKES = /* glsl */ `
  const float TURN = 6.2831853;

  /** Four numbers from 0 to 1, by the hash PCG4D. */
  vec4 lots(int index, int salt) {
    uvec4 v = uvec4(index, salt, 7, 13) * 1664525u + 1013904223u;
    for (int pass = 0; pass < 2; pass++) {
      v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
      v ^= v >> 16u;
    }
    return vec4(v >> 8u) / 16777216.0;
  }

  /** Three normally distributed numbers. */
  vec3 bell(vec4 lot) {
    vec2 radii = sqrt(-2.0 * log(max(lot.xy, 0.02)));
    return radii.xxy * cos(TURN * (lot.zzw + vec3(0.0, 0.25, 0.0)));
  }

  /** A round splat, drawn out by \`along\`. */
  void stroke(inout CovSplat splat, vec3 centre, vec3 along, float width) {
    splat.flags = GSPLAT_FLAG_ACTIVE;
    splat.center = centre;
    setCovariance(splat, mat3(width * width) + outerProduct(along, along));
  }

  /** A page without colour gets none. */
  vec3 printed(sampler2D mood, vec3 colour) {
    return mix(colour, vec3(dot(colour, vec3(0.3, 0.59, 0.11))), row(mood, AIR_ROW).w);
  }
`;

/** `body` has `index`, `eye`, `clock` and `wind`. A splat shows only if it is given a `stroke`. */
export function strokes(
  name: string,
  numSplats: number,
  lighting: Lighting,
  uniforms: Uniforms,
  body: string,
  functions: string[] = [],
): SplatGenerator {
  const covGenerator = splatSource(
    name,
    { mood: lighting.table.uniform, ...uniforms },
    /* glsl */ `
      int index = splat.index;
      splat.flags = 0u;
      vec3 eye = row(mood, EYE_ROW).xyz;
      float clock = row(mood, EYE_ROW).w;
      vec2 wind = row(mood, AIR_ROW).xy;
      ${body}
    `,
    [ROW, SET_COVARIANCE, LIGHT_AT, STROKES, ...functions],
  );
  return new SplatGenerator({ numSplats, covGenerator });
}
