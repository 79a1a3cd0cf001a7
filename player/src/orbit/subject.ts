/** Loads whatever is on show: a model or plain splats. */
import type { SplatGenerator } from "@sparkjsdev/spark";
import type { Vector3 } from "three";
import { fetchBytes } from "../game/downloads";
import { type FigureFile, loadFigureFile } from "../game/figure/gltf";
import type { Exhibit } from "../schema";
import { Cloud } from "./cloud";
import { ShellBinding } from "./shell";

export interface Subject {
  splats: { mesh: SplatGenerator; show(eye: Vector3, focal: number): void; dispose(): void };
  figure?: Omit<FigureFile, "parser">;
}

export async function loadSubject(exhibit: Exhibit, folder: URL): Promise<Subject> {
  const figureUrl = new URL("figure.glb", folder);
  const [splats, harmonics, figure] = await Promise.all([
    fetchBytes(new URL("splats", folder)),
    fetchBytes(new URL("harmonics", folder)),
    exhibit.kind === "model" ? loadFigureFile(figureUrl) : undefined,
  ]);
  const binding =
    figure?.skeleton &&
    new ShellBinding(figure.mesh, figure.skeleton, figure.parser.json.extras.inkwalk.height);
  return { splats: new Cloud(exhibit, { splats, harmonics }, binding), figure };
}
