/** The playground: one hero on a lawn, under a camera that circles it and follows it. */
import { Group, Vector3 } from "three";
import { chance } from "../game/chance";
import { sizeOf } from "../game/drawing/lens";
import { Painter } from "../game/drawing/painter";
import { Stage } from "../game/drawing/stage";
import { mix, prefersStillness, settling } from "../game/easing";
import { Figure } from "../game/figure/figure";
import { onTap } from "../game/input/taps";
import { Star } from "../game/inspector/star";
import { isStepped, Loop, type Play } from "../game/loop";
import { Companion } from "../game/mind/companion";
import type { Outcome } from "../game/mind/fetch";
import { bearing, distance } from "../game/place/ground";
import type { Solids } from "../game/place/solids";
import type { ToyKind } from "../game/things/toy";
import { Voice } from "../game/voice";
import { Viewpoint } from "../orbit/viewpoint";
import { hand, landing, somewhere } from "./aiming";
import { Backdrop } from "./backdrop";
import { hostOf } from "./host";
import { Lawn } from "./lawn";
import { MAT, MEADOW, meadowPaths, meadowSolids } from "./meadow";
import { probe } from "./probe";
import { things } from "./things";

export { type HeroLink, Inspector } from "../game/inspector/panel";

/** How long a picture is still before it gets its sharp frame. */
const REST_SECONDS = 0.5;
const FIRST_BEARING = new Vector3(0.3, 0.24, 1).normalize();
const FIRST_YAW = -0.45;
/** The first view has room for this many of the hero's heights above the ground, for its leaps. */
const ROOM = { up: 1.45, across: 1.1 };
/** During a chase the camera draws back, and leans this share of the way to the toy. */
const FOLLOWING = { seconds: 0.35, zoom: 1.7, toToy: 0.3, cutMetres: 1.2, aboveGround: 0.3 };

export interface PlaygroundOptions {
  /** It must have a size of its own. The canvas fills it, and it takes the mouse and keys. */
  container: HTMLElement;
  url: string;
  /** Called as time moves on. */
  onTick(): void;
  onThrown(): void;
  onPetted(): void;
  onFetched(outcome: Outcome): void;
  onError(error: unknown): void;
}

export class Playground implements Play {
  readonly stage = new Stage([], { hasMeshes: true, isSmooth: true });
  readonly loop = new Loop(this);
  readonly painter = new Painter(this.stage, {
    size: () => sizeOf(this.options.container),
    describe: () => `${this.star.describe()} ${this.viewpoint.describe()}`,
    arrange: () => this.arrange(),
  });
  readonly star: Star;
  readonly viewpoint: Viewpoint;
  readonly lawn: Lawn;
  readonly voice: Voice;
  /** What a click on the lawn throws. */
  toy: ToyKind = "ball";
  private readonly backdrop = new Backdrop(this.stage.shadow);
  private readonly scenery = new Group().add(...this.backdrop.meshes, things());
  private readonly closing = new AbortController();
  private readonly random = chance(3);
  private readonly followed = new Vector3();
  private zoom = 1;

  static async open(options: PlaygroundOptions): Promise<Playground> {
    const [figure, solids] = await Promise.all([
      Figure.load(new URL(options.url, location.href)),
      meadowSolids(),
    ]);
    const playground = new Playground(options, figure, solids);
    await playground.star.findPortrait();
    if (isStepped()) window.playground = probe(playground);
    else playground.loop.start();
    return playground;
  }

  private constructor(
    private readonly options: PlaygroundOptions,
    figure: Figure,
    private readonly solids: Solids,
  ) {
    const { container } = options;
    const paths = meadowPaths();
    figure.actor.yaw = FIRST_YAW;
    this.viewpoint = new Viewpoint(container, this.framing(figure), FIRST_BEARING);
    this.viewpoint.keepAbove((place) => MEADOW.height(place) + FOLLOWING.aboveGround);
    const mindFor = ({ actor }: Figure) =>
      new Companion(actor, hostOf(actor, this.viewpoint.eye), paths, solids);
    this.star = new Star(this.stage, figure, mindFor);
    this.star.isPaused = prefersStillness();
    figure.actor.hold("idle", 0);
    this.stage.add(this.scenery);
    container.append(this.stage.canvas, this.star.overlay);
    this.listen(container);
    this.lawn = new Lawn(this, options.onFetched);
    this.voice = new Voice(this.lawn);
    this.voice.warmUp();
  }

