/** Fire, smoke and sparkle, shaped as `_emitted` in `inkwalk.story.stagecraft` shapes them. */
import type { SplatGenerator } from "@sparkjsdev/spark";
import type { Emitter } from "../../schema";
import { Table } from "../drawing/table";
import type { Lighting } from "./lighting";
import type { Blend } from "./moods";
import { strokes } from "./strokes";

const EFFECTS: Emitter["effect"][] = ["fire", "smoke", "sparkle"];
const SPLATS_EACH = 768;

const EMIT = /* glsl */ `
  const vec3 WHITE_HOT = vec3(1.0, 0.96, 0.62), HOT = vec3(1.0, 0.7, 0.14), DULL = vec3(0.93, 0.3, 0.06);
  const int EMBERS = 10, TONGUES = 7, PUFFS = 40, GLINTS = 14;
  int slot = index / ${SPLATS_EACH}, part = index - slot * ${SPLATS_EACH};
  vec4 source = row(sources, 2 * slot);
  int effect = int(row(sources, 2 * slot + 1).x);
  float strength = row(sources, 2 * slot + 1).y, size = source.w;
  if (strength == 0.0) return;
  vec4 lot = lots(part, effect);
  vec3 around = bell(lots(part, 5)) * vec3(1.0, 0.0, 1.0), up = vec3(0.0, 1.0, 0.0), offset;

  if (effect == 1) {
    if (part >= PUFFS) return;
    float rise = fract(lot.x + 0.16 * clock);
    vec2 lean = vec2(0.3, 0.0) + 0.1 * wind * rise * (1.0 - sheltered(mood, source.xyz));
    offset = rise * (4.0 * vec3(lean.x, 1.0, lean.y) + 0.3 * around);
    stroke(splat, source.xyz + size * offset, vec3(0.0), size * (0.15 + 0.4 * rise));
    float thickness = smoothstep(0.0, 0.1, rise) * smoothstep(1.0, 0.6, rise);
    splat.rgba = vec4(0.6, 0.6, 0.63, 0.2 * strength * thickness);
  } else if (effect == 2) {
    if (part >= 2 * GLINTS) return;
    // Two crossed strokes make a glint.
    lot = lots(part / 2, effect);
    float rise = fract(lot.x + 0.35 * clock), glow = sin(0.5 * TURN * rise);
    offset = rise * up + 0.4 * bell(lots(part / 2, 5)) * vec3(1.0, 0.0, 1.0);
    vec3 arm = part % 2 == 0 ? up : normalize(cross(up, source.xyz - eye));
    stroke(splat, source.xyz + size * offset, 0.05 * size * glow * arm, 0.008 * size);
    splat.rgba = vec4(WHITE_HOT, strength * glow);
  } else if (part < EMBERS) {
    float rise = fract(lot.x + 0.55 * clock);
    offset = 0.15 * around + vec3(0.08 * sin(9.0 * rise + 6.0 * lot.y), 0.5 + 1.3 * rise, 0.0);
    stroke(splat, source.xyz + size * strength * offset, 0.015 * size * up, 0.006 * size);
    splat.rgba = vec4(HOT, strength * (1.0 - rise));
  } else {
    // Tongues of different heights, each tapering and swaying as it rises.
    size *= strength;
    float rise = fract(lot.x + clock * mix(1.1, 1.7, lot.y)), tongue = float(part % TONGUES);
    float out_ = 0.4 * sqrt(tongue / float(TONGUES));
    vec3 root = out_ * vec3(cos(2.4 * tongue), 0.0, sin(2.4 * tongue));
    float height = (1.3 - 1.6 * out_) * (1.0 + 0.16 * sin(clock * (5.0 + 0.7 * tongue) + tongue));
    float sway = 0.08 * sqrt(rise) * sin(6.0 * rise + 2.0 * tongue - 8.0 * clock);
    offset = root * (1.0 - 0.4 * rise) + rise * height * up + sway * vec3(1.0, 0.0, 0.5);
    offset += 0.07 * (1.0 - rise) * around;
    float cooling = clamp(rise + 0.15 * length(around) - 0.15, 0.0, 1.0);
    vec3 colour = mix(mix(WHITE_HOT, HOT, min(cooling / 0.45, 1.0)), DULL, max(cooling - 0.45, 0.0) / 0.55);
    stroke(splat, source.xyz + size * offset, 0.07 * size * up, size * (0.008 + 0.045 * (1.0 - rise)));
    splat.rgba = vec4(colour, 0.8 * smoothstep(0.0, 0.06, rise));
  }
  splat.rgba.rgb = printed(mood, splat.rgba.rgb);
`;

export class Emitters {
  readonly mesh: SplatGenerator;
  private readonly table: Table;

  constructor(
    lighting: Lighting,
    private readonly slots: number,
  ) {
    this.table = new Table(2 * slots);
    const uniforms = { sources: this.table.uniform };
    this.mesh = strokes("emit", slots * SPLATS_EACH, lighting, uniforms, EMIT);
  }

  show(emitters: Blend["emitters"]): void {
    const rows = emitters
      .slice(-this.slots)
      .flatMap(([{ effect, position, size }, strength]) => [
        ...[...position, size],
        ...[EFFECTS.indexOf(effect), strength, 0, 0],
      ]);
    this.table.write(0, [...rows, ...Array(8 * this.slots - rows.length).fill(0)]);
  }

  dispose(): void {
    this.table.dispose();
  }
}
