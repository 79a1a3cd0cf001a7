/** What the hero file and the model file have in common: a mesh, joints and clips. */
import type { AnimationClip, BufferGeometry, Mesh, Skeleton } from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { fetchBytes } from "./files";

export interface FigureFile {
  parser: GLTFParser;
  /** A model's proxy, or a hero's stand-in. */
  mesh: BufferGeometry;
  skeleton?: Skeleton;
  /** They play in place: a gait's travel is taken out. */
  clips: AnimationClip[];
}

export async function loadFigureFile(url: URL): Promise<FigureFile> {
  const { parser, animations } = await new GLTFLoader().parseAsync(await fetchBytes(url), "");
  const { geometry }: Mesh = await parser.getDependency("mesh", 0);
  const skeleton = parser.json.skins?.length ? await parser.getDependency("skin", 0) : undefined;
  for (const clip of animations) removeTravel(clip);
  return { parser, mesh: geometry, skeleton, clips: animations };
}

export function clipExtras(clip: AnimationClip) {
  return clip.userData as { loop: boolean; speed: number; contact: number };
}

function removeTravel(clip: AnimationClip): void {
  const { speed } = clipExtras(clip);
  for (const track of clip.tracks.filter(({ name }) => name.endsWith(".position"))) {
    // Clips may share an accessor, so the values are copied before they change.
    track.values = track.values.map((value, i) =>
      i % 3 === 2 ? value - speed * track.times[Math.floor(i / 3)] : value,
    );
  }
}
