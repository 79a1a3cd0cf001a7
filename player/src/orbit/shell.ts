/** The shell map over a skinned proxy: the twin of `inkwalk.rig.model`, as in docs/formats.md. */
import { dyno } from "@sparkjsdev/spark";
import type { BufferGeometry, DataArrayTexture, Skeleton } from "three";
import { BLEND_BONES, Bones } from "../game/figure/bones";
import type { Binding } from "./cloud";
import { planeLength, table } from "./table";

const PLANES = ["position", "normal", "uv", "skinIndex", "skinWeight"];
const [POSITION, NORMAL, UV, JOINTS, WEIGHTS] = PLANES.keys();
/** The plane of the splats' table that holds the vertices of each splat's home. */
const CORNERS = 4;

const TRIANGLE_FRAME = /* glsl */ `
  mat3 triangleFrame(mat2x3 slopes) {
    vec3 normal = normalize(cross(slopes[0], slopes[1]));
    vec3 tangent = normalize(slopes[0] + cross(slopes[1], normal));
    return mat3(tangent, cross(normal, tangent), normal);
  }
`;

const SHELL_MAP = /* glsl */ `
  ivec3 corners = ivec3(texelOf(splats, splat.index, ${CORNERS}).xyz);
  mat3 rest, points, lifts;
  mat3x2 uvs;
  for (int i = 0; i < 3; i++) {
    int vertex = corners[i];
    mat4 blended = blendBones(
      bones, ivec4(texelOf(vertices, vertex, ${JOINTS})), texelOf(vertices, vertex, ${WEIGHTS}));
    uvs[i] = texelOf(vertices, vertex, ${UV}).xy;
    rest[i] = texelOf(vertices, vertex, ${POSITION}).xyz;
    points[i] = (blended * vec4(rest[i], 1.0)).xyz;
    lifts[i] = height * normalize(mat3(blended) * texelOf(vertices, vertex, ${NORMAL}).xyz);
  }
  mat2 edgesFromUv = inverse(mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]));
  mat2x3 restSlopes = mat2x3(rest[1] - rest[0], rest[2] - rest[0]) * edgesFromUv;
  mat2x3 slopes = mat2x3(points[1] - points[0], points[2] - points[0]) * edgesFromUv;
  mat2x3 liftSlopes = mat2x3(lifts[1] - lifts[0], lifts[2] - lifts[0]) * edgesFromUv;

  vec2 along = centre.xy - uvs[0];
  float w = centre.z;
  vec3 lift = lifts[0] + liftSlopes * along;
  centre = points[0] + slopes * along + w * lift;
  axes = mat3(slopes[0] + w * liftSlopes[0], slopes[1] + w * liftSlopes[1], lift) * axes;
  restFromPosed = triangleFrame(restSlopes) * transpose(triangleFrame(slopes));
`;

function vertexTable(proxy: BufferGeometry): DataArrayTexture {
  const { count } = proxy.getAttribute("position");
  const length = planeLength(count);
  const planes = new Float32Array(PLANES.length * length);
  PLANES.forEach((name, plane) => {
    const attribute = proxy.getAttribute(name);
    for (let vertex = 0; vertex < count; vertex++) {
      for (let i = 0; i < attribute.itemSize; i++) {
        planes[plane * length + 4 * vertex + i] = attribute.getComponent(vertex, i);
      }
    }
  });
  return table(planes, count);
}

export class ShellBinding implements Binding {
  readonly body = SHELL_MAP;
  readonly functions = [BLEND_BONES, TRIANGLE_FRAME];
  readonly uniforms: Binding["uniforms"];
  private readonly bones: Bones;
  private readonly vertices: DataArrayTexture;

  /** `height` is the length in the world of one unit of w. */
  constructor(proxy: BufferGeometry, skeleton: Skeleton, height: number) {
    this.bones = new Bones(skeleton);
    this.vertices = vertexTable(proxy);
    this.uniforms = {
      bones: dyno.dynoSampler2D(this.bones.texture),
      vertices: dyno.dynoSampler2DArray(this.vertices),
      height: dyno.dynoFloat(height),
    };
  }

  update(): void {
    this.bones.update();
  }

  dispose(): void {
    this.bones.dispose();
    this.vertices.dispose();
  }
}
