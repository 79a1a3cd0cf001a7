/** What flies for a moment: earth, droplets, sparks, hearts, dust and leaves. */
import type { SplatGenerator } from "@sparkjsdev/spark";
import type { Vector3 } from "three";
import type { Cue } from "../../schema";
import { Table } from "../drawing/table";
import type { Lighting } from "./lighting";
import { strokes } from "./strokes";

export type Effect = NonNullable<Cue["effect"]>;

interface Spray {
  colour: number[];
  count: number;
  size: number;
  /** The mean velocity, for something that faces +Z. */
  thrown: number[];
  scatter: number;
  gravity: number;
  /** Seconds for which each piece lasts. */
  life: number;
  opacity?: number;
  shines?: boolean;
}

/** As `SPRAYS` in `inkwalk.story.stagecraft`, but smaller and more solid, to bear a closer look. */
// biome-ignore format: a table
const SPRAYS: Record<Effect, Spray> = {
  earth: { colour: [0.36, 0.24, 0.14], count: 240, size: 0.0065, thrown: [0, 2.3, -1.6], scatter: 0.6, gravity: 6, life: 0.8, opacity: 4 },
  droplets: { colour: [0.75, 0.88, 1], count: 260, size: 0.003, thrown: [0, 1.6, 0], scatter: 1.2, gravity: 6, life: 0.7, opacity: 2, shines: true },
  sparks: { colour: [1, 0.85, 0.35], count: 40, size: 0.002, thrown: [0, 1, 0], scatter: 0.5, gravity: 1.5, life: 0.8, opacity: 2, shines: true },
  hearts: { colour: [0.95, 0.25, 0.38], count: 5, size: 0.016, thrown: [0, 0.26, 0], scatter: 0.12, gravity: 0, life: 1.5, shines: true },
  dust: { colour: [0.8, 0.76, 0.66], count: 36, size: 0.05, thrown: [0, 0.3, -0.5], scatter: 0.4, gravity: 0, life: 1, opacity: 0.3 },
  leaves: { colour: [0.45, 0.55, 0.2], count: 36, size: 0.009, thrown: [0, 1.5, 0], scatter: 0.7, gravity: 3, life: 1.1, opacity: 4 },
};
const SLOTS = 4;
const SPLATS_EACH = 1024;
const ROWS_EACH = 5;
/** A heart is rings of strokes, one inside another. The outermost is its ink line. */
const HEART = { strokes: 40, rings: 5 };
/** Asked for again within this many metres, an effect goes on instead of starting anew. */
const SAME_PLACE_METRES = 1.2;

