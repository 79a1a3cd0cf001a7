/** The playground's grass and sky, which are drawn by shaders and so are sharp from anywhere. */
import {
  BackSide,
  BufferAttribute,
  Mesh,
  RingGeometry,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import { SHADOW_AT, type Shadow } from "../game/drawing/shadow";
import { TOON } from "../game/drawing/toon";
import { distance, type Place2D } from "../game/place/ground";
import type { Toy } from "../game/things/toy";
import { FENCE, MAT, MEADOW, OBSTACLES, outside } from "./meadow";

const HORIZON_METRES = 40;
const RINGS = { fine: 56, all: 60, spokes: 200 };
/** Where a thing's shadow falls, for each metre of its height: away from the toon shader's sun. */
const SHADOW_SLANT = { x: -0.2 / 0.76, z: -0.62 / 0.76 };
const CROWN_METRES = 1.1;
const FAR_GREEN = "vec3(0.60, 0.78, 0.42)";

const GRASS = {
  vertexShader: /* glsl */ `
    attribute float sunlit;
    varying vec3 place, facing;
    varying vec4 clip;
    varying float lit;
    void main() {
      place = position, facing = normal, lit = sunlit;
      gl_Position = clip = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform float shadowDarkness;
    uniform vec3 toyShadow;
    varying vec3 place, facing;
    varying vec4 clip;
    varying float lit;
    ${TOON}
    ${SHADOW_AT}
    void main() {
      vec2 at = place.xz;
      float out_ = length(at), mat = out_ / ${MAT.radius};
      float stripe = over(sin(2.6 * (at.x + 0.35 * at.y)));
      vec3 colour = mix(vec3(0.62, 0.80, 0.38), vec3(0.67, 0.84, 0.42), stripe);
      colour = mix(colour, ${FAR_GREEN}, over(out_ - ${FENCE.radius}.0));
      float slope = dot(normalize(facing), SUN) - SUN.y;
      // The hill is mown in rings, which show its shape.
      vec3 hill = mix(vec3(0.66, 0.84, 0.40), vec3(0.80, 0.90, 0.48), min(1.0, 1.5 * place.y));
      hill *= 1.0 - 0.06 * over(sin(30.0 * sqrt(max(place.y, 0.0))));
      colour = mix(colour, hill, over(place.y - 0.012));

      vec3 rug = mix(vec3(1.0, 0.96, 0.84), vec3(0.98, 0.84, 0.50), over(sin(21.0 * mat) - 0.55));
      rug = mix(rug, vec3(0.85, 0.28, 0.20), over(mat - 0.86));
      colour = mix(mix(rug, INK, over(mat - 0.975)), colour, over(mat - 1.0));

      float shade = max(over(-lit), halftone(clamp(-3.5 * slope, 0.0, 0.7)));
      shade = max(shade, over(toyShadow.z - distance(at, toyShadow.xy)));
      if (shadowDarkness > 0.0) shade = max(shade, 1.5 * halftone(1.7 * shadowAt(clip.xy / clip.w)));
      gl_FragColor = vec4(colour * mix(vec3(1.0), SHADE * 1.04, shade), 1.0);
    }`,
};

const SKY = {
  side: BackSide,
  depthWrite: false,
  vertexShader: /* glsl */ `
    varying vec3 way;
    void main() {
      way = position;
      gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
    }`,
  fragmentShader: /* glsl */ `
    varying vec3 way;
    ${TOON}
    vec3 cutOut(vec3 behind, vec3 colour, float inside, float line) {
      return mix(behind, mix(mix(colour, INK, line), colour, over(inside - 0.0016)), over(inside));
    }
    void main() {
      float round_ = atan(way.x, way.z), up = way.y / length(way.xz);
      vec3 colour = mix(vec3(1.0, 0.96, 0.82), vec3(0.76, 0.90, 0.94), smoothstep(0.02, 0.13, up));
      colour = mix(colour, vec3(0.60, 0.83, 0.93), halftone(smoothstep(0.07, 0.45, up)));

      float turns = 11.0 * (round_ / 6.28319 + 0.5), lot = fract(sin(7.3 * floor(turns)) * 91.7);
      vec2 at = vec2((fract(turns) - 0.4 - 0.2 * lot) * 0.571, up - 0.085 - 0.08 * lot) / (0.7 + 0.5 * lot);
      float cloud = max(0.04 - length(at - vec2(0.0, 0.012)), 0.028 - length(at - vec2(0.052, 0.004)));
      cloud = max(max(cloud, 0.026 - length(at + vec2(0.048, 0.0))), 0.017 - length(at - vec2(0.085, -0.002)));
      colour = cutOut(colour, vec3(1.0), min(cloud, at.y + 0.002), 0.55);

      float far = 0.04 + 0.018 * sin(5.0 * round_) + 0.011 * sin(13.0 * round_ + 1.0);
      colour = cutOut(colour, vec3(0.62, 0.80, 0.74), far - up, 0.35);
      float woods = 0.004 + 0.009 * sin(7.0 * round_ + 2.0) + 0.008 * abs(sin(60.0 * round_ + 2.0 * sin(23.0 * round_)));
      colour = cutOut(colour, vec3(0.40, 0.66, 0.46), woods - up, 0.6);
      colour = cutOut(colour, ${FAR_GREEN}, -0.016 + 0.006 * sin(4.0 * round_) - up, 0.6);
      gl_FragColor = vec4(colour, 1.0);
    }`,
};

/** Metres from the nearest shadow of an obstacle. */
function sunlit(place: Place2D): number {
  const under = (height: number) => ({
    x: place.x - SHADOW_SLANT.x * height,
    z: place.z - SHADOW_SLANT.z * height,
  });
  const gaps = OBSTACLES.flatMap((thing) => [
    ...[0, 0.25, 0.5, 0.75].map((share) => outside(thing, under(share * thing.height))),
    ...(thing.kind === "tree" ? [distance(thing, under(0.6 * thing.height)) - CROWN_METRES] : []),
  ]);
  return Math.min(...gaps);
}

export class Backdrop {
  readonly meshes: Mesh[];
  private readonly toyShadow = new Vector3();

  constructor(shadow: Shadow) {
    const ground = new RingGeometry(0, RINGS.all, RINGS.spokes, RINGS.all).rotateX(-Math.PI / 2);
    const { position } = ground.attributes;
    const lit = new Float32Array(position.count);
    for (let i = 0; i < position.count; i++) {
      const point = new Vector3().fromBufferAttribute(position, i);
      const beyond = Math.max(0, point.length() - RINGS.fine) / (RINGS.all - RINGS.fine);
      point.setLength((point.length() / RINGS.fine) * FENCE.radius + beyond ** 2 * HORIZON_METRES);
      position.setXYZ(i, point.x, MEADOW.height(point), point.z);
      lit[i] = sunlit(point);
    }
    ground.setAttribute("sunlit", new BufferAttribute(lit, 1)).computeVertexNormals();
    ground.attributes.normal.array.set(
      Array(RINGS.spokes + 1)
        .fill([0, 1, 0])
        .flat(),
    );
    const uniforms = { ...shadow.uniforms, toyShadow: { value: this.toyShadow } };
    const sky = new Mesh(new SphereGeometry(1, 24, 12), new ShaderMaterial(SKY));
    sky.frustumCulled = false;
    sky.renderOrder = 1;
    this.meshes = [new Mesh(ground, new ShaderMaterial({ ...GRASS, uniforms })), sky];
  }

  shade(toy: Toy | undefined): void {
    const { x, z } = toy?.position ?? MAT;
    this.toyShadow.set(x, z, toy ? toy.radius * (toy.kind === "disc" ? 2.6 : 1.1) : -1);
  }
}
