/** The hero as it is seen: as splats, as its mesh, or as a ghost to show its skeleton in. */
import type { SplatMesh } from "@sparkjsdev/spark";
import { Group, MeshBasicMaterial, Vector3 } from "three";
import type { Stance } from "../../schema";
import { Actor } from "../body/actor";
import { AS_DRAWN } from "../body/move";
import type { Frame, Pose } from "../body/pose";
import { fetchBytes } from "../downloads";
import type { View } from "../drawing/lens";
import { drawnHeading, type HeroFile, parseHeroFile, skinnedMesh } from "./hero-file";
import { SkinnedSplats } from "./skinning";

export const LOOKS = ["splats", "mesh", "skeleton"] as const;
export type Look = (typeof LOOKS)[number];
export type Placing = Pick<Frame, "position" | "rotation">;

/** Splats lie several deep, so each must be very faint for the bones to stand out. */
const SPLAT_OPACITY = { splats: 1, mesh: 0, skeleton: 0.04 };

export class Figure {
  readonly actor: Actor;
  readonly mesh: SplatMesh;
  readonly standIn = new Group();
  /** Width, height and length when standing, in the world's metres. */
  readonly size: Vector3;
  /** The middle of its body, in its own space. */
  readonly middle: Vector3;
  readonly drawnHeading: number;
  look: Look = "splats";
  readonly skin: SkinnedSplats;
  private readonly materials = [
    new MeshBasicMaterial({
      vertexColors: true,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
    }),
    new MeshBasicMaterial({ wireframe: true, color: "#1d1a21", transparent: true, opacity: 0.1 }),
  ];

  static async load(url: URL, scale = 1): Promise<Figure> {
    return new Figure(url, await parseHeroFile(await fetchBytes(url)), scale);
  }

  private constructor(
    readonly url: URL,
    readonly file: HeroFile,
    scale: number,
  ) {
    this.actor = new Actor(file, scale);
    this.skin = new SkinnedSplats(file);
    this.mesh = this.skin.mesh;
    this.size = file.bounds.getSize(new Vector3()).multiplyScalar(scale);
    this.drawnHeading = drawnHeading(file);
    this.middle = file.bounds.getCenter(new Vector3());
    this.standIn.add(...this.materials.map((material) => skinnedMesh(file, material)));
  }

  /** Puts it there at once, at ease or in the pose of its picture. */
  standAt({ position: [x, , z], yaw }: Stance, asDrawn: boolean): void {
    Object.assign(this.actor, { x, z, yaw });
    this.actor.hold(asDrawn && this.actor.can(AS_DRAWN) ? AS_DRAWN : "idle", 0);
  }

  /** By default it is where its actor is, and posed as that is. */
  show(view: View, placing: Placing = this.actor.pose.root, pose: Pose = this.actor.pose): void {
    for (const object of [this.mesh, this.standIn]) {
      object.position.copy(placing.position);
      object.quaternion.copy(placing.rotation);
      object.scale.setScalar(this.actor.scale);
    }
    this.mesh.opacity = SPLAT_OPACITY[this.look];
    this.standIn.visible = this.look === "mesh";
    pose.copyTo(this.file.skeleton.bones);
    this.skin.show(view.eye, view.lens.focal);
  }

  dispose(): void {
    const { mesh, skeleton } = this.file;
    for (const part of [this.skin, mesh, skeleton, ...this.materials]) part.dispose();
  }
}
