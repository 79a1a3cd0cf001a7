/** Everything that an adventure loads. */
import type { SplatMesh } from "@sparkjsdev/spark";
import type { Adventure } from "../schema";
import { Figure } from "./figure";
import { fetchBytes, loadSplats } from "./files";
import { Prop } from "./props";
import { eyeHeightFor, Reader } from "./reader";
import { Solids } from "./solids";

export interface Cast {
  scenery: SplatMesh;
  /** The book's own hero. */
  figure: Figure;
  solids: Solids;
  reader: Reader;
  props: Map<string, Prop>;
  /** All but the hero's. */
  meshes: SplatMesh[];
}

export async function loadCast({ world, hero, graph }: Adventure, bookUrl: URL): Promise<Cast> {
  const url = (file: string) => new URL(file, bookUrl);
  const placings = Object.values(graph.states).flatMap(({ props }) => props);
  const carried = new Set(placings.filter(({ position }) => !position).map(({ prop }) => prop));
  const [scenery, figure, solids, ...props] = await Promise.all([
    loadSplats(url(world.splats)),
    Figure.load(url(hero.file), hero.scale),
    fetchBytes(url(world.collider)).then(Solids.parse),
    ...Object.entries(graph.props).map(
      async ([name, { file }]) =>
        [name, new Prop(await loadSplats(url(file)), carried.has(name))] as const,
    ),
  ]);
  return {
    scenery,
    figure,
    solids,
    reader: new Reader(solids, eyeHeightFor(world.place.camera.eye_height, figure.size.y)),
    props: new Map(props),
    meshes: [scenery, ...props.map(([, prop]) => prop.mesh)],
  };
}
