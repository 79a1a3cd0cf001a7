/** The hero on a stage, with all that the inspector can do to it. A world and the playground share it. */
import { type Ray, Raycaster, Vector2 } from "three";
import { AS_DRAWN } from "../body/move";
import { Frame } from "../body/pose";
import type { Size, View } from "../drawing/lens";
import type { Stage } from "../drawing/stage";
import { Figure, type Placing } from "../figure/figure";
import { StickFigure } from "../figure/stick-figure";
import type { Companion } from "../mind/companion";
import { ToyBox } from "../things/toy-box";
import { Portrait } from "./portrait";

/** The cursor is taken to be this share of the way from the eye to the hero. */
const CURSOR_DEPTH = 0.6;
/** Its body reaches about this share of its width from its joints. */
const GIRTH_SHARE = 0.35;

export class Star {
  hero: Companion;
  /** Of its own time, against the clock. */
  speed = 1;
  isPaused = false;
  /** Whether it is shown beside its picture, and not in its surroundings. */
  isComparing = false;
  /** Undefined where the hero has no picture. */
  portrait?: Portrait;
  /** Goes over the canvas. */
  readonly overlay = document.createElement("div");
  readonly toys = new ToyBox();
  private stickFigure: StickFigure;
  private wanted?: URL;
  /** A book gives its own hero a size, which that hero has again when it is switched back to. */
  private readonly first: { href: string; scale: number };

  constructor(
    private readonly stage: Stage,
    public figure: Figure,
    private readonly mindFor: (figure: Figure) => Companion,
  ) {
    this.first = { href: figure.url.href, scale: figure.actor.scale };
    this.hero = mindFor(figure);
    this.stickFigure = new StickFigure(figure.file.skeleton);
    this.overlay.className = "star-overlay";
    stage.add(figure.mesh, figure.standIn, this.toys.object);
  }

  get isRunning(): boolean {
    return !this.isPaused && !this.isComparing;
  }

  get isLively(): boolean {
    return this.isRunning && this.hero.isLively;
  }

  /** Changes whenever the inspector changes the picture. */
  describe(): string {
    const { look, skin, mesh, actor } = this.figure;
    const moment = this.isPaused && [actor.action, actor.playback.current.time];
    return [mesh.id, look, skin.density, this.isComparing, moment].join();
  }

  async findPortrait(): Promise<void> {
    const { figure } = this;
    const portrait = await Portrait.of(figure.file, figure.actor);
    if (figure === this.figure) this.portrait = portrait;
  }

  think(seconds: number): void {
    if (this.isRunning) this.hero.think(seconds * this.speed);
  }

  move(seconds: number): void {
    if (this.isRunning) this.hero.move(seconds * this.speed);
  }

  resume(): void {
    this.isPaused = this.isComparing = false;
  }

  /** Stops at a moment of an action, and goes on from there when it is resumed. */
  scrub(action: string, seconds: number): void {
    [this.isPaused, this.isComparing] = [true, false];
    this.hero.carryOn();
    this.figure.actor.hold(action, seconds);
  }

  /** `event` is over the stage's canvas. */
  seeCursor({ clientX, clientY }: PointerEvent): Ray {
    const { camera, canvas } = this.stage;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const caster = new Raycaster();
    const [x, y] = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
    caster.setFromCamera(new Vector2(x, y), camera);
    const away = camera.position.distanceTo(this.figure.actor.pose.world[0].position);
    this.hero.attention.seeCursor(caster.ray.at(CURSOR_DEPTH * away, camera.position.clone()));
    return caster.ray;
  }

  /** Whether a ray passes through its body. */
  isOn(ray: Ray): boolean {
    const { actor, size } = this.figure;
    const girth = GIRTH_SHARE * Math.min(size.x, size.y);
    return actor.pose.world.some(({ position }) => ray.distanceToPoint(position) < girth);
  }

  /**
   * Another hero takes this one's place. If it cannot be loaded, this one stays. Resolves to false
   * if yet another was asked for meanwhile.
   */
  async swap(url: URL): Promise<boolean> {
    this.wanted = url;
    const figure = await Figure.load(url, url.href === this.first.href ? this.first.scale : 1);
    if (this.wanted !== url) return false;
    const old = this.figure;
    const { x, z, yaw } = old.actor;
    Object.assign(figure.actor, { x, z, yaw });
    [figure.look, figure.skin.density] = [old.look, old.skin.density];
    this.hero.putToyAway();
    [this.figure, this.hero, this.portrait] = [figure, this.mindFor(figure), undefined];
    figure.actor.hold("idle", 0);
    this.stickFigure = new StickFigure(figure.file.skeleton);
    this.stage.add(figure.mesh, figure.standIn);
    void this.stage.remove(old.mesh, old.standIn).then(() => old.dispose());
    await this.findPortrait();
    this.isComparing &&= this.portrait !== undefined;
    return true;
  }

  /**
   * Sets it on the stage as seen in `view`, or else beside its picture, in the part of the window
   * that `room` covers. Returns what must be painted together with that frame.
   */
  show(view: View, size: Size, room: Size, placing?: Placing): () => void {
    const { figure, stage, stickFigure } = this;
    const portrait = this.isComparing ? this.portrait : undefined;
    if (portrait) {
      figure.show(
        portrait.arrange(stage.camera, size, room, figure.actor.scale),
        new Frame(),
        portrait.pose,
      );
    } else figure.show(view, placing);
    this.toys.show(portrait ? undefined : this.hero.toy);
    return () => {
      const parts: Element[] = portrait ? [portrait.element] : [];
      if (figure.look === "skeleton") {
        stickFigure.draw(stage.camera, size, figure.standIn.matrixWorld);
        parts.push(stickFigure.element);
      }
      const { children } = this.overlay;
      const isSame =
        children.length === parts.length && parts.every((part, i) => part === children[i]);
      if (!isSame) this.overlay.replaceChildren(...parts);
    };
  }

  /** Its actions, but for the pose of its picture. */
  get actions(): string[] {
    return [...this.figure.actor.playback.moves.keys()].filter((name) => name !== AS_DRAWN);
  }

  dispose(): void {
    this.wanted = undefined;
    this.figure.dispose();
  }
}
