/** The camera that circles the subject, whatever its size and wherever it lies. */
import { MathUtils, Matrix4, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { type Size, sizeOf } from "../game/drawing/lens";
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

export type Framing = Pick<Exhibit, "middle" | "radius" | "outline">;

function focalFor({ width, height }: Size): number {
  return Math.min(width, height) / 2 / Math.tan(FIELD_OF_VIEW / 2);
}

export class Viewpoint {
  private readonly camera = new PerspectiveCamera();
  private readonly controls: OrbitControls;

  constructor(
    private readonly element: HTMLElement,
    private framing: Framing,
    private readonly bearing = FIRST_BEARING,
  ) {
    const controls = new OrbitControls(this.camera, element);
    this.controls = controls;
    controls.keyPanSpeed = controls.keyRotateSpeed = KEY_PIXELS;
    controls.listenToKeyEvents(element);
    this.reset();
    element.addEventListener("keydown", this.zoomByKey);
  }

  /** The point that it circles. */
  get target(): Vector3 {
    return this.controls.target;
  }

  get eye(): Vector3 {
    return this.camera.position;
  }

  /** Moves the whole view along by `step`, and makes the camera this many times as far off. */
  glide(step: Vector3, zoom: number): void {
    const { eye, target } = this;
    eye.sub(target).multiplyScalar(zoom).add(target.add(step));
    this.controls.update();
  }

  /** From now on, the camera never goes lower than `floor` has it for its place. */
  keepAbove(floor: (eye: Vector3) => number): void {
    this.controls.addEventListener("change", () => {
      this.eye.y = Math.max(this.eye.y, floor(this.eye));
      this.camera.lookAt(this.target);
    });
  }

  /** Changes whenever the view does. */
  describe(): string {
    return [...this.camera.position, ...this.controls.target]
      .map((each) => each.toPrecision(9))
      .join();
  }

  /** Goes to the first view, from as near as shows the whole subject. */
  reset(framing = this.framing): void {
    const { camera, controls, element, bearing } = this;
    this.framing = framing;
    controls.minDistance = REACH.nearest * framing.radius;
    controls.maxDistance = REACH.furthest * framing.radius;
    const size = sizeOf(element);
    const [across, down] = [size.width, size.height].map(
      (side) => side / 2 / ROOM / focalFor(size),
    );
    const turn = new Matrix4().lookAt(bearing, new Vector3(), camera.up).transpose();
    // How far back the camera must be to get the subject inside each edge of the view.
    const needs = () => {
      const points = this.framing.outline.map((point) =>
        new Vector3(...point).sub(controls.target).applyMatrix4(turn),
      );
      return {
        sides: Math.max(...points.map(({ x, z }) => z + Math.abs(x) / across)),
        top: Math.max(...points.map(({ y, z }) => z + y / down)),
        bottom: Math.max(...points.map(({ y, z }) => z - y / down)),
      };
    };
    controls.target.set(...this.framing.middle);
    // Seen from above, the near side hangs low. Aiming lower evens out the margins.
    const { top, bottom } = needs();
    controls.target.y += ((top - bottom) * down) / 2 / Math.hypot(bearing.x, bearing.z);
    const away = Math.max(...Object.values(needs()), this.framing.radius / (1 - NEAR_SHARE));
    camera.position.copy(controls.target).addScaledVector(bearing, away);
    controls.update();
  }

  /** Gives `camera` the present view, which it keeps while input goes on. Returns its focal length. */
  aim(camera: PerspectiveCamera, { width, height }: Size): number {
    const focal = focalFor({ width, height });
    const away = this.controls.getDistance();
    this.camera.fov = MathUtils.radToDeg(2 * Math.atan(height / 2 / focal));
    this.camera.aspect = width / height;
    this.camera.near = NEAR_SHARE * away;
    this.camera.far = away + REACH.furthest * this.framing.radius;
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
