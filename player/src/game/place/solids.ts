/** The fixed things of a place, as Rapier knows them. */
import RAPIER from "@dimforge/rapier3d-compat";
import { type BufferGeometry, Mesh, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Block } from "../../schema";
import { FLAT, type Ground, type Place2D, UP } from "./ground";

export const GRAVITY = 9.81;
export const ONLY_FIXED = RAPIER.QueryFilterFlags.ONLY_FIXED;
/** A floor under everything, so that a toy thrown out of the world still lands. */
const FLOOR = { halfWidth: 200, halfDepth: 1 };
/** The core of a hero's body, which nothing solid may enter. It clears the steepest ground. */
const CORE = { radius: 0.1, height: 0.16 };
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };

export class Solids {
  readonly world = new RAPIER.World({ x: 0, y: -GRAVITY, z: 0 });
  private readonly core = new RAPIER.Ball(CORE.radius);
  private barriers: RAPIER.Collider[] = [];

  /** From a world's collider file. */
  static async parse(bytes: ArrayBuffer): Promise<Solids> {
    const { scene } = await new GLTFLoader().parseAsync(bytes, "");
    const shapes: BufferGeometry[] = [];
    scene.updateMatrixWorld();
    scene.traverse((node) => {
      if (node instanceof Mesh) shapes.push(node.geometry.clone().applyMatrix4(node.matrixWorld));
    });
    return Solids.of(shapes, FLAT);
  }

  static async of(shapes: BufferGeometry[], ground: Ground): Promise<Solids> {
    await RAPIER.init();
    return new Solids(shapes, ground);
  }

  private constructor(
    shapes: BufferGeometry[],
    readonly ground: Ground,
  ) {
    for (const { attributes, index } of shapes) {
      const corners = Uint32Array.from(index?.array ?? Array(attributes.position.count).keys());
      const points = Float32Array.from(attributes.position.array);
      this.world.createCollider(RAPIER.ColliderDesc.trimesh(points, corners));
    }
    const { halfWidth, halfDepth } = FLOOR;
    const floor = RAPIER.ColliderDesc.cuboid(halfWidth, halfDepth, halfWidth);
    this.world.createCollider(floor.setTranslation(0, -halfDepth, 0));
    // Queries see no colliders before the first step.
    this.world.step();
  }

  /** Puts up these barriers, in place of the last. */
  bar(blocks: Block[]): void {
    const { world } = this;
    for (const barrier of this.barriers) world.removeCollider(barrier, true);
    this.barriers = blocks.map(({ middle, size: [x, y, z], yaw }) =>
      world.createCollider(
        RAPIER.ColliderDesc.cuboid(x / 2, y / 2, z / 2)
          .setTranslation(...middle)
          .setRotation(new Quaternion().setFromAxisAngle(UP, yaw)),
      ),
    );
    // A step too short to move a toy, after which queries see the change.
    world.timestep = 1e-6;
    world.step();
  }

  /** Whether a hero can walk straight from one place to another that is near. */
  hasRoom(from: Place2D, to: Place2D): boolean {
    const [start, end] = [from, to].map(
      (place) => new Vector3(place.x, this.ground.height(place) + CORE.height, place.z),
    );
    const way = end.sub(start);
    return !this.world.castShape(start, UNTURNED, way, this.core, 0, 1, false, ONLY_FIXED);
  }

  /** Whether nothing lies between two points. */
  canSee(from: Vector3, to: Vector3): boolean {
    return !this.world.castRay(new RAPIER.Ray(from, to.clone().sub(from)), 1, true, ONLY_FIXED);
  }

  dispose(): void {
    this.world.free();
  }
}
