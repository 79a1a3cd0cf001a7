/** The world's splats, which give way to the book's lighter set where drawing is slow. */
import type { SplatMesh } from "@sparkjsdev/spark";
import { Group } from "three";
import type { Stage } from "./drawing/stage";
import { loadMesh } from "./files";

export class Scenery {
  readonly object = new Group();
  private lighter?: SplatMesh;

  /** `dress` readies a mesh for the stage. */
  constructor(
    private readonly whole: SplatMesh,
    private lighterUrl: URL | undefined,
    private readonly dress: (mesh: SplatMesh) => void,
  ) {}

  /** The one that is drawn. */
  get mesh(): SplatMesh {
    return this.lighter?.visible ? this.lighter : this.whole;
  }

  mount(stage: Stage): void {
    this.add(this.whole, stage);
    stage.add(this.object);
  }

  /** Software draws one sharp frame at rest, which is worth every splat. A GPU never changes back. */
  choose(stage: Stage, isStill: boolean): void {
    if (stage.isStruggling && this.lighterUrl) {
      // If it cannot be had, the whole world still plays.
      loadMesh(this.lighterUrl).then((mesh) => {
        mesh.visible = false;
        this.lighter = this.add(mesh, stage);
      }, console.warn);
      this.lighterUrl = undefined;
    }
    if (!this.lighter) return;
    this.whole.visible = isStill && stage.isSoftware;
    this.lighter.visible = !this.whole.visible;
  }

  private add(mesh: SplatMesh, stage: Stage): SplatMesh {
    stage.cull(mesh);
    this.dress(mesh);
    this.object.add(mesh);
    return mesh;
  }
}
