/**
 * Splats that follow their ten nearest faces: the twin of `inkwalk.rig.tether`.
 * One pass poses each face of the mesh, and the splats' shader blends the results.
 */
import { defines, dyno } from "@sparkjsdev/spark";
import {
  BufferGeometry,
  Camera,
  DataTexture,
  GLSL3,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  NearestFilter,
  NoBlending,
  Points,
  RawShaderMaterial,
  RedIntegerFormat,
  RGBAIntegerFormat,
  type Texture,
  UnsignedIntType,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import type { Uniforms } from "../drawing/splat-shader";
import { BLEND_BONES } from "./bones";

// As in `inkwalk.rig.tether`.
const TIES = 10;
const CLOSEST = 1e-8;
const FLATTEST = 1e-4;

const WIDTH = defines.SPLAT_TEX_WIDTH;
const FACES_A_ROW = 256;
const CORNERS = ["A", "B", "C"];

const POSE_FACE = /* glsl */ `
  precision highp float;
  precision highp int;
  precision highp sampler2D;
  uniform sampler2D bones;
  in vec3 positionA, positionB, positionC;
  in vec4 skinIndexA, skinIndexB, skinIndexC, skinWeightA, skinWeightB, skinWeightC;
  flat out vec4 rest, posed, turn;
  ${BLEND_BONES}

  vec3 skinned(vec3 point, vec4 joints, vec4 weights) {
    return (blendBones(bones, ivec4(joints), weights) * vec4(point, 1.0)).xyz;
  }

  /** Returns whether the face has a frame. */
  bool measure(mat3 corners, out float perimeter, out mat3 frame) {
    vec3 first = corners[1] - corners[0], last = corners[2] - corners[0];
    vec3 spread = cross(first, last), along = normalize(first), normal = normalize(spread);
    perimeter = length(first) + length(last) + distance(first, last);
    frame = mat3(along, cross(normal, along), normal);
    return length(spread) > ${FLATTEST} * perimeter * perimeter;
  }

  /** Each column of the table is the quaternion times one of its own components. */
  vec4 quaternion(mat3 m) {
    vec3 skew = vec3(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]);
    float trace = m[0][0] + m[1][1] + m[2][2];
    mat3 even = m + transpose(m) + mat3(1.0 - trace);
    mat4 table = mat4(even[0], skew.x, even[1], skew.y, even[2], skew.z, skew, 1.0 + trace);
    vec4 largest = table[3];
    float square = largest.w;
    for (int k = 0; k < 3; k++) {
      if (table[k][k] > square) {
        largest = table[k];
        square = table[k][k];
      }
    }
    return normalize(largest);
  }

  void main() {
    mat3 before = mat3(positionA, positionB, positionC), after = mat3(
      skinned(positionA, skinIndexA, skinWeightA),
      skinned(positionB, skinIndexB, skinWeightB),
      skinned(positionC, skinIndexC, skinWeightC));
    float size = length(texelFetch(bones, ivec2(0), 0).xyz), shorter, longer;
    mat3 from, to;
    bool wasSound = measure(before, shorter, from), isSound = measure(after, longer, to);
    rest = vec4(before * vec3(1.0 / 3.0), size);
    posed = vec4(after * vec3(1.0 / 3.0), size);
    turn = vec4(0.0, 0.0, 0.0, 1.0);
    if (wasSound && isSound) {
      posed.w = sqrt(size * longer / shorter);
      turn = quaternion(to * transpose(from));
    }
    vec2 texel = vec2(gl_VertexID % ${FACES_A_ROW}, gl_VertexID / ${FACES_A_ROW}) + 0.5;
    gl_Position = vec4(2.0 * texel / vec2(${FACES_A_ROW}, ROWS) - 1.0, 0.0, 1.0);
    gl_PointSize = 1.0;
  }
`;

// As integers, which every WebGL2 can draw to.
const STORE_FACE = /* glsl */ `
  precision highp float;
  precision highp int;
  flat in vec4 rest, posed, turn;
  layout(location = 0) out uvec4 restBits;
  layout(location = 1) out uvec4 posedBits;
  layout(location = 2) out uvec4 turnBits;

  void main() {
    restBits = floatBitsToUint(rest);
    posedBits = floatBitsToUint(posed);
    turnBits = floatBitsToUint(turn);
  }
`;

const TURNED = /* glsl */ `
  vec3 turned(vec4 turn, vec3 vector) {
    return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
  }
`;

const FOLLOW_FACES = /* glsl */ `
  vec3 centre = vec3(0.0);
  vec4 blend = vec4(0.0), lead;
  float growth = 0.0, total = 0.0;
  for (int k = 0; k < ${TIES}; k++) {
    int at = ${TIES / 2} * splat.index + k / 2;
    uint pair = texelFetch(ties, ivec2(at % ${WIDTH}, at / ${WIDTH}), 0).x;
    int face = int(k % 2 == 0 ? pair & 65535u : pair >> 16);
    ivec2 texel = ivec2(face % ${FACES_A_ROW}, face / ${FACES_A_ROW});
    vec4 rest = uintBitsToFloat(texelFetch(restFaces, texel, 0));
    vec4 posed = uintBitsToFloat(texelFetch(posedFaces, texel, 0));
    vec4 turn = uintBitsToFloat(texelFetch(faceTurns, texel, 0));
    if (k == 0) lead = turn;
    vec3 offset = splat.center - rest.xyz;
    float weight = 1.0 / max(length(offset), ${CLOSEST});
    centre += weight * (posed.xyz + rest.w * turned(turn, offset));
    blend += (dot(turn, lead) < 0.0 ? -weight : weight) * turn;
    growth += weight * posed.w;
    total += weight;
  }
  blend = normalize(blend);
  mat3 linear = mat3(growth / total);
  for (int k = 0; k < 3; k++) linear[k] = turned(blend, linear[k]);
  splat.center = centre / total;
`;

/** One point for each face, with the attributes of its three corners. */
function facePoints(mesh: BufferGeometry): BufferGeometry {
  const [corners, points] = [mesh.toNonIndexed(), new BufferGeometry()];
  for (const name of ["position", "skinIndex", "skinWeight"]) {
    const { array, itemSize, normalized, count } = corners.getAttribute(name);
    const buffer = new InterleavedBuffer(array, 3 * itemSize);
    CORNERS.forEach((corner, k) => {
      const attribute = new InterleavedBufferAttribute(buffer, itemSize, k * itemSize, normalized);
      points.setAttribute(name + corner, attribute);
    });
    points.setDrawRange(0, count / 3);
  }
  return points;
}

/** Two faces to a texel. */
function tieTexture(faces: Uint16Array): DataTexture {
  const rows = Math.ceil(faces.length / 2 / WIDTH);
  const pairs = new Uint32Array(rows * WIDTH);
  new Uint16Array(pairs.buffer).set(faces);
  const texture = new DataTexture(pairs, WIDTH, rows, RedIntegerFormat, UnsignedIntType);
  texture.needsUpdate = true;
  return texture;
}

export class Tether {
  /** GLSL that moves `splat.center`, and declares `linear`, the map of the splat's axes. */
  readonly body = FOLLOW_FACES;
  readonly functions = [TURNED];
  readonly uniforms: Uniforms;
  private readonly ties: DataTexture;
  private readonly target: WebGLRenderTarget;
  private readonly faces: Points<BufferGeometry, RawShaderMaterial>;
  private readonly camera = new Camera();

  constructor(ties: Uint16Array, mesh: BufferGeometry, bones: Texture) {
    const points = facePoints(mesh);
    const rows = Math.ceil(points.drawRange.count / FACES_A_ROW);
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: POSE_FACE,
      fragmentShader: STORE_FACE,
      defines: { ROWS: rows },
      uniforms: { bones: { value: bones } },
      blending: NoBlending,
    });
    this.faces = new Points(points, material);
    this.faces.frustumCulled = false;
    this.ties = tieTexture(ties);
    this.target = new WebGLRenderTarget(FACES_A_ROW, rows, {
      count: 3,
      format: RGBAIntegerFormat,
      type: UnsignedIntType,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      depthBuffer: false,
    });
    const [restFaces, posedFaces, faceTurns] = this.target.textures.map((texture) =>
      dyno.dynoUsampler2D(texture),
    );
    this.uniforms = { ties: dyno.dynoUsampler2D(this.ties), restFaces, posedFaces, faceTurns };
  }

  /** Poses the faces by the bones as they are now. */
  pose(renderer: WebGLRenderer): void {
    const [target, autoClear] = [renderer.getRenderTarget(), renderer.autoClear];
    renderer.autoClear = false;
    renderer.setRenderTarget(this.target);
    renderer.render(this.faces, this.camera);
    renderer.setRenderTarget(target);
    renderer.autoClear = autoClear;
  }

  dispose(): void {
    for (const part of [this.ties, this.target, this.faces.geometry, this.faces.material]) {
      part.dispose();
    }
  }
}
