/** What the hero file and the model file have in common: a mesh, joints and clips. */
import type { AnimationClip, BufferGeometry, Mesh, Skeleton } from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { fetchBytes } from "../downloads";

export interface FigureFile {
  parser: GLTFParser;
  /** A model's proxy, or a hero's stand-in. */
  mesh: BufferGeometry;
  skeleton?: Skeleton;
  clips: AnimationClip[];
}

export async function loadFigureFile(url: URL): Promise<FigureFile> {
  return parseFigureFile(await fetchBytes(url));
}

export async function parseFigureFile(bytes: ArrayBuffer): Promise<FigureFile> {
  const { parser, animations } = await new GLTFLoader().parseAsync(bytes, "");
  const { geometry }: Mesh = await parser.getDependency("mesh", 0);
  const skeleton = parser.json.skins?.length ? await parser.getDependency("skin", 0) : undefined;
  return { parser, mesh: geometry, skeleton, clips: animations };
}
