/** Plants sway in the wind. All that stands where a plant does moves, so lines stay on their fills. */
import { dyno, type SplatMesh } from "@sparkjsdev/spark";
import { DataTexture, LinearFilter, RedFormat } from "three";
import type { Place } from "../../schema";
import { addWorldModifier, splatShader } from "../drawing/splat-shader";
import { ROW } from "../drawing/table";
import { clamp } from "../easing";
import { isWithin } from "../place/blocks";
import { LIGHT_AT, type Lighting } from "./lighting";

/** The map of plants covers a square of this many metres about the origin. */
const MAP = { metres: 64, cells: 128 };
const EDGE_METRES = 0.6;
/** Walls and eaves stand up to this far outside a shelter, and must keep still. */
const EAVES_METRES = 1;
/** A branch a metre up moves this many metres for each metre a second of wind. */
const GIVE = 0.008;

const SWAY = /* glsl */ `
  vec4 air = row(mood, AIR_ROW);
  vec3 point = splat.center;
  if (splat.flags == 0u || air.z == 0.0 || point.y < 0.05) return;
  float leafy = textureLod(plants, point.xz / ${MAP.metres}.0 + 0.5, 0.0).r;
  float clock = row(mood, EYE_ROW).w, phase = dot(point, vec3(0.35, 0.2, 0.27));
  float gust = sin(1.7 * clock - phase) + 0.35 * sin(4.3 * clock - 5.0 * phase);
  float height = sqrt(point.y - 0.05) * smoothstep(16.0, 10.0, point.y);
  splat.center.xz += air.xy * (air.z * ${GIVE} * leafy * height * gust);
`;

function plantMap({ things, shelters }: Place): DataTexture {
  const { metres, cells } = MAP;
  const plants = things.filter(({ kind }) => kind === "plant");
  const bytes = Uint8Array.from({ length: cells * cells }, (_, i) => {
    const [x, z] = [i % cells, Math.floor(i / cells)].map(
      (n) => ((n + 0.5) / cells - 0.5) * metres,
    );
    // The rim stays empty, since the map's edge is repeated over all that is beyond it.
    const isRim = Math.max(Math.abs(x), Math.abs(z)) > metres / 2 - 1;
    if (isRim || isWithin(shelters, { x, z }, -EAVES_METRES)) return 0;
    let depth = -EDGE_METRES;
    for (const { position, radius } of plants) {
      depth = Math.max(depth, radius - Math.sqrt((x - position[0]) ** 2 + (z - position[2]) ** 2));
    }
    return 255 * clamp(1 + depth / EDGE_METRES, 0, 1);
  });
  const texture = new DataTexture(bytes, cells, cells, RedFormat);
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

export class Foliage {
  private readonly plants: DataTexture;
  private readonly sway;

  constructor(lighting: Lighting, place: Place) {
    this.plants = plantMap(place);
    const uniforms = { mood: lighting.table.uniform, plants: dyno.dynoSampler2D(this.plants) };
    this.sway = splatShader("sway", uniforms, SWAY, [ROW, LIGHT_AT]);
  }

  stir(mesh: SplatMesh): void {
    addWorldModifier(mesh, this.sway);
  }

  dispose(): void {
    this.plants.dispose();
  }
}
