/** Two hands' bones, drawn as splats: a skin in flat light and shade, and ink round its edge. */
import { dyno, type SplatGenerator } from "@sparkjsdev/spark";
import { Matrix4, Vector3 } from "three";
import type { Palette } from "../../schema";
import { Table } from "../drawing/table";
import type { Lighting } from "../stagecraft/lighting";
import { strokes } from "../stagecraft/strokes";
import { BONES, type Bone, PARTS, type Paint } from "./anatomy";

const SKIN = { rings: 24, around: 22 };
const LINE = { side: 24, end: 32 };
const SKIN_SPLATS = SKIN.rings * SKIN.around;
const SPLATS_EACH = SKIN_SPLATS + 2 * (LINE.side + LINE.end);
/** How far a colour that is not the page's leans to the paper's, as a prop's does. */
const TINT = 0.15;

/** All is worked out in the eye's space, so the eye is at the origin. */
const GLOVES = /* glsl */ `
  const vec3 SUN = vec3(-0.45, 0.78, 0.43);
  const float FLOW = 0.004, LINE_RADIANS = 0.0013, NEAREST = 0.17;
  int bone = index / ${SPLATS_EACH}, piece = index - bone * ${SPLATS_EACH};
  vec4 from = row(bones, 3 * bone), to = row(bones, 3 * bone + 1), paint = row(bones, 3 * bone + 2);
  bool isLine = piece >= ${SKIN_SPLATS}, isSeam = paint.w == ${PARTS.seam}.0;
  if (from.w == 0.0 || (isLine && isSeam)) return;
  float span = distance(from.xyz, to.xyz);
  vec3 axis = (to.xyz - from.xyz) / span, normal, along, across = vec3(0.0);
  vec4 ball;

  if (isLine) {
    // Up one side, round the tip, down the other side and round the root, as the eye sees them.
    int step_ = (piece - ${SKIN_SPLATS}) % ${LINE.side + LINE.end};
    float way = piece - ${SKIN_SPLATS} == step_ ? 1.0 : -1.0;
    float share = min((float(step_) + 0.5) / ${LINE.side}.0, 1.0);
    float angle = max(float(step_ - ${LINE.side}) + 0.5, 0.0) * 0.5 * TURN / ${LINE.end}.0;
    ball = mix(from, to, way > 0.0 ? share : 1.0 - share);
    vec3 side = way * normalize(cross(axis, ball.xyz)), onward = normalize(cross(ball.xyz, side));
    normal = cos(angle) * side + sin(angle) * onward;
    along = angle == 0.0
      ? (axis * span + normal * (to.w - from.w)) / ${LINE.side}.0
      : (cos(angle) * onward - sin(angle) * side) * ball.w * 0.5 * TURN / ${LINE.end}.0;
  } else {
    int ring = piece / ${SKIN.around};
    float root = 0.25 * TURN * from.w, gap = (root + span + 0.25 * TURN * to.w) / ${SKIN.rings}.0;
    float metres = (float(ring) + 0.5) * gap - root;
    float slope = min(metres, 0.0) / from.w + max(metres - span, 0.0) / to.w;
    float angle = TURN * (float(piece) + 0.5 * float(ring)) / ${SKIN.around}.0;
    vec3 side = normalize(cross(axis, from.xyz + to.xyz));
    vec3 outward = cos(angle) * side + sin(angle) * cross(axis, side);
    ball = mix(from, to, clamp(metres / span, 0.0, 1.0));
    normal = cos(slope) * outward + sin(slope) * axis;
    along = (cos(slope) * axis - sin(slope) * outward) * gap;
    across = cross(axis, outward) * ball.w * max(cos(slope), 0.3) * TURN / ${SKIN.around}.0;
  }

  vec3 point = ball.xyz + ball.w * normal, sight = normalize(point), flowing = normal;
  float opacity = float(point.z < -NEAREST && (isLine || dot(normal, sight) < 0.25)), depth = 0.0;
  int first = bone < ${BONES} ? 0 : ${BONES};
  for (int other = first; other < first + ${BONES} && opacity > 0.0 && !isSeam; other++) {
    vec4 a = row(bones, 3 * other), b = row(bones, 3 * other + 1);
    float part = row(bones, 3 * other + 2).w;
    if (other == bone || a.w == 0.0 || part == ${PARTS.seam}.0) continue;
    vec3 line = b.xyz - a.xyz;
    vec4 nearest = mix(a, b, clamp(dot(point - a.xyz, line) / dot(line, line), 0.0, 1.0));
    float clearance = distance(point, nearest.xyz) - nearest.w;
    depth = max(depth, -clearance);
    if (part == paint.w || (min(part, paint.w) == 0.0 && max(part, paint.w) < ${PARTS.cuff}.0)) {
      flowing += normalize(point - nearest.xyz) * exp(-max(clearance, 0.0) / FLOW);
    }
  }
  flowing = normalize(flowing);

  vec3 colour = ink;
  float width = 0.0002;
  if (isLine) {
    // The line thins away, as a brush's does, where one bone flows into the next.
    float weight = smoothstep(0.6, 0.3, abs(dot(flowing, sight))) * smoothstep(0.0009, 0.0003, depth);
    opacity *= min(1.6, 4.0 * weight);
    width += weight * LINE_RADIANS * length(point) * (1.0 - 0.25 * dot(normal, SUN)) * min(1.0, 0.4 + 80.0 * ball.w);
    // Drawn nearer along the line of sight, so that its own bone's skin does not cover it.
    point -= (paint.w == ${PARTS.sleeve}.0 && span > 0.06 ? 1.6 : 0.55) * ball.w * sight;
  } else {
    opacity *= float(depth < 0.002 + 0.06 * ball.w);
    colour = mix(paint.rgb, shade * paint.rgb, smoothstep(0.16, 0.04, dot(flowing, SUN)));
    point -= 0.04 * ball.w * normal + (isSeam ? 0.006 : 0.0) * sight;
  }
  // Hidden ones stay in the sort, which lags behind the view.
  mat3 linear = mat3(worldFromEye);
  along = 0.72 * linear * along;
  across = 0.72 * linear * across;
  width *= length(linear[0]);
  stroke(splat, (worldFromEye * vec4(point, 1.0)).xyz, along, width);
  setCovariance(splat, mat3(width * width) + outerProduct(along, along) + outerProduct(across, across));
  // They stay readable on the darkest night.
  vec3 light = mix(lightAt(mood, splat.center), vec3(1.0), 0.3);
  splat.rgba = vec4(printed(mood, min(colour * light, 1.0)), opacity);
`;

