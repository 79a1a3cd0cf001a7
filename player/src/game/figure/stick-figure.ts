/** A skeleton inked over the view. It is SVG, so it stays sharp however rough the frame. */
import "./stick-figure.css";
import { Matrix4, Object3D, type PerspectiveCamera, type Skeleton, Vector3 } from "three";
import { svg } from "../../ui/dom";
import type { Size } from "../drawing/lens";

export class StickFigure {
  private readonly bones = ["stick-bone-ink", "stick-bone"].map((name) =>
    svg("path", { class: name }),
  );
  private readonly joints = ["stick-joint-ink", "stick-joint"].map((name) =>
    svg("path", { class: name }),
  );
  readonly element = svg(
    "svg",
    { class: "stick-figure", role: "img", "aria-label": "The bones" },
    ...this.bones,
    ...this.joints,
  );

  private readonly points: Object3D[];

  constructor({ bones }: Skeleton) {
    this.points = [...bones];
    // A file has no joint at the tip of a chain, so its last bone is drawn like the one before.
    if (bones.length > 1 && bones.every(({ children }) => children.length < 2)) {
      const [last, tip] = [bones[bones.length - 1], new Object3D()];
      tip.position.copy(last.position);
      last.add(tip);
      this.points.push(tip);
    }
  }

  /** `place` takes the skeleton's space to the world. */
  draw(camera: PerspectiveCamera, { width, height }: Size, place = new Matrix4()): void {
    const pixels = new Map<Object3D, string>();
    for (const point of this.points) {
      const { x, y, z } = new Vector3()
        .setFromMatrixPosition(point.matrixWorld)
        .applyMatrix4(place)
        .project(camera);
      if (Math.abs(z) < 1) pixels.set(point, `${((1 + x) * width) / 2} ${((1 - y) * height) / 2}`);
    }
    let [lines, dots] = ["", ""];
    for (const [point, pixel] of pixels) {
      const parent = point.parent && pixels.get(point.parent);
      if (parent) lines += `M${parent}L${pixel}`;
      dots += `M${pixel}h0`;
    }
    for (const path of this.bones) path.setAttribute("d", lines);
    for (const path of this.joints) path.setAttribute("d", dots);
  }
}
