/** The hero as it is seen: splats, clips and size. */
import type { SplatMesh } from "@sparkjsdev/spark";
import { Vector3 } from "three";
import { Animator } from "./animator";
import { drawnHeading, type HeroFile, loadHeroFile } from "./hero-file";
import type { View } from "./lens";
import { SkinnedSplats } from "./skinning";

export class Figure {
  readonly animator: Animator;
  readonly mesh: SplatMesh;
  /** Width, height and length when standing, in the world's metres. */
  readonly size: Vector3;
  /** The middle of its body, in its own space. */
  readonly middle: Vector3;
  readonly drawnHeading: number;
  private readonly skin: SkinnedSplats;

  static async load(url: URL, scale = 1): Promise<Figure> {
    return new Figure(await loadHeroFile(url), scale);
  }

  private constructor(file: HeroFile, scale: number) {
    this.skin = new SkinnedSplats(file);
    this.mesh = this.skin.mesh;
    this.mesh.scale.setScalar(scale);
    this.animator = new Animator(file.skeleton.bones[0], file.clips, scale);
    this.size = file.bounds.getSize(new Vector3()).multiplyScalar(scale);
    this.drawnHeading = drawnHeading(file);
    this.middle = file.bounds.getCenter(new Vector3());
  }

  show(position: Vector3, yaw: number, view: View): void {
    this.mesh.position.copy(position);
    this.mesh.rotation.y = yaw;
    this.animator.pose();
    this.skin.show(view.eye, view.lens.focal);
  }

  dispose(): void {
    this.skin.dispose();
  }
}
