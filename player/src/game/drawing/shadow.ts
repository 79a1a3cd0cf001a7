/** Figures' soft shadows. They darken the pixels of low splats, so they sort with the ground. */
import { Box3, Matrix3, Matrix4, type PerspectiveCamera, Vector3 } from "three";
import type { Figure } from "../figure/figure";

const DARKNESS = 0.34;
/** The hero and two extras. */
const MOST = 3;

/** For the vertex shader: ground and low grass take all of the shadow, and what is higher none. */
export const SHADOW_TAKEN = /* glsl */ `
  uniform float shadowDarkness;
  float shadowTaken(vec3 centre) {
    return shadowDarkness * (1.0 - smoothstep(0.03, 0.08, centre.y));
  }
`;

/** For the fragment shader: how deep in the shadow the ground is at a point of the view. */
export const SHADOW_AT = /* glsl */ `
  uniform mat3 shadowFromView[${MOST}];
  uniform int shadowCount;
  float shadowAt(vec2 ndc) {
    float nearest = 1.0;
    for (int i = 0; i < shadowCount; i++) {
      vec3 ground = shadowFromView[i] * vec3(ndc, 1.0);
      nearest = min(nearest, length(ground.xy) / max(ground.z, 1e-9));
    }
    return 1.0 - smoothstep(0.3, 1.0, nearest);
  }
`;

export class Shadow {
  readonly uniforms = {
    shadowDarkness: { value: 0 },
    shadowCount: { value: 0 },
    shadowFromView: { value: Array.from({ length: MOST }, () => new Matrix3()) },
  };

  cast(figures: Figure[], camera: PerspectiveCamera, strength: number): void {
    const { shadowDarkness, shadowCount, shadowFromView } = this.uniforms;
    shadowDarkness.value = DARKNESS * strength;
    shadowCount.value = Math.min(figures.length, MOST);
    figures
      .slice(0, MOST)
      .forEach((figure, i) => void this.lay(figure, camera, shadowFromView.value[i]));
  }

  /** It lies under the figure's joints, on the ground where the figure stands. */
  private lay({ mesh, size, actor }: Figure, camera: PerspectiveCamera, fromView: Matrix3): void {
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
    fromView.set(m[0], m[8], m[12], m[1], m[9], m[13], m[3], m[11], m[15]).invert();
  }
}
