/** One visit to a panel: the way in, play, and the way out. */
import { Vector3 } from "three";
import type { Adventure, PageReading, Snapshot } from "../schema";
import { AS_DRAWN } from "./body/move";
import type { Cast } from "./cast";
import { Controls } from "./controls";
import { ease, over, prefersStillness, type Script } from "./easing";
import { Game } from "./game";
import { Hud } from "./hud";
import { Drawer } from "./inspector/drawer";
import { locate } from "./leap";
import { centred, mixRects, panelView, type Rect, type Size } from "./lens";
import { isStepped, Loop, type Play } from "./loop";
import { compose } from "./picture";
import { type Passage, Portal } from "./portal";
import { Stage } from "./stage";

const SECONDS = { zoom: 0.7, leap: 1.3, land: 0.35, dissolve: 1.7, open: 1.7 };
/** The way out is the way in, backwards and this much quicker. */
const RETURN_SHARE = 0.6;
const PANEL_SHARE_OF_WINDOW = 0.8;
/** Where drawing is slow, a scene that has rested this long gets one sharp frame and no more. */
const REST_SECONDS = 0.8;
/** The way in and out waits for slow frames, so that no more than this of it goes unseen. */
const UNSEEN_SECONDS = 0.25;
const UNSEEN_FRAME = { width: 8, height: 8 };

const LOST = "The graphics card let go of the world. Close other 3D tabs and step in again.";

export type Phase = "entering" | "playing" | "leaving";

export interface Setting {
  root: HTMLElement;
  adventure: Adventure;
  cast: Cast;
  pageImage: CanvasImageSource;
  reading: PageReading;
  panelRect: () => Rect;
  resolve(snapshot: Snapshot): void;
  reject(error: unknown): void;
}

export class Visit implements Play {
  phase: Phase = "entering";
  readonly stage: Stage;
  readonly game: Game;
  readonly loop = new Loop(this);
  private readonly hud: Hud;
  private readonly drawer: Drawer;
  private readonly portal: Portal;
  private readonly controls: Controls;
  private readonly script: Script;
  private onPage: Rect;
  private zoomed = 0;
  private leapt: number | undefined = 0;
  private dissolved = 0;
  private opened = 0;
  private secondsAtRest = 0;
  private secondsUndrawn = 0;
  /** The view of which a sharp frame is on the canvas, if any. */
  private sharpView: string | undefined;
  private lastView = "";

  constructor(readonly setting: Setting) {
    const { root, adventure, cast, pageImage, reading } = setting;
    this.onPage = setting.panelRect();
    this.stage = new Stage(cast.meshes, { surroundings: cast.scenery, hasMeshes: true });
    this.hud = new Hud(
      adventure.graph.title,
      () => this.leave(),
      () => this.drawer.toggle(),
    );
    this.game = new Game(adventure, cast, this.hud, this.stage);
    this.drawer = new Drawer(this.game, this.stage, this.hud, cast.figure.url);
    this.stage.canvas.addEventListener("pointermove", (event) => {
      if (!this.controls.isLocked) this.game.star.seeCursor(event);
    });
    this.controls = new Controls(this.stage.canvas, {
      catchUp: (timeStamp) => this.loop.catchUp(timeStamp),
      look: (left, up) => this.phase === "playing" && cast.reader.look(left, up),
      press: (code) => this.press(code),
    });
    this.stage.canvas.addEventListener("webglcontextlost", () => this.fail(new Error(LOST)));
    root.classList.toggle("iw-software", this.stage.isSoftware);
    const { box } = reading.panels[adventure.panel];
    this.portal = new Portal(pageImage, reading.size, box, this.stage.isSoftware);
    this.script = this.run();
  }

  async begin(): Promise<void> {
    const { root } = this.setting;
    await this.game.star.findPortrait();
    if (!isStepped()) {
      // An unseen frame compiles the shaders, which would otherwise stall the leap.
      this.leapt = undefined;
      this.arrange();
      await this.stage.drawStill(UNSEEN_FRAME);
      this.leapt = 0;
      this.arrange();
      await this.stage.drawStill(UNSEEN_FRAME);
      this.loop.start();
    }
    root.replaceChildren(
      this.stage.canvas,
      this.portal.canvas,
      this.game.star.overlay,
      this.hud.element,
    );
  }

  tick(seconds: number): void {
    const { props } = this.setting.cast;
    const { star } = this.game;
    const waits = this.phase !== "playing" && this.secondsUndrawn > UNSEEN_SECONDS;
    if (waits && !isStepped()) return;
    this.secondsUndrawn += seconds;
    this.script.next(seconds);
    star.move(seconds);
    this.drawer.update();
    for (const prop of props.values()) prop.update(seconds);
    const view = this.describeView();
    const lively = this.phase === "playing" ? this.game.isLively : star.hero.actor.isChanging;
    if (lively || view !== this.lastView) [this.secondsAtRest, this.sharpView] = [0, undefined];
    else this.secondsAtRest += seconds;
    this.lastView = view;
  }

  async draw(): Promise<void> {
    const { stage } = this;
    this.secondsUndrawn = 0;
    const awaited = this.leapt === undefined && this.opened === 0;
    const rested = this.phase === "playing" && this.secondsAtRest > REST_SECONDS;
    const resting = awaited || (stage.isSoftware && rested);
    if (resting && this.sharpView === this.describeView()) this.overlay()();
    else if (resting) await this.drawStill();
    else await stage.drawMoving(this.size, this.arrange());
  }