const SPRAY = /* glsl */ `
  int slot = index / ${SPLATS_EACH}, part = index - slot * ${SPLATS_EACH}, first = ${ROWS_EACH} * slot;
  vec4 source = row(sprays, first), paint = row(sprays, first + 1), thrown = row(sprays, first + 2);
  vec4 times = row(sprays, first + 3), sort = row(sprays, first + 4);
  float count = sort.x, size = sort.y, life = times.z;
  bool isHeart = sort.w > 0.0;
  int piece = isHeart ? part / ${HEART.strokes * HEART.rings} : part;
  if (float(piece) >= count) return;
  // Each piece is thrown again and again, for as long as the source lasts.
  float lives = times.x / life - float(piece) / count, age = fract(lives) * life;
  if (lives < 0.0 || times.x - age > times.y) return;
  vec3 stray = bell(lots(piece, int(lives))), pull = vec3(0.0, -times.w, 0.0);
  vec4 lot = lots(piece, 99);
  vec3 velocity = thrown.xyz + thrown.w * stray;
  velocity.xz = mat2(cos(source.w), -sin(source.w), sin(source.w), cos(source.w)) * velocity.xz;
  vec3 centre = source.xyz + velocity * age + 0.5 * pull * age * age, colour = paint.rgb;
  float opacity = paint.a * smoothstep(life, 0.8 * life, age);

  if (isHeart) {
    vec3 towards = normalize(eye - source.xyz), right = normalize(cross(vec3(0.0, 1.0, 0.0), towards));
    vec3 up = cross(towards, right);
    centre = source.xyz + (thrown.y * age + 0.04) * up;
    centre += right * thrown.w * (1.0 + age) * (piece % 2 == 0 ? 1.0 : -1.0) * mix(0.5, 1.0, lot.y);
    // It swells and shrinks away, since fading would show its strokes.
    size *= mix(0.8, 1.2, lot.x) * pow(distance(eye, centre), 0.6) / 8.0;
    size *= smoothstep(0.0, 0.2, age) * smoothstep(life, 0.85 * life, age);
    int ring = part / ${HEART.strokes} % ${HEART.rings};
    float share = 1.0 - float(ring) / ${HEART.rings}.0, tilt = 0.25 * sin(4.0 * age + TURN * lot.z);
    vec3 ends[2];
    for (int end = 0; end < 2; end++) {
      float t = TURN * float(part + end) / ${HEART.strokes}.0, s = sin(t);
      vec2 point = vec2(16.0 * s * s * s, 13.0 * cos(t) - 5.0 * cos(2.0 * t) - 2.0 * cos(3.0 * t) - cos(4.0 * t));
      point = mat2(cos(tilt), sin(tilt), -sin(tilt), cos(tilt)) * point * size * share;
      ends[end] = point.x * right + point.y * up + (ring == 0 ? 0.02 : 0.0) * towards;
    }
    stroke(splat, centre + 0.5 * (ends[0] + ends[1]), 0.7 * (ends[1] - ends[0]), size * (ring == 0 ? 0.6 : 1.7) + 1e-5);
    splat.rgba = vec4(printed(mood, colour * (ring == 0 ? 0.25 : 1.0)), step(1e-4, size));
    return;
  }
  size *= mix(0.5, 1.3, lot.x);
  stroke(splat, centre, normalize(velocity + pull * age) * size * (times.w > 0.0 ? 2.0 : 0.0), size);
  colour *= mix(0.8, 1.15, lot.y) * (sort.z > 0.0 ? vec3(1.0) : lightAt(mood, centre));
  splat.rgba = vec4(printed(mood, min(colour, 1.0)), centre.y < 0.0 ? 0.0 : opacity);
`;

interface Source {
  effect: Effect;
  at: Vector3;
  yaw: number;
  age: number;
  /** The age at which it stops throwing. */
  until: number;
}

export class Sprays {
  readonly mesh: SplatGenerator;
  private readonly table = new Table(SLOTS * ROWS_EACH);
  private sources: Source[] = [];

  constructor(lighting: Lighting) {
    const uniforms = { sprays: this.table.uniform };
    this.mesh = strokes("spray", SLOTS * SPLATS_EACH, lighting, uniforms, SPRAY);
  }

  /** The effects that are in the air. */
  get flying(): Effect[] {
    return this.sources.map(({ effect }) => effect);
  }

  /** Throws from `at` for so many seconds more. */
  emit(effect: Effect, at: Vector3, yaw: number, seconds: number): void {
    const going = this.sources.find(
      (source) =>
        source.effect === effect &&
        source.age <= source.until &&
        source.at.distanceTo(at) < SAME_PLACE_METRES,
    );
    if (going) going.until = Math.max(going.until, going.age + seconds);
    else this.sources.push({ effect, at: at.clone(), yaw, age: 0, until: seconds });
    this.sources = this.sources.slice(-SLOTS);
  }

  update(seconds: number): void {
    for (const source of this.sources) source.age += seconds;
    this.sources = this.sources.filter(
      ({ effect, age, until }) => age < until + SPRAYS[effect].life,
    );
  }

  show(): void {
    const rows = this.sources.flatMap(({ effect, at, yaw, age, until }) => {
      const spray = SPRAYS[effect];
      return [
        ...[...at, yaw],
        ...[...spray.colour, spray.opacity ?? 1],
        ...[...spray.thrown, spray.scatter],
        ...[age, until, spray.life, spray.gravity],
        ...[spray.count, spray.size, Number(spray.shines ?? 0), Number(effect === "hearts")],
      ];
    });
    this.table.write(0, [...rows, ...Array(4 * SLOTS * ROWS_EACH - rows.length).fill(0)]);
  }

  dispose(): void {
    this.table.dispose();
  }
}
