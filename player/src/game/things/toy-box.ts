/** The toys as they are seen. */
import { CylinderGeometry, Group, SphereGeometry, TorusGeometry, Vector3 } from "three";
import { inked, piece } from "../drawing/toon";
import { TOY_KINDS, TOY_SHAPES, type Toy } from "./toy";

const QUARTER = Math.PI / 2;

/** Each for a ball of radius 1. */
const PIECES = {
  ball: () => [
    piece(new SphereGeometry(1, 20, 14), "#e8402e"),
    piece(new SphereGeometry(1.02, 20, 3, 0, 4 * QUARTER, QUARTER - 0.27, 0.54), "#ffd23f", 0),
  ],
  stick: () => {
    const [half, radius] = TOY_SHAPES.stick;
    const twig = new CylinderGeometry(0.5 * radius, 0.7 * radius, 2, 7).translate(0, 1, 0);
    return [
      piece(new CylinderGeometry(0.8 * radius, radius, 2 * half, 9).rotateZ(QUARTER), "#a9703c"),
      piece(
        twig
          .rotateZ(QUARTER)
          .rotateY(0.6)
          .translate(-0.4 * half, 0, 0),
        "#a9703c",
      ),
    ];
  },
  disc: () => {
    const [radius, half] = TOY_SHAPES.disc;
    return [
      piece(new TorusGeometry(radius - half, half, 8, 28).rotateX(QUARTER), "#1f8fc4"),
      piece(new CylinderGeometry(radius - half, radius - half, 1.4 * half, 28), "#4fb6e6", 0),
      piece(new CylinderGeometry(0.4 * radius, 0.4 * radius, 1.8 * half, 20), "#ffd23f", 0),
    ];
  },
};

export class ToyBox {
  /** What their colours are multiplied by. */
  readonly light = new Vector3(1, 1, 1);
  readonly object = new Group().add(...TOY_KINDS.map((kind) => inked(PIECES[kind](), this.light)));

  show(toy: Toy | undefined): void {
    this.object.visible = toy !== undefined;
    if (!toy) return;
    this.object.position.copy(toy.position);
    this.object.quaternion.copy(toy.rotation);
    this.object.scale.setScalar(toy.radius);
    this.object.children.forEach((child, i) => {
      child.visible = TOY_KINDS[i] === toy.kind;
    });
  }
}
