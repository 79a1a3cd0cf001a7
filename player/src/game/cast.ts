/** Everything that an adventure loads. */
import type { Adventure } from "../schema";
import { Figure } from "./figure";
import { fetchBytes, loadSplats } from "./files";
import { Hands } from "./hands";
import { Prop } from "./prop";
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
  const placings = Object.values(graph.states).flatMap(({ props }) => props);
  const carried = new Set(placings.filter(({ position }) => !position).map(({ prop }) => prop));
  const [splats, figure, solids, props, extras] = await Promise.all([
    loadSplats(url(world.splats)),
    Figure.load(url(hero.file), hero.scale),
    fetchBytes(url(world.collider)).then(Solids.parse),
    Promise.all(
      Object.entries(graph.props).map(
        async ([name, { file }]) =>
          [name, new Prop(await loadSplats(url(file)), carried.has(name))] as const,
      ),
    ),
    Promise.all(
      adventure.extras.map(
        async ({ character, file, scale }) =>
          [character ?? -1, await Figure.load(url(file), scale)] as const,
      ),
    ),
  ]);
  const stagecraft = new Stagecraft(graph, world.place);
  const hands = new Hands(stagecraft.lighting, world.place.palette);
  const lit = [...props, ...extras].map(([, { mesh }]) => mesh);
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
    props: new Props(new Map(props), hands),
    stagecraft,
  };
}

/** The hero is left to whoever put it on the stage. */
export async function disposeCast({ stage, extras, solids, hands, stagecraft }: Cast) {
  await stage.dispose();
  for (const part of [...extras.values(), solids, hands, stagecraft]) part.dispose();
}
