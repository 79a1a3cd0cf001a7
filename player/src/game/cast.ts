/** Everything that an adventure loads. */
import type { SplatMesh } from "@sparkjsdev/spark";
import type { Adventure } from "../schema";
import { Figure } from "./figure";
import { loadSplats } from "./files";
import { Prop } from "./props";
import { Reader } from "./reader";

export interface Cast {
  scenery: SplatMesh;
  figure: Figure;
  reader: Reader;
  props: Map<string, Prop>;
  meshes: SplatMesh[];
}

export async function loadCast({ world, hero, graph }: Adventure, bookUrl: URL): Promise<Cast> {
  const url = (file: string) => new URL(file, bookUrl);
  const placings = Object.values(graph.states).flatMap(({ props }) => props);
  const carried = new Set(placings.filter(({ position }) => !position).map(({ prop }) => prop));
  const [scenery, figure, reader, ...props] = await Promise.all([
    loadSplats(url(world.splats)),
    Figure.load(url(hero.file), hero.scale),
    Reader.load(url(world.collider), world.place.camera.eye_height),
    ...Object.entries(graph.props).map(
      async ([name, { file }]) =>
        [name, new Prop(await loadSplats(url(file)), carried.has(name))] as const,
    ),
  ]);
  return {
    scenery,
    figure,
    reader,
    props: new Map(props),
    meshes: [figure.mesh, scenery, ...props.map(([, prop]) => prop.mesh)],
  };
}