function shares(colour: number[]): Vector3 {
  return new Vector3(...colour).divideScalar(255);
}

export class Gloves {
  readonly mesh: SplatGenerator;
  readonly worldFromEye = new Matrix4();
  private readonly table = new Table(2 * 3 * BONES);
  private readonly paints: Record<Paint, Vector3>;

  constructor(lighting: Lighting, palette: Palette) {
    const [ink, paper] = [shares(palette.ink), shares(palette.paper)];
    const printed = (...colour: number[]) => shares(colour).lerp(paper, TINT);
    // A page that is printed on black still gets pale gloves and a dark line.
    const [dark, pale] = ink.length() < paper.length() ? [ink, paper] : [paper, ink];
    this.paints = {
      glove: pale,
      sleeve: shares(palette.accent),
      ink: dark,
      wood: printed(214, 164, 98),
      red: printed(215, 58, 44),
      blue: printed(50, 155, 210),
    };
    const uniforms = {
      bones: this.table.uniform,
      worldFromEye: dyno.dynoMat4(this.worldFromEye),
      ink: dyno.dynoVec3(dark),
      shade: dyno.dynoVec3(new Vector3(0.76, 0.76, 0.84)),
    };
    this.mesh = strokes("gloves", 2 * BONES * SPLATS_EACH, lighting, uniforms, GLOVES);
  }

  /** Both are given as right hands, and the left is mirrored. One without bones is not drawn. */
  show(right: Bone[], left: Bone[]): void {
    [right, left].forEach((bones, hand) => {
      const side = hand ? -1 : 1;
      const rows = Array<number>(12 * BONES).fill(0);
      bones.forEach(({ from, to, radii, paint, part }, i) => {
        const { x: red, y: green, z: blue } = this.paints[paint];
        const ends = [side * from.x, from.y, from.z, radii[0], side * to.x, to.y, to.z, radii[1]];
        rows.splice(12 * i, 12, ...ends, red, green, blue, part);
      });
      this.table.write(3 * BONES * hand, rows);
    });
  }

  dispose(): void {
    this.table.dispose();
  }
}
