/** Everything that an adventure loads. */
import type { Adventure } from "../schema";
import { fetchBytes } from "./downloads";
import { Stage } from "./drawing/stage";
import { Figure } from "./figure/figure";
import { loadMesh, loadPicture, loadSplats } from "./files";
import { Hands } from "./hands";
import { isStepped } from "./loop";
import { eyeHeightFor, Reader } from "./place/reader";
import { Solids } from "./place/solids";
import { Scenery } from "./scenery";
import { Stagecraft } from "./stagecraft";
import { Props } from "./things/props";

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
  /** Painted frames of the way in. Most books have none. */
  between: ImageBitmap[];
}

/** With `isThrifty`, the fine world is not fetched before `scenery.refine` is called. */
export async function loadCast(
  adventure: Adventure,
  bookUrl: URL,
  isThrifty = false,
): Promise<Cast> {
  // A book that is played from static files may be from before there were such frames.
  const { world, hero, graph, between: frames = [] } = adventure;
  const url = (file: string) => new URL(file, bookUrl);
  const [splats, figure, solids, parts, between, extras] = await Promise.all([
    loadMesh(url(world.lighter ?? world.splats)),
    Figure.load(url(hero.file), hero.scale),
    fetchBytes(url(world.collider)).then(Solids.parse),
    Promise.all(Object.values(graph.props).map(({ file }) => loadSplats(url(file)))),
    Promise.all(frames.map((file) => loadPicture(url(file)))),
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
  const fineUrl = world.lighter ? url(world.splats) : undefined;
  const scenery = new Scenery(stage, splats, fineUrl, (mesh) => stagecraft.dressScenery(mesh));
  const refining = isThrifty ? undefined : scenery.refine();
  if (isStepped()) await refining;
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
    between,
  };
}

/** The hero is left to whoever put it on the stage. */
export async function disposeCast(cast: Cast) {
  const { stage, extras, solids, hands, props, stagecraft, between } = cast;
  for (const frame of between) frame.close();
  await stage.dispose();
  for (const part of [...extras.values(), solids, hands, props.splats, stagecraft]) part?.dispose();
}
