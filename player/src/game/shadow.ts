/** The hero's soft shadow. It darkens the pixels of low splats, so it sorts with the ground. */
import { Box3, Matrix3, Matrix4, type PerspectiveCamera, Vector3 } from "three";
import type { Figure } from "./figure";

const DARKNESS = 0.34;

/** For the vertex shader: ground and low grass take all of the shadow, and what is higher none. */
export const SHADOW_TAKEN = /* glsl */ `
  uniform float shadowDarkness;
  float shadowTaken(vec3 centre) {
    return shadowDarkness * (1.0 - smoothstep(0.03, 0.08, centre.y));
  }
`;

/** For the fragment shader: how deep in the shadow the ground is at a point of the view. */
export const SHADOW_AT = /* glsl */ `
  uniform mat3 shadowFromView;
  float shadowAt(vec2 ndc) {
    vec3 ground = shadowFromView * vec3(ndc, 1.0);
    return 1.0 - smoothstep(0.3, 1.0, length(ground.xy) / max(ground.z, 1e-9));
  }
`;

export class Shadow {
  readonly uniforms = { shadowDarkness: { value: 0 }, shadowFromView: { value: new Matrix3() } };

  /** It lies under the figure's joints, on the ground where the figure stands. */
  cast({ mesh, size, actor }: Figure, camera: PerspectiveCamera, strength: number): void {
    const joints = actor.playback.pose.world.map(({ position }) => position);
    const bounds = new Box3().setFromPoints(joints);
    const spread = 0.24 * size.y;
    const radii = bounds
      .getSize(new Vector3())
      .multiplyScalar(actor.scale / 2)
      .addScalar(spread);
    const centre = mesh.localToWorld(bounds.getCenter(new Vector3()).setY(0));
    centre.y = actor.ground.height(centre);
    const m = new Matrix4()
      .compose(centre, mesh.quaternion, radii)
      .premultiply(camera.matrixWorldInverse)
      .premultiply(camera.projectionMatrix).elements;
    // Without the column for height and the row for depth, this maps the ground to the view.
    this.uniforms.shadowFromView.value
      .set(m[0], m[8], m[12], m[1], m[9], m[13], m[3], m[11], m[15])
      .invert();
    this.uniforms.shadowDarkness.value = DARKNESS * strength;
  }
}
