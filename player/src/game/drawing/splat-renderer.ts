/**
 * Spark's renderer with a short shader that projects splats as `inkwalk.splats.kernels` does.
 * Spark's own drops large splats whose centres leave the view, which makes ground and sky pop.
 * The shader reads Spark's textures, which is why Spark's version is pinned.
 */
import { SparkRenderer } from "@sparkjsdev/spark";
import { BufferGeometry, type WebGLRenderer } from "three";
import { SHADOW_AT, SHADOW_TAKEN, type Shadow } from "./shadow";

const VERTEX = /* glsl */ `
  precision highp float;
  precision highp int;
  precision highp usampler2DArray;
  #include <splatDefines>

  const float BLUR = 0.3;
  const float GUARD_BAND = 1.3;
  uniform vec2 renderSize;
  uniform vec3 renderToViewPos;
  uniform mat3 renderToViewBasis;
  uniform float maxStdDev;
  uniform usampler2D ordering;
  uniform usampler2DArray extSplats;
  uniform usampler2DArray extSplats2;
  flat out vec4 colour;
  flat out float shade;
  out vec2 sigmas;
  ${SHADOW_TAKEN}

  void main() {
    #ifdef LONE_TRIANGLES
      int rank = gl_VertexID / 3;
      int point = gl_VertexID - 3 * rank;
      vec2 corner = point == 0 ? vec2(2.0, 0.0) : vec2(-1.0, point == 1 ? sqrt(3.0) : -sqrt(3.0));
    #else
      int rank = gl_InstanceID;
      vec2 corner = position.xy;
    #endif
    gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
    uint index = texelFetch(ordering, ivec2((rank >> 2) & 4095, rank >> 14), 0)[rank & 3];
    ivec3 texel = splatTexCoord(int(index));
    vec3 centre, diagonal, off;
    unpackSplatExtCov(
      texelFetch(extSplats, texel, 0), texelFetch(extSplats2, texel, 0), centre, colour, diagonal, off);
    vec4 clip = projectionMatrix * vec4(renderToViewBasis * centre + renderToViewPos, 1.0);
    if (colour.a == 0.0 || clip.z < -clip.w) return;

    shade = shadowTaken(centre);
    vec2 ndc = clip.xy / clip.w;
    vec2 lens = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
    vec2 slope = (clamp(ndc, -GUARD_BAND, GUARD_BAND) + projectionMatrix[2].xy) / lens;
    vec2 zoom = 0.5 * renderSize * lens / clip.w;
    vec3 right = zoom.x * (vec3(1.0, 0.0, slope.x) * renderToViewBasis);
    vec3 up = zoom.y * (vec3(0.0, 1.0, slope.y) * renderToViewBasis);
    mat3 covariance =
      mat3(diagonal.x, off.x, off.y, off.x, diagonal.y, off.z, off.y, off.z, diagonal.z);
    float xx = max(dot(right, covariance * right), 0.0) + BLUR;
    float yy = max(dot(up, covariance * up), 0.0) + BLUR;
    float xy = dot(right, covariance * up);

    // The Cholesky factor takes a circle to the splat's ellipse.
    float across = sqrt(xx);
    float shear = xy / across;
    sigmas = corner * maxStdDev;
    vec2 pixels = vec2(across, shear) * sigmas.x;
    pixels.y += sqrt(max(yy - shear * shear, BLUR)) * sigmas.y;
    gl_Position = vec4(ndc + 2.0 * pixels / renderSize, min(clip.z / clip.w, 0.999999), 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  uniform vec2 renderSize;
  flat in vec4 colour;
  flat in float shade;
  in vec2 sigmas;
  out vec4 premultiplied;
  ${SHADOW_AT}

  void main() {
    vec3 lit = colour.rgb;
    if (shade > 0.0) lit *= 1.0 - shade * shadowAt(2.0 * gl_FragCoord.xy / renderSize - 1.0);
    // An opacity above 1 gives a splat a solid middle and a crisp edge.
    premultiplied = vec4(lit, 1.0) * min(colour.a * exp(-0.5 * dot(sigmas, sigmas)), 1.0);
  }
`;

export function splatRenderer(
  renderer: WebGLRenderer,
  shadow: Shadow,
  isSoftware: boolean,
): SparkRenderer {
  const spark = new SparkRenderer({
    renderer,
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    extraUniforms: shadow.uniforms,
    accumExtSplats: true,
    covSplats: true,
    sortRadial: false,
    autoUpdate: false,
    enableLod: false,
  });
  spark.material.forceSinglePass = true;
  if (isSoftware) drawLoneTriangles(spark);
  return spark;
}

/** Software GL pays dearly for each instance and each triangle, so a splat is one plain triangle. */
function drawLoneTriangles(spark: SparkRenderer): void {
  spark.material.defines.LONE_TRIANGLES = true;
  spark.geometry = new BufferGeometry();
  const prepare = spark.onBeforeRender.bind(spark);
  spark.onBeforeRender = (renderer, scene, camera) => {
    prepare(renderer, scene, camera);
    spark.geometry.setDrawRange(0, 3 * spark.activeSplats);
  };
}
