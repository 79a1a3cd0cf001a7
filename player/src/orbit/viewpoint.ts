/** The camera that circles the subject, whatever its size and wherever it lies. */
import { MathUtils, Matrix4, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { type Size, sizeOf } from "../game/lens";
import type { Exhibit } from "../schema";

/** Across the shorter side of the view. */
const FIELD_OF_VIEW = MathUtils.degToRad(38);
/** From the front, a little to one side and above. */
const FIRST_BEARING = new Vector3(0.55, 0.36, 1).normalize();
/** The first view is this much wider than the subject, which may move. */
const ROOM = 1.25;
/** How near and how far the camera goes, in the subject's radii. */
const REACH = { nearest: 0.05, furthest: 60 };
/** What is nearer than this share of the way to the middle of the view is not drawn. */
const NEAR_SHARE = 0.25;
const KEY_PIXELS = 24;
const KEY_ZOOM = 0.85;

function focalFor({ width, height }: Size): number {
  return Math.min(width, height) / 2 / Math.tan(FIELD_OF_VIEW / 2);
}

export class Viewpoint {
  private readonly camera = new PerspectiveCamera();
  private readonly controls: OrbitControls;

  constructor(
    private readonly element: HTMLElement,
    private readonly exhibit: Exhibit,
  ) {
    const { radius } = exhibit;
    const controls = new OrbitControls(this.camera, element);
    this.controls = controls;
    controls.minDistance = REACH.nearest * radius;
    controls.maxDistance = REACH.furthest * radius;
    controls.keyPanSpeed = controls.keyRotateSpeed = KEY_PIXELS;
    controls.listenToKeyEvents(element);
    this.reset();
    element.addEventListener("keydown", this.zoomByKey);
  }

  /** The point that it circles. */
  get target(): Vector3 {
    return this.controls.target;
  }

  /** Changes whenever the view does. */
  describe(): string {
    return [...this.camera.position, ...this.controls.target].join();
  }

  /** Goes to the first view, from as near as shows the whole subject. */
  reset(): void {
    const { camera, controls, element } = this;
    const size = sizeOf(element);
    const [across, down] = [size.width, size.height].map(
      (side) => side / 2 / ROOM / focalFor(size),
    );
    const turn = new Matrix4().lookAt(FIRST_BEARING, new Vector3(), camera.up).transpose();
    // How far back the camera must be to get the subject inside each edge of the view.
    const needs = () => {
      const points = this.exhibit.outline.map((point) =>
        new Vector3(...point).sub(controls.target).applyMatrix4(turn),
      );
      return {
        sides: Math.max(...points.map(({ x, z }) => z + Math.abs(x) / across)),
        top: Math.max(...points.map(({ y, z }) => z + y / down)),
        bottom: Math.max(...points.map(({ y, z }) => z - y / down)),
      };
    };
    controls.target.set(...this.exhibit.middle);
    // Seen from above, the near side hangs low. Aiming lower evens out the margins.
    const { top, bottom } = needs();
    controls.target.y += ((top - bottom) * down) / 2 / Math.hypot(FIRST_BEARING.x, FIRST_BEARING.z);
    const away = Math.max(...Object.values(needs()), this.exhibit.radius / (1 - NEAR_SHARE));
    camera.position.copy(controls.target).addScaledVector(FIRST_BEARING, away);
    controls.update();
  }

  /** Gives `camera` the present view, which it keeps while input goes on. Returns its focal length. */
  aim(camera: PerspectiveCamera, { width, height }: Size): number {
    const focal = focalFor({ width, height });
    const away = this.controls.getDistance();
    this.camera.fov = MathUtils.radToDeg(2 * Math.atan(height / 2 / focal));
    this.camera.aspect = width / height;
    this.camera.near = NEAR_SHARE * away;
    this.camera.far = away + REACH.furthest * this.exhibit.radius;
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
    camera.copy(this.camera);
    return focal;
  }

  dispose(): void {
    this.element.removeEventListener("keydown", this.zoomByKey);
    this.controls.dispose();
  }

  private readonly zoomByKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (ctrlKey || metaKey) return;
    if (key === "+" || key === "=") this.controls.dollyIn(KEY_ZOOM);
    if (key === "-") this.controls.dollyOut(KEY_ZOOM);
  };
}
