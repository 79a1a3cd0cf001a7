/** Rain and snow, the rings that drops leave on the ground, and the bolt of lightning. */
import { dyno, type SplatGenerator } from "@sparkjsdev/spark";
import { Vector2, Vector3 } from "three";
import type { Lighting } from "./lighting";
import type { Lightning } from "./lightning";
import type { Blend } from "./moods";
import { strokes } from "./strokes";

/** About a ninth are in view, which makes as many as in a redrawn panel. */
const DROPS = 8192;
const SPLASHES = 192;
const RING_STROKES = 10;
const BOLT = { bends: 16, strokesEach: 8 };
const FIRST_BOLT_STROKE = DROPS + SPLASHES * RING_STROKES;

const FALL = /* glsl */ `
  const vec3 WATER = vec3(0.86, 0.92, 1.0);
  const float NEAREST = 1.2;

  if (index < ${DROPS}) {
    vec4 home = lots(index, 0), lot = lots(index, 1);
    bool isRain = home.w < amounts.x;
    if (!isRain && 1.0 - home.w >= amounts.y) return;
    // Each drop wraps round a box of its own about the eye, so near ones are as many as far ones.
    float reach = 2.0 * pow(7.0, lot.x), speed = isRain ? 9.0 : 1.2;
    vec3 box = vec3(2.0 * reach, eye.y + 0.7 * reach, 2.0 * reach);
    vec3 corner = vec3(eye.x - reach, 0.0, eye.z - reach);
    vec3 moved = vec3(blown.x, -speed * clock, blown.y);
    if (!isRain) moved.xz += 0.15 * sin(clock * (0.8 + lot.zw) + TURN * lot.wz);
    vec3 centre = corner + mod(home.xyz * box + moved - corner, box);
    float away = distance(centre, eye);
    // Sized in the picture, as an artist's strokes are.
    float span = amounts.z * away * pow(NEAREST / away, 0.3);
    vec3 way = normalize(vec3(wind.x, -speed, wind.y));
    vec3 along = isRain ? way * 0.022 * span * mix(0.5, 1.3, lot.y) : vec3(0.0);
    stroke(splat, centre, along, (isRain ? 0.0008 : 0.0018) * span);
    float open = 1.0 - max(sheltered(mood, centre), sheltered(mood, centre + 2.0 * along));
    float opacity = (isRain ? 0.55 : 3.0) * open * smoothstep(0.6 * NEAREST, NEAREST, away);
    splat.rgba = vec4(printed(mood, WATER), opacity);
  } else if (index < ${FIRST_BOLT_STROKE}) {
    const float REACH = 5.5, RATE = 2.2;
    int splash = (index - ${DROPS}) / ${RING_STROKES};
    vec4 lot = lots(splash, 2);
    if (lot.x >= amounts.x) return;
    float beats = RATE * clock + lot.y, age = fract(beats);
    vec2 corner = eye.xz - REACH;
    vec2 place = corner + mod(lots(splash, 3 + int(beats)).xy * 2.0 * REACH - corner, 2.0 * REACH);
    float angle = TURN * float(index) / ${RING_STROKES}.0;
    float radius = mix(0.015, 0.06 + 0.06 * lot.z, sqrt(age));
    vec3 outward = vec3(cos(angle), 0.0, sin(angle));
    vec3 centre = vec3(place.x, 0.01, place.y) + radius * outward;
    // Drawn nearer along the line of sight, so that the ground's wide splats do not cover it.
    const float NEARER = 0.9;
    vec3 along = 0.36 * radius * vec3(-outward.z, 0.0, outward.x);
    stroke(splat, mix(eye, centre, NEARER), NEARER * along, 0.0018);
    splat.rgba = vec4(printed(mood, WATER), 0.5 * (1.0 - age) * (1.0 - sheltered(mood, centre)));
  } else if (bolt.z > 0.0) {
    const float AWAY = 24.0, TOP = 22.0;
    float bends = (float(index - ${FIRST_BOLT_STROKE}) + 0.5) / ${BOLT.strokesEach}.0;
    vec3 outward = vec3(sin(bolt.x), 0.0, cos(bolt.x)), ends[2];
    for (int end = 0; end < 2; end++) {
      int bend = int(bends) + end;
      vec4 lot = lots(bend, int(bolt.y));
      float aside = (bend % 2 == 0 ? 0.9 : -0.9) * lot.x + sin(0.5 * float(bend) + bolt.y);
      ends[end] = vec3(eye.x, 0.0, eye.z) + AWAY * outward + aside * vec3(outward.z, 0.0, -outward.x);
      ends[end].y = TOP * (1.0 - (float(bend) + 0.7 * lot.y) / ${BOLT.bends + 1}.0);
    }
    vec3 along = 0.7 * (ends[1] - ends[0]) / ${BOLT.strokesEach}.0;
    stroke(splat, mix(ends[0], ends[1], fract(bends)), along, mix(0.13, 0.04, bends / ${BOLT.bends}.0));
    splat.rgba = vec4(printed(mood, vec3(1.0, 0.98, 0.85)), min(1.0, 3.0 * bolt.z));
  }
`;

export class Fall {
  readonly mesh: SplatGenerator;
  /** How far the wind has carried things in all. */
  readonly blown = new Vector2();
  private readonly amounts = new Vector3();
  private readonly bolt = new Vector3();

  constructor(lighting: Lighting) {
    const uniforms = {
      amounts: dyno.dynoVec3(this.amounts),
      bolt: dyno.dynoVec3(this.bolt),
      blown: dyno.dynoVec2(this.blown),
    };
    const count = FIRST_BOLT_STROKE + BOLT.bends * BOLT.strokesEach;
    this.mesh = strokes("fall", count, lighting, uniforms, FALL);
  }

  /** `span` is the picture's diagonal over its focal length. */
  show({ rain, snow }: Blend, span: number, { bearing, count }: Lightning, flash: number): void {
    this.amounts.set(rain, snow, span);
    this.bolt.set(bearing, count, flash);
  }
}
