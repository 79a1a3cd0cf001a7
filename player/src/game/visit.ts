/** One visit to a panel: the way in, play, and the way out. */
import { Vector3 } from "three";
import type { Adventure, PageReading, Snapshot } from "../schema";
import { type Cast, disposeCast } from "./cast";
import {
  centred,
  halfViewOf,
  mixRects,
  panelView,
  type Rect,
  type Size,
  sizeOf,
} from "./drawing/lens";
import { Painter } from "./drawing/painter";
import type { Stage } from "./drawing/stage";
import type { Script } from "./easing";
import { Hud } from "./hud/hud";
import { Controls } from "./input/controls";
import { Drawer } from "./inspector/drawer";
import { isStepped, Loop, type Play } from "./loop";
import { Crossing } from "./passage/crossing";
import { locate } from "./passage/leap";
import { type Passage, Portal } from "./passage/portal";
import { compose } from "./picture";
import { Game } from "./story/game";
import type { Progress } from "./story/progress";
import { Switchboard } from "./story/switchboard";
import { Voice } from "./voice";
import { InWorld } from "./voice/in-world";

const PANEL_SHARE_OF_WINDOW = { wide: 0.8, upright: 0.94 };
/** Where drawing is slow, a scene that has rested this long gets one sharp frame and no more. */
const REST_SECONDS = 0.8;
/** The way in and out waits for slow frames, so that no more than this of it goes unseen. */
const UNSEEN_SECONDS = 0.25;
const UNSEEN_FRAME = { width: 8, height: 8 };

export type Phase = "entering" | "playing" | "leaving";

export interface Setting {
  root: HTMLElement;
  adventure: Adventure;
  cast: Cast;
  progress: Progress;
  pageImage: CanvasImageSource;
  reading: PageReading;
  panelRect: () => Rect;
  phrasesUrl?: URL;
  resolve(snapshot: Snapshot): void;
  reject(error: unknown): void;
}

export class Visit implements Play {
  phase: Phase = "entering";
  readonly stage: Stage;
  readonly game: Game;
  readonly switchboard: Switchboard;
  readonly crossing: Crossing;
  readonly painter: Painter;
  readonly loop = new Loop(this);
  private readonly hud: Hud;
  private readonly drawer: Drawer;
  private readonly portal: Portal;
  private readonly controls: Controls;
  private readonly voice: Voice;
  private readonly script: Script;
  /** Asking the browser for it in every tick would have it work out styles twice a frame. */
  private size: Size;
  private readonly resizing = new ResizeObserver(() => this.measure());
  private onPage: Rect;
  private secondsUndrawn = 0;

  constructor(readonly setting: Setting) {
    const { root, adventure, cast, pageImage, reading } = setting;
    [this.size, this.onPage] = [sizeOf(root), setting.panelRect()];
    this.resizing.observe(root);
    this.stage = cast.stage;
    this.hud = new Hud(
      adventure.graph.title,
      () => this.leave(),
      () => this.drawer.toggle(),
    );
    this.game = new Game(adventure, cast, this.hud, setting.progress);
    this.switchboard = new Switchboard(this.game, cast, this.hud);
    const { phrasesUrl } = setting;
    this.drawer = new Drawer(this.game, this.stage, this.hud, cast.figure.url, !phrasesUrl);
    const isPlaying = () => this.phase === "playing";
    this.voice = new Voice(new InWorld(this.game, adventure, cast.reader, isPlaying), phrasesUrl);
    this.controls = new Controls(root, {
      catchUp: (timeStamp) => this.loop.catchUp(timeStamp),
      look: (left, up) => this.look(left, up),
      press: (code) => this.press(code),
      tap: (event) => this.tap(event),
      hover: (event) => this.game.star.seeCursor(event),
    });
    this.hud.element.prepend(this.controls.stick.element);
    this.hud.element.append(this.voice.element);
    this.painter = new Painter(this.stage, {
      size: () => this.size,
      describe: () => this.describeView(),
      arrange: (isStill) => this.arrange(isStill),
    });
    root.classList.toggle("iw-software", this.stage.isSoftware);
    const { box } = reading.panels[adventure.panel];
    this.portal = new Portal(pageImage, reading.size, box, cast.between, this.stage.isSoftware);
    this.crossing = new Crossing(adventure, cast.reader, () => this.untilSharp());
    this.script = this.run();
  }

  async begin(): Promise<void> {
    await this.game.star.findPortrait();
    if (!isStepped()) {
      // An unseen frame compiles the shaders, which would otherwise stall the leap.
      for (const leapt of [undefined, 0]) {
        this.crossing.leapt = leapt;
        this.arrange(true);
        await this.stage.drawStill(UNSEEN_FRAME);
      }
      this.loop.start();
    }
    this.setting.root.replaceChildren(
      this.stage.canvas,
      this.portal.canvas,
      this.game.star.overlay,
      this.hud.element,
    );
  }

