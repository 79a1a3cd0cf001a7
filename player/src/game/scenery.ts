/** The world's splats, with the shadows of what moves over them. */
import { dyno, type SplatMesh } from "@sparkjsdev/spark";
import { Matrix4, type PerspectiveCamera, Vector3 } from "three";
import type { Figure } from "./figure";
import { splatShader } from "./splat-shader";

const SHADOW_DARKNESS = 0.36;
/** The shadow darkens the ground itself, and grass up to this height, so it sorts with them. */
const SHADOW_HEIGHT_METRES = 0.14;
/** Spark draws no splat whose centre is further outside the view than this. */
const VIEW_MARGIN = 1.4;

const SHADE_AND_CULL = /* glsl */ `
  vec3 underfoot = (shadowFromWorld * vec4(splat.center, 1.0)).xyz;
  float shade = (1.0 - smoothstep(0.35, 1.0, length(underfoot.xz)))
    * (1.0 - smoothstep(0.3, 1.0, splat.center.y / ${SHADOW_HEIGHT_METRES}));
  splat.rgba.rgb *= 1.0 - darkness * shade;

  vec4 clip = clipFromWorld * vec4(splat.center, 1.0);
  if (culls && max(abs(clip.x), abs(clip.y)) > ${VIEW_MARGIN} * clip.w) splat.flags = 0u;
`;

export class Scenery {
  private readonly uniforms = {
    shadowFromWorld: dyno.dynoMat4(new Matrix4()),
    darkness: dyno.dynoFloat(0),
    clipFromWorld: dyno.dynoMat4(new Matrix4()),
    culls: dyno.dynoBool(false),
  };

  constructor(readonly mesh: SplatMesh) {
    mesh.covWorldModifiers = [splatShader(this.uniforms, SHADE_AND_CULL)];
    mesh.updateGenerator();
  }

  /** `strength` runs from 0, as drawn, to 1. */
  shadeUnder({ mesh, size, middle }: Figure, strength: number): void {
    const spread = 0.12 * size.y;
    const radii = new Vector3(0.6 * size.x + spread, 1, 0.55 * size.z + spread);
    const centre = mesh.localToWorld(middle.clone());
    this.uniforms.shadowFromWorld.value.compose(centre, mesh.quaternion, radii).invert();
    this.uniforms.darkness.value = SHADOW_DARKNESS * strength;
  }

  /** Leaves what is out of view out of the sort. Only for frames that wait for their own sort. */
  cullTo(camera: PerspectiveCamera): void {
    const { clipFromWorld, culls } = this.uniforms;
    clipFromWorld.value.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    culls.value = true;
  }
}
