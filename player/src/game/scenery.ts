/** The world's splats: a coarse set that comes first and suits a slow machine, then a fine one. */
import type { SplatMesh } from "@sparkjsdev/spark";
import { Group } from "three";
import type { Stage } from "./drawing/stage";
import { ease } from "./easing";
import { loadMesh } from "./files";

const FADE_MILLISECONDS = 1200;

export class Scenery {
  readonly object = new Group();
  /** The one that is drawn, or is fading in. */
  mesh: SplatMesh;
  private fine?: SplatMesh;
  private refining?: Promise<void>;
  private fade?: { from: SplatMesh; startedAt: number };

  /** A small world has no `fineUrl`. `dress` readies a mesh for the stage. */
  constructor(
    private readonly stage: Stage,
    private readonly coarse: SplatMesh,
    private readonly fineUrl: URL | undefined,
    private readonly dress: (mesh: SplatMesh) => void,
  ) {
    this.mesh = this.add(coarse);
    stage.add(this.object);
  }

  /** Fetches the fine world. If it cannot be had, the coarse one plays on. */
  async refine(): Promise<void> {
    if (!this.fineUrl) return;
    this.refining ??= loadMesh(this.fineUrl).then((mesh) => {
      mesh.visible = false;
      this.fine = this.add(mesh);
    }, console.warn);
    await this.refining;
  }

  /** Call it before each frame. One sharp frame at rest is worth every splat. */
  choose(stage: Stage, isStill: boolean): void {
    const { coarse, fine } = this;
    const canAffordFine = stage.levelAmong(this.fineUrl ? 2 : 1) === 0;
    const wanted = fine && (isStill || canAffordFine) ? fine : coarse;
    // Frames that are far apart would show a fade as a flicker.
    const isAbrupt = isStill || stage.isSoftware;
    if (wanted !== this.mesh && (isAbrupt || !this.fade)) {
      this.fade = { from: this.mesh, startedAt: performance.now() };
      this.mesh = wanted;
    }
    if (!this.fade) return;
    const { from, startedAt } = this.fade;
    const share = isAbrupt ? 1 : (performance.now() - startedAt) / FADE_MILLISECONDS;
    // One or the other is always solid, so that nothing shows through the world.
    Object.assign(this.mesh, { visible: true, opacity: ease(2 * share) });
    Object.assign(from, { visible: share < 1, opacity: ease(2 - 2 * share) });
    if (share >= 1) this.fade = undefined;
  }

  private add(mesh: SplatMesh): SplatMesh {
    this.stage.cull(mesh);
    this.dress(mesh);
    this.object.add(mesh);
    return mesh;
  }
}
