/** The way into a panel and out of it, as numbers that change with time. */
import { CatmullRomCurve3, Vector3 } from "three";
import type { Adventure } from "../../schema";
import type { Actor } from "../body/actor";
import { AS_DRAWN } from "../body/move";
import { ease, over, prefersStillness, type Script } from "../easing";
import { distance, type Place2D } from "../place/ground";
import { Paths } from "../place/paths";

const SECONDS = { zoom: 0.7, leap: 1.3, land: 0.35, dissolve: 1.7, open: 1.7, eachMetre: 0.12 };
const PAINTED_FRAME_SECONDS = 0.55;
/** The way out is the way in, backwards and this much quicker. */
const RETURN_SHARE = 0.6;
const ORIGIN = { x: 0, z: 0 };

export class Crossing {
  /** Each runs from 0 to 1, in this order, on the way in. */
  zoomed = 0;
  /** Undefined once the hero has landed. */
  leapt: number | undefined = 0;
  painted = 0;
  dissolved = 0;
  opened = 0;
  /** The eye's way over the ground, from the artist's camera to the reader: by doors, not walls. */
  trail?: CatmullRomCurve3;

  /** `untilSharp` waits for one finished frame, over which the ink is smooth however slow drawing is. */
  constructor(
    private readonly adventure: Adventure,
    private readonly reader: Place2D,
    private readonly untilSharp: () => Script,
  ) {}

  *enter(actor: Actor): Script {
    const { playback } = actor;
    const landed = this.landing(actor);
    yield* this.move("zoomed", 0, 1, SECONDS.zoom);
    playback.force("jump", playback.move("jump").seconds / SECONDS.leap);
    yield* over(prefersStillness() ? 0 : SECONDS.leap, (progress) => {
      this.leapt = progress;
      if (progress >= 0.8 && playback.current.move.name !== landed) playback.force(landed);
    });
    yield* over(SECONDS.land, () => {});
    this.leapt = undefined;
    yield* this.untilSharp();
    yield* this.paint(0, 1, PAINTED_FRAME_SECONDS);
    yield* over(SECONDS.dissolve, (progress) => {
      this.dissolved = progress;
    });
    yield* this.move("opened", 0, 1, this.layTrail());
  }

  /** `onCovered` is called once the page hides all of the world. */
  *exit(actor: Actor, onCovered: () => void): Script {
    if (actor.playback.current.move.isGait || actor.playback.isPreparing) actor.play("idle");
    yield* this.move("opened", 1, 0, this.layTrail() * RETURN_SHARE);
    yield* this.untilSharp();
    yield* over(SECONDS.dissolve * RETURN_SHARE, (progress) => {
      this.dissolved = 1 - progress;
    });
    onCovered();
    yield* this.paint(1, 0, PAINTED_FRAME_SECONDS * RETURN_SHARE);
    yield* this.move("zoomed", 1, 0, SECONDS.zoom);
  }

  /** The clip in which the panel shows the hero. */
  private landing(actor: Actor): string {
    const { hero, graph, panel } = this.adventure;
    const staged = actor.playback.moves.get(graph.page.at(panel)?.action ?? "");
    if (staged && !staged.isGait) return staged.name;
    return hero.as_drawn ? AS_DRAWN : "idle";
  }

  /** Returns the seconds that the view takes to open along it. */
  private layTrail(): number {
    const { reader } = this;
    const route = new Paths(this.adventure.world.place.walk_map).route(ORIGIN, reader);
    const corners = route.filter(
      (place) => Math.min(distance(place, reader), distance(place, ORIGIN)) > 0.5,
    );
    const points = [ORIGIN, ...corners, reader].map(({ x, z }) => new Vector3(x, 0, z));
    this.trail = corners.length ? new CatmullRomCurve3(points) : undefined;
    return SECONDS.open + SECONDS.eachMetre * (this.trail?.getLength() ?? distance(ORIGIN, reader));
  }

  /** Through the book's in-between frames, if it has any. They only fade, so nothing moves. */
  private *paint(from: number, to: number, secondsEach: number): Script {
    const length = this.adventure.between?.length;
    if (!length) return;
    yield* over(length * secondsEach, (progress) => {
      this.painted = from + (to - from) * progress;
    });
  }

  private move(what: "zoomed" | "opened", from: number, to: number, seconds: number): Script {
    return over(prefersStillness() ? 0 : seconds, (progress) => {
      this[what] = from + (to - from) * ease(progress);
    });
  }
}
