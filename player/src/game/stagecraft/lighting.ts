/** The light on each splat, as `lit` in `inkwalk.story.stagecraft` has it. */
import type { SplatMesh } from "@sparkjsdev/spark";
import { Vector3 } from "three";
import type { Light, Place } from "../../schema";
import { addWorldModifier, splatShader } from "../drawing/splat-shader";
import { ROW, Table } from "../drawing/table";
import type { Blend } from "./moods";

const SHELTER_EDGE = 0.1;
const FLASH = new Vector3(0.75, 0.8, 0.95);
const FLASH_INDOORS = 0.25;
/** Every splat visits every light, so a mood's further ones are left out. */
const MOST_LIGHTS = 64;
const FIRST_SHELTER_ROW = 4;

export const LIGHT_AT = /* glsl */ `
  const int OUTSIDE_ROW = 0, INSIDE_ROW = 1, EYE_ROW = 2, AIR_ROW = 3;

  float sheltered(sampler2D mood, vec3 point) {
    float share = 0.0;
    int count = int(row(mood, OUTSIDE_ROW).w);
    for (int i = 0; i < count; i++) {
      vec4 top = row(mood, ${FIRST_SHELTER_ROW} + 2 * i);
      vec4 sides = row(mood, ${FIRST_SHELTER_ROW + 1} + 2 * i);
      vec3 offset = point - top.xyz;
      vec2 room = sides.xy - abs(mat2(sides.z, sides.w, -sides.w, sides.z) * offset.xz);
      share = max(share, min(min(room.x, room.y), -offset.y) / ${SHELTER_EDGE} + 0.5);
    }
    return min(share, 1.0);
  }

  vec3 lightAt(sampler2D mood, vec3 point) {
    vec4 outside = row(mood, OUTSIDE_ROW), inside = row(mood, INSIDE_ROW);
    float indoors = sheltered(mood, point);
    vec3 light = mix(outside.rgb, inside.rgb, indoors);
    int first = ${FIRST_SHELTER_ROW} + 2 * int(outside.w);
    for (int i = 0; i < int(inside.w); i++) {
      vec4 lamp = row(mood, first + 2 * i), tint = row(mood, first + 2 * i + 1);
      float share = max(1.0 - distance(point, lamp.xyz) / lamp.w, 0.0);
      light += share * share * tint.rgb * mix(1.0, indoors, tint.w);
    }
    return light;
  }
`;

const SHINE = /* glsl */ `
  if (splat.flags != 0u) splat.rgba.rgb = min(splat.rgba.rgb * lightAt(mood, splat.center), 1.0);
`;

export interface Instant {
  eye: Vector3;
  /** Seconds, by which all that goes on by itself moves. */
  clock: number;
  /** Of lightning, from 0 to 1. */
  flash: number;
  /** How freely plants move, from 0 to 1. */
  sway: number;
}

/** About 1, and exactly 1 at the start. Lamps in different places are out of step. */
function flickering({ flicker, position: [x, , z] }: Light, clock: number): number {
  const pace = clock * (1 + 0.15 * Math.sin(3 * x + 5 * z));
  const waves =
    0.5 * Math.sin(7.1 * pace) + 0.3 * Math.sin(12.7 * pace) + 0.2 * Math.sin(2.3 * pace);
  return 1 + 0.5 * flicker * waves;
}

export class Lighting {
  readonly table: Table;
  /** The light in the open and under a roof, without lamps, in the last frame. */
  readonly outside = new Vector3(1, 1, 1);
  readonly inside = new Vector3(1, 1, 1);
  private readonly shine;
  private readonly firstLightRow: number;

  constructor(private readonly place: Place) {
    this.firstLightRow = FIRST_SHELTER_ROW + 2 * place.shelters.length;
    this.table = new Table(this.firstLightRow + 2 * MOST_LIGHTS);
    this.table.write(
      FIRST_SHELTER_ROW,
      place.shelters.flatMap(({ middle: [x, y, z], size: [across, up, along], yaw }) => [
        ...[x, y + up / 2, z, 0],
        ...[across / 2, along / 2, Math.cos(yaw), Math.sin(yaw)],
      ]),
    );
    this.shine = splatShader("shine", { mood: this.table.uniform }, SHINE, [ROW, LIGHT_AT]);
  }

  shineOn(mesh: SplatMesh): void {
    addWorldModifier(mesh, this.shine);
  }

  show(blend: Blend, { eye, clock, flash, sway }: Instant): void {
    const { outside, inside, place } = this;
    const lights = blend.lights.slice(-MOST_LIGHTS);
    outside.copy(blend.outside).addScaledVector(FLASH, flash);
    inside.copy(blend.inside).addScaledVector(FLASH, flash * FLASH_INDOORS);
    this.table.write(0, [
      ...[...outside, place.shelters.length],
      ...[...inside, lights.length],
      ...[...eye, clock],
      ...[...blend.wind, sway, Number(place.palette.monochrome)],
    ]);
    this.table.write(
      this.firstLightRow,
      lights.flatMap(([light, share]) => {
        const strength = share * flickering(light, clock);
        const tint = light.tint.map((part) => part * strength);
        return [...light.position, light.reach, ...tint, Number(light.indoors)];
      }),
    );
  }
}
