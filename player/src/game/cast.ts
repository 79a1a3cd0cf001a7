/** Everything that an adventure loads. */
import type { Adventure } from "../schema";
import { Figure } from "./figure";
import { fetchBytes, loadMesh, loadSplats } from "./files";
import { Hands } from "./hands";
import { Props } from "./props";
import { eyeHeightFor, Reader } from "./reader";
import { Scenery } from "./scenery";
import { Solids } from "./solids";
import { Stage } from "./stage";
import { Stagecraft } from "./stagecraft";

export interface Cast {
  /** It has all but the hero on it. */
  stage: Stage;
  scenery: Scenery;
  /** The book's own hero. */
  figure: Figure;
  /** By their indexes in the page's characters. */
  extras: Map<number, Figure>;
  solids: Solids;
  reader: Reader;
  hands: Hands;
  props: Props;
  stagecraft: Stagecraft;
}

export async function loadCast(adventure: Adventure, bookUrl: URL): Promise<Cast> {
  const { world, hero, graph } = adventure;
  const url = (file: string) => new URL(file, bookUrl);
  const [splats, figure, solids, parts, extras] = await Promise.all([
    loadMesh(url(world.splats)),
    Figure.load(url(hero.file), hero.scale),
    fetchBytes(url(world.collider)).then(Solids.parse),
    Promise.all(Object.values(graph.props).map(({ file }) => loadSplats(url(file)))),
    Promise.all(
      adventure.extras.map(
        async ({ character, file, scale }) =>
          [character ?? -1, await Figure.load(url(file), scale)] as const,
      ),
    ),
  ]);
  const stagecraft = new Stagecraft(graph, world.place);
  const hands = new Hands(stagecraft.lighting, world.place.palette);
  const props = new Props(graph, parts, hands);
  const lit = [props.splats, ...extras.map(([, extra]) => extra)].flatMap(
    (each) => each?.mesh ?? [],
  );
  for (const mesh of lit) stagecraft.lighting.shineOn(mesh);
  const stage = new Stage([...lit, ...stagecraft.meshes, hands.mesh], { hasMeshes: true });
  const lighter = world.lighter ? url(world.lighter) : undefined;
  const scenery = new Scenery(splats, lighter, (mesh) => stagecraft.dressScenery(mesh));
  scenery.mount(stage);
  return {
    stage,
    scenery,
    figure,
    extras: new Map(extras),
    solids,
    reader: new Reader(solids, eyeHeightFor(world.place.camera.eye_height, figure.size.y)),
    hands,
    props,
    stagecraft,
  };
}

/** The hero is left to whoever put it on the stage. */
export async function disposeCast({ stage, extras, solids, hands, props, stagecraft }: Cast) {
  await stage.dispose();
  for (const part of [...extras.values(), solids, hands, props.splats, stagecraft]) part?.dispose();
}
