/** Meshes in the manner of a comic: flat colours, dotted shade and an ink outline. */
import {
  BackSide,
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  ExtrudeGeometry,
  Group,
  Mesh,
  ShaderMaterial,
  Vector3,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

/** GLSL. Colours are sRGB throughout, as the splats' are. */
export const TOON = /* glsl */ `
  const vec3 INK = vec3(0.114, 0.102, 0.129);
  const vec3 SUN = vec3(0.2, 0.76, 0.62);
  const vec3 SHADE = vec3(0.72, 0.76, 0.86);

  /** From 0 below zero to 1 above, over a pixel. */
  float over(float value) {
    return clamp(0.5 + value / max(fwidth(value), 1e-6), 0.0, 1.0);
  }

  /** A printer's screen, whose dots grow from nothing to solid as the tone goes from 0 to 1. */
  float halftone(float tone) {
    vec2 cell = fract(mat2(1.0, -1.0, 1.0, 1.0) * gl_FragCoord.xy / 8.0) - 0.5;
    return clamp(6.0 * (0.9 * tone - 0.09 - length(cell)) + 0.5, 0.0, 1.0);
  }
`;

const FILL = {
  vertexShader: /* glsl */ `
    attribute vec3 paint;
    varying vec3 colour, facing;
    void main() {
      colour = paint;
      facing = mat3(modelMatrix) * normal;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform vec3 light;
    varying vec3 colour, facing;
    ${TOON}
    void main() {
      float shade = halftone(clamp(0.75 - 2.2 * dot(normalize(facing), SUN), 0.0, 1.0));
      gl_FragColor = vec4(light * colour * mix(vec3(1.0), SHADE, shade), 1.0);
    }`,
};

/** The back of a slightly larger copy. It grows with distance, so the line keeps its weight. */
const OUTLINE = {
  side: BackSide,
  vertexShader: /* glsl */ `
    attribute vec3 bulge;
    void main() {
      vec4 seen = modelViewMatrix * vec4(position, 1.0);
      seen.xyz += normalMatrix * bulge * 0.0042 * pow(length(seen.xyz), 0.7) * length(modelMatrix[0].xyz);
      gl_Position = bulge == vec3(0.0) ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * seen;
    }`,
  fragmentShader: `${TOON} void main() { gl_FragColor = vec4(INK, 1.0); }`,
};

/** A piece of one colour, with an ink line of this weight. */
export function piece(shape: BufferGeometry, colour: string, line = 1): BufferGeometry {
  const isBoard = shape instanceof BoxGeometry || shape instanceof ExtrudeGeometry;
  const flat = (shape.index ? shape.toNonIndexed() : shape).deleteAttribute("uv");
  // Welded, so that the outline does not split at a box's edges.
  const welded = mergeVertices(flat.clone().deleteAttribute("normal"));
  welded.computeVertexNormals();
  // A thin board's corners face mostly one way, and must still push out past its edges.
  const outward = (part: number) =>
    line * (isBoard ? Math.sign(Math.round(50 * part)) * 0.8 : part);
  const bulge = welded.toNonIndexed().attributes.normal.array.map(outward);
  const rgb = new Color(colour).convertLinearToSRGB().toArray();
  flat.setAttribute("bulge", new BufferAttribute(bulge, 3));
  return flat.setAttribute(
    "paint",
    new BufferAttribute(
      bulge.map((_, i) => rgb[i % 3]),
      3,
    ),
  );
}

export function inked(pieces: BufferGeometry[], light = new Vector3(1, 1, 1)): Group {
  const uniforms = { light: { value: light } };
  const geometry = mergeGeometries(pieces);
  return new Group().add(
    ...[FILL, OUTLINE].map(
      (shader) => new Mesh(geometry, new ShaderMaterial({ ...shader, uniforms })),
    ),
  );
}
