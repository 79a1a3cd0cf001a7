/** Everything that an adventure loads. */
import type { SplatMesh } from "@sparkjsdev/spark";
import type { Adventure } from "../schema";
import { Figure } from "./figure";
import { loadSplats } from "./files";
import { Prop } from "./props";
import { eyeHeightFor, Reader } from "./reader";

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
  const loadingFigure = Figure.load(url(hero.file), hero.scale);
  const [scenery, figure, reader, ...props] = await Promise.all([
    loadSplats(url(world.splats)),
    loadingFigure,
    loadingFigure.then(({ size }) =>
      Reader.load(url(world.collider), eyeHeightFor(world.place.camera.eye_height, size.y)),
    ),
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