  /** Goes to the first view of the hero, where it now is. */
  resetView(): void {
    this.followed.copy(this.star.figure.actor.pose.root.position);
    this.zoom = 1;
    this.viewpoint.reset(this.framing(this.star.figure));
    this.viewpoint.aim(this.stage.camera, sizeOf(this.options.container));
  }

  /** Without a place, it is thrown to somewhere in view. */
  throwToy(to?: Vector3): void {
    const { hero } = this.star;
    const { eye, target } = this.viewpoint;
    const goal = to ?? somewhere(bearing(eye, target), this.random);
    this.star.resume();
    this.options.onThrown();
    hero.fetch(this.toy, hand(eye, hero.actor.pose.root.position), goal, this.options.onFetched);
  }

  tick(seconds: number): void {
    this.star.think(seconds);
    this.star.move(seconds);
    this.follow(seconds);
    this.painter.tick(seconds, this.stage.isSoftware ? this.star.isLively : this.star.isRunning);
    this.options.onTick();
  }

  draw(): Promise<void> {
    return this.painter.draw(REST_SECONDS);
  }

  fail(error: unknown): void {
    void this.loop.stop();
    this.options.onError(error);
  }

  async dispose(): Promise<void> {
    delete window.playground;
    this.closing.abort();
    this.voice.dispose();
    this.viewpoint.dispose();
    await this.loop.stop();
    this.star.dispose();
    await this.stage.dispose();
    this.solids.dispose();
  }

  private framing({ size, actor }: Figure) {
    const half = (ROOM.across * Math.max(size.x, size.z)) / 2;
    const { x, y, z } = actor.pose.root.position;
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i): [number, number, number] => [
      x + (i & 1 ? half : -half),
      y + (i & 2 ? ROOM.up * size.y : 0),
      z + (i & 4 ? half : -half),
    ]);
    const middle: [number, number, number] = [x, y + (ROOM.up * size.y) / 2, z];
    return { middle, radius: size.length() / 2, outline: corners };
  }

  private listen(container: HTMLElement): void {
    const { signal } = this.closing;
    container.addEventListener("pointermove", (event) => void this.star.seeCursor(event), {
      signal,
    });
    // Two fingers are a pinch, however little they move.
    onTap(container, signal, (event, isAlone) => isAlone && this.tap(event));
  }

  /** On the hero it is a pat, and anywhere else a throw. */
  private tap(event: PointerEvent): void {
    const { star } = this;
    if (!star.isRunning) return;
    const ray = star.seeCursor(event);
    if (!star.isOn(ray)) this.throwToy(landing(ray));
    else star.hero.bePetted(star.hero.actor, this.options.onPetted);
  }

  /** With reduced motion the camera never glides: it cuts, once the hero has strayed. */
  private follow(seconds: number): void {
    const { actor, toy, isFetching } = this.star.hero;
    const place = actor.pose.root.position.clone();
    const isChasing =
      isFetching && toy?.state === "loose" && distance(toy.position, MAT) > MAT.radius;
    if (isChasing) place.lerp(toy.position.clone().setY(place.y), FOLLOWING.toToy);
    const step = place.sub(this.followed);
    const cut = Number(step.length() > FOLLOWING.cutMetres);
    const share = prefersStillness() ? cut : settling(seconds, FOLLOWING.seconds);
    const zoom = mix(this.zoom, isChasing ? FOLLOWING.zoom : 1, share / 2);
    // It comes to a full stop, so that drawing can.
    if (step.length() < 0.003 && Math.abs(zoom - this.zoom) < 1e-4) return;
    this.followed.add(step.multiplyScalar(share));
    this.viewpoint.glide(step, zoom / this.zoom);
    this.zoom = zoom;
  }

  private arrange(): () => void {
    const { stage, star } = this;
    const size = sizeOf(this.options.container);
    const lens = {
      focal: this.viewpoint.aim(stage.camera, size),
      x: size.width / 2,
      y: size.height / 2,
    };
    const paint = star.show({ lens, eye: stage.camera.position, yaw: 0, pitch: 0 }, size, size);
    this.scenery.visible = !star.isComparing;
    this.backdrop.shade(star.hero.toy);
    stage.shadow.cast([star.figure], stage.camera, star.isComparing ? 0 : 1);
    return paint;
  }
}