  tick(seconds: number): void {
    const { props, hands, reader, stagecraft } = this.setting.cast;
    const { star } = this.game;
    const waits = this.phase !== "playing" && this.secondsUndrawn > UNSEEN_SECONDS;
    if (waits && !isStepped()) return;
    this.secondsUndrawn += seconds;
    this.script.next(seconds);
    star.move(seconds);
    this.drawer.update();
    props.update(seconds);
    hands.update(seconds, reader);
    if (this.crossing.dissolved > 0) stagecraft.update(seconds);
    const isLively = this.phase === "playing" ? this.game.isLively : star.hero.actor.isChanging;
    this.painter.tick(seconds, isLively);
  }

  async draw(): Promise<void> {
    const { stage, crossing, painter } = this;
    this.secondsUndrawn = 0;
    const awaited = crossing.leapt === undefined && crossing.opened === 0;
    const rested = this.phase === "playing" && painter.secondsAtRest > REST_SECONDS;
    const resting = stage.isSoftware ? awaited || rested : awaited && !painter.isSharp;
    if (!resting) await painter.drawMoving();
    else if (painter.isSharp) this.overlay()();
    else await painter.drawStill();
  }

  /** The window has changed, as when a phone is turned. */
  measure(): void {
    const { root, cast, panelRect } = this.setting;
    [this.size, this.onPage] = [sizeOf(root), panelRect()];
    cast.reader.halfView = halfViewOf(this.size);
  }

  fail(error: unknown): void {
    this.setting.reject(error);
  }

  async dispose(): Promise<void> {
    this.resizing.disconnect();
    this.controls.dispose();
    this.voice.dispose();
    this.game.cues.sounds.dispose();
    await this.loop.stop();
    await disposeCast(this.setting.cast);
    this.game.star.dispose();
  }

  get passage(): Passage {
    const { hero, world } = this.setting.adventure;
    const { zoomed, painted, dissolved, opened } = this.crossing;
    const { size } = this;
    const share = PANEL_SHARE_OF_WINDOW[size.width < size.height ? "upright" : "wide"];
    const enlarged = centred(this.onPage, size, share);
    const panel = mixRects(this.onPage, enlarged, zoomed);
    const heart = new Vector3(...hero.start.position);
    heart.y += this.setting.cast.figure.size.y / 2;
    const origin = locate(heart, panelView(world.place.camera, panel));
    return { panel, origin, zoomed, painted, dissolved, opened };
  }

  private describeView(): string {
    const { reader, scenery } = this.setting.cast;
    const { leapt = -1, opened } = this.crossing;
    const { eye, yaw, pitch } = reader;
    const numbers = [...eye, yaw, pitch, leapt, opened, scenery.object.children.length];
    return [...numbers.map((number) => number.toFixed(3)), this.game.star.describe()].join();
  }

  private arrange(isStill: boolean): () => void {
    const { cast, adventure } = this.setting;
    const { size, crossing } = this;
    const { panel } = this.passage;
    const room = this.drawer.room(size);
    cast.scenery.choose(this.stage, isStill);
    const paints = [
      compose(cast, this.game.star, adventure, { size, room, panel, crossing }),
      this.overlay(),
    ];
    return () => paints.forEach((paint) => void paint());
  }

  private overlay(): () => void {
    const { passage, size, stage, portal } = this;
    const { leapt } = this.crossing;
    return () => {
      stage.canvas.classList.toggle("iw-leaping", leapt !== undefined);
      if (leapt === 1) portal.imprint(stage.canvas);
      portal.paint(passage, size, leapt === undefined);
      this.hud.pointers.place(stage.camera, size);
    };
  }

  private look(left: number, up: number): void {
    if (this.phase !== "playing") return;
    this.setting.cast.reader.look(left, up);
    if (left !== 0) this.hud.coach.hidden = true;
  }

  private tap(event: PointerEvent): void {
    const { hud, game } = this;
    if (hud.areTricksShown) hud.showTricks(false);
    else if (this.phase === "playing") this.switchboard.tap(game.star.seeCursor(event));
  }

  private press(code: string): boolean {
    if (this.phase !== "playing") return false;
    if (code === "KeyI") return this.drawer.toggle();
    const onButton = document.activeElement instanceof HTMLButtonElement;
    const goesOn = code.endsWith("Enter") && this.game.quest.finished && !onButton;
    if (code !== "KeyB" && !goesOn) return this.switchboard.press(code);
    this.leave();
    return true;
  }

  private leave(): void {
    if (this.phase === "playing") this.phase = "leaving";
  }

  private *run(): Script {
    const { game, hud, controls } = this;
    yield* this.crossing.enter(game.hero.actor);
    this.phase = "playing";
    hud.element.hidden = false;
    game.begin();
    this.voice.warmUp();
    void this.setting.cast.scenery.refine();
    while (this.phase === "playing") {
      const seconds = yield;
      controls.update(seconds);
      hud.setMouse(controls.mouse);
      game.update(seconds, controls.stride);
      this.switchboard.update(seconds);
    }
    const { snapshot } = game;
    game.end();
    hud.element.hidden = true;
    this.drawer.reset();
    controls.dispose();
    yield* this.crossing.exit(game.hero.actor, () => {
      this.stage.canvas.hidden = true;
      this.onPage = this.setting.panelRect();
    });
    this.setting.resolve(snapshot);
  }

  private *untilSharp(): Script {
    while (!isStepped() && !this.painter.isSharp) yield;
  }
}