  async drawStill(): Promise<void> {
    const view = this.describeView();
    await this.stage.drawStill(this.size, this.arrange());
    this.sharpView = view;
  }

  fail(error: unknown): void {
    this.setting.reject(error);
  }

  async dispose(): Promise<void> {
    this.controls.dispose();
    await this.loop.stop();
    await this.stage.dispose();
    this.game.star.dispose();
    this.setting.cast.solids.dispose();
  }

  private get size(): Size {
    const { clientWidth, clientHeight } = this.setting.root;
    return { width: clientWidth, height: clientHeight };
  }

  private get passage(): Passage {
    const { hero, world } = this.setting.adventure;
    const enlarged = centred(this.onPage, this.size, PANEL_SHARE_OF_WINDOW);
    const panel = mixRects(this.onPage, enlarged, this.zoomed);
    const heart = new Vector3(...hero.start.position);
    heart.y += this.setting.cast.figure.size.y / 2;
    const origin = locate(heart, panelView(world.place.camera, panel));
    return { panel, origin, zoomed: this.zoomed, dissolved: this.dissolved, opened: this.opened };
  }

  private describeView(): string {
    const { x, z, yaw, pitch } = this.setting.cast.reader;
    const numbers = [x, z, yaw, pitch, this.leapt ?? -1, this.opened, innerWidth, innerHeight];
    return [...numbers.map((number) => number.toFixed(3)), this.game.star.describe()].join();
  }

  /** Sets the scene for a frame. Returns what must be painted together with that frame. */
  private arrange(): () => void {
    const { cast, adventure } = this.setting;
    const { size, opened, leapt } = this;
    const { panel } = this.passage;
    const room = { ...size, width: this.drawer.left ?? size.width };
    const moment = { size, room, panel, opened, leapt };
    const paints = [compose(this.stage, cast, this.game.star, adventure, moment), this.overlay()];
    return () => paints.forEach((paint) => void paint());
  }

  private overlay(): () => void {
    const { passage, size, leapt, stage } = this;
    return () => {
      stage.canvas.classList.toggle("iw-leaping", leapt !== undefined);
      this.portal.paint(passage, size);
      this.hud.pointers.place(stage.camera, size);
    };
  }

  private press(code: string): boolean {
    if (this.phase !== "playing") return false;
    if (code === "KeyI") return this.drawer.toggle();
    const onButton = document.activeElement instanceof HTMLButtonElement;
    const goesOn = code.endsWith("Enter") && this.game.quest.finished && !onButton;
    if (code !== "KeyB" && !goesOn) return this.game.press(code);
    this.leave();
    return true;
  }

  private leave(): void {
    if (this.phase === "playing") this.phase = "leaving";
  }

  private *run(): Script {
    yield* this.enter();
    this.phase = "playing";
    this.hud.element.hidden = false;
    while (this.phase === "playing") {
      const seconds = yield;
      this.controls.update(seconds);
      this.hud.setLocked(this.controls.isLocked);
      this.game.update(seconds, this.controls.stride);
    }
    const { snapshot } = this.game;
    this.hud.element.hidden = true;
    this.drawer.reset();
    this.controls.dispose();
    yield* this.exit();
    this.setting.resolve(snapshot);
  }

  private *enter(): Script {
    const { playback } = this.setting.cast.figure.actor;
    const landed = this.setting.adventure.hero.as_drawn ? AS_DRAWN : "idle";
    yield* this.move("zoomed", 0, 1, SECONDS.zoom);
    playback.force("jump", playback.move("jump").seconds / SECONDS.leap);
    yield* over(prefersStillness() ? 0 : SECONDS.leap, (progress) => {
      this.leapt = progress;
      if (progress >= 0.8 && playback.current.move.name !== landed) playback.force(landed);
    });
    yield* over(SECONDS.land, () => {});
    this.leapt = undefined;
    yield* this.untilSharp();
    yield* over(SECONDS.dissolve, (progress) => {
      this.dissolved = progress;
    });
    yield* this.move("opened", 0, 1, SECONDS.open);
  }

  private *exit(): Script {
    const { actor } = this.game.hero;
    if (actor.playback.current.move.isGait || actor.playback.isPreparing) actor.play("idle");
    yield* this.move("opened", 1, 0, SECONDS.open * RETURN_SHARE);
    yield* this.untilSharp();
    yield* over(SECONDS.dissolve * RETURN_SHARE, (progress) => {
      this.dissolved = 1 - progress;
    });
    this.stage.canvas.hidden = true;
    this.onPage = this.setting.panelRect();
    yield* this.move("zoomed", 1, 0, SECONDS.zoom);
  }

  private move(what: "zoomed" | "opened", from: number, to: number, seconds: number): Script {
    return over(prefersStillness() ? 0 : seconds, (progress) => {
      this[what] = from + (to - from) * ease(progress);
    });
  }

  /** The ink runs over one finished frame, so that it is smooth even where drawing is slow. */
  private *untilSharp(): Script {
    while (!isStepped() && this.sharpView !== this.describeView()) yield;
  }
}
