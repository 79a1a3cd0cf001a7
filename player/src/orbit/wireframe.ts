/** The edges of a mesh, less those that the mesh itself hides. */
import {
  type BufferGeometry,
  DoubleSide,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Skeleton,
  SkinnedMesh,
} from "three";

/** It shows on paper, on dark splats and on most colours. */
const COLOUR = "#12a5f0";

export class Wireframe {
  readonly object = new Group();
  /** Both count as transparent, so that they can be drawn after the splats. */
  private readonly materials = [
    new MeshBasicMaterial({
      transparent: true,
      colorWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
    }),
    new MeshBasicMaterial({ transparent: true, wireframe: true, color: COLOUR, opacity: 0.85 }),
  ];

  constructor(
    private readonly geometry: BufferGeometry,
    private readonly skeleton?: Skeleton,
  ) {
    this.materials.forEach((material, index) => {
      const mesh = skeleton ? new SkinnedMesh(geometry, material) : new Mesh(geometry, material);
      if (skeleton && mesh instanceof SkinnedMesh) mesh.bind(skeleton, new Matrix4());
      mesh.frustumCulled = false;
      mesh.renderOrder = 1 + index;
      this.object.add(mesh);
    });
  }

  dispose(): void {
    for (const part of [this.geometry, this.skeleton, ...this.materials]) part?.dispose();
  }
}
