/** An adventure's world under a free camera, for an author to pick places and frame shots in. */
import "./survey.css";
import { Plane, Raycaster, Vector2, Vector3 } from "three";
import type { Adventure, Framing } from "../schema";
import { type Cast, disposeCast, loadCast } from "./cast";
import { aim, firstPersonLens, sight, sizeOf, spanOf, type View } from "./drawing/lens";
import { Painter } from "./drawing/painter";
import { clamp } from "./easing";
import { box, moveTo } from "./hud/shapes";
import { onTap } from "./input/taps";
import { Loop, type Play } from "./loop";
import { showSet } from "./picture";
import { bearing, UP } from "./place/ground";
import { Troupe } from "./story/troupe";

type Position = Framing["eye"];

const SPEED = { metres: 3.5, radians: 1.4, perPixel: 0.004 };
const STEEPEST_PITCH = 1.5;
const LOWEST_EYE_METRES = 0.15;
const REST_SECONDS = 0.1;
const FURTHEST_PICK_METRES = 60;
const STEM_PIXELS = { least: 12, most: 90 };
const KEYS = /^(Key[WASDRF]|Arrow\w+)$/;

export interface Marker {
  id: string;
  label: string;
  position: Position;
  height?: number;
  selected?: boolean;
}

export interface SurveyOptions {
  /** It is filled, so it needs a size. */
  container: HTMLElement;
  adventure: Adventure;
  bookUrl: string;
  /** Gets the point of the ground that was clicked, or that was in the middle at Enter. */
  onPick(position: Position): void;
  /** Gets the id of a marker that was pressed. */
  onChoose(id: string): void;
  onError(error: unknown): void;
}

export class Survey implements Play {
  private readonly pins = box("pins");
  private readonly root = box("survey");
  private readonly loop = new Loop(this);
  private readonly held = new Set<string>();
  private readonly troupe: Troupe;
  private readonly eye: Vector3;
  private yaw = Math.PI;
  private pitch = -0.15;
  /** Metres to the target of the last framing given. */
  private focus?: number;
  private markers: [Marker, HTMLElement][] = [];
  private readonly closing = new AbortController();
  private readonly painter: Painter;
  private state: string;

  static async open(options: SurveyOptions): Promise<Survey> {
    const url = new URL(options.bookUrl, location.href);
    return new Survey(options, await loadCast(options.adventure, url));
  }

  private constructor(
    private readonly options: SurveyOptions,
    private readonly cast: Cast,
  ) {
    const { adventure, container } = options;
    const { root } = this;
    this.eye = new Vector3(0, cast.reader.eyeHeight, 0);
    this.troupe = new Troupe(adventure, cast);
    cast.figure.standAt(adventure.hero.start, adventure.hero.as_drawn);
    cast.stagecraft.lighting.shineOn(cast.figure.mesh);
    cast.stage.add(cast.figure.mesh);
    this.state = adventure.graph.start;
    this.showState(this.state);
    this.painter = new Painter(cast.stage, {
      size: () => sizeOf(root),
      describe: () => {
        const { eye, yaw, pitch, state } = this;
        return JSON.stringify([eye, yaw, pitch, state, cast.scenery.object.children.length]);
      },
      arrange: (isStill) => this.arrange(isStill),
    });
    root.tabIndex = 0;
    root.role = "application";
    root.ariaLabel =
      "The world. W, A, S and D move, R and F rise and fall, arrows look, Enter picks.";
    root.append(cast.stage.canvas, this.pins);
    this.listen();
    container.append(root);
    this.loop.start();
  }

  setMarkers(markers: Marker[]): void {
    this.markers = markers.map((marker) => {
      const pin = document.createElement("button");
      Object.assign(pin, { type: "button", className: "iw-pin", textContent: marker.label });
      pin.ariaPressed = `${Boolean(marker.selected)}`;
      pin.addEventListener("click", () => this.options.onChoose(marker.id));
      return [marker, pin];
    });
    this.pins.replaceChildren(...this.markers.map(([, pin]) => pin));
    this.placePins();
  }

  /** The props, mood and extras of one of the graph's states. */
  showState(name: string): void {
    const { states, start } = this.options.adventure.graph;
    const state = states[name] ?? states[start];
    const moved = state.extras.filter(({ mode }) => mode !== "stay");
    this.state = name;
    this.cast.props.direct(
      { ...state, props: state.props.filter(({ position }) => position) },
      true,
    );
    this.cast.stagecraft.moods.change(state.mood, true);
    this.troupe.place(
      Object.fromEntries(moved.map(({ character, position }) => [character, { position, yaw: 0 }])),
    );
  }

  /** The view as it is, with its target as far off as the hero, unless `frame` gave it another. */
  framing(): Framing {
    const { eye, cast, root } = this;
    const size = sizeOf(root);
    const metres = this.focus ?? eye.distanceTo(cast.figure.actor.pose.world[0].position);
    const level = Math.cos(this.pitch);
    const way = new Vector3(
      level * Math.sin(this.yaw),
      Math.sin(this.pitch),
      level * Math.cos(this.yaw),
    );
    return {
      eye: eye.toArray(),
      target: way.multiplyScalar(metres).add(eye).toArray(),
      width: (metres * Math.min(size.width, size.height)) / firstPersonLens(size).focal,
    };
  }

  frame({ eye, target }: Framing): void {
    const [from, to] = [new Vector3(...eye), new Vector3(...target)];
    this.eye.copy(from);
    this.focus = from.distanceTo(to);
    this.yaw = bearing(from, to);
    this.pitch = Math.atan2(to.y - from.y, Math.hypot(to.x - from.x, to.z - from.z));
  }

  tick(seconds: number): void {
    const axis = (more: string, less: string) =>
      seconds * (Number(this.held.has(more)) - Number(this.held.has(less)));
    this.look(
      SPEED.radians * axis("ArrowLeft", "ArrowRight"),
      SPEED.radians * axis("ArrowUp", "ArrowDown"),
    );
    const step = new Vector3(axis("KeyA", "KeyD"), axis("KeyR", "KeyF"), axis("KeyW", "KeyS"));
    this.eye.addScaledVector(step.applyAxisAngle(UP, this.yaw), SPEED.metres);
    this.eye.y = Math.max(this.eye.y, LOWEST_EYE_METRES);
    this.painter.tick(seconds);
  }

  draw(): Promise<void> {
    return this.painter.draw(REST_SECONDS);
  }

  private arrange(isStill: boolean): () => void {
    const { cast, eye, yaw, pitch } = this;
    const size = sizeOf(this.root);
    const view: View = { lens: firstPersonLens(size), eye, yaw, pitch };
    aim(cast.stage.camera, view, size);
    cast.figure.show(view);
    cast.stagecraft.show({ eye, span: spanOf(size, view.lens), presence: 1, sway: 0 });
    cast.scenery.choose(cast.stage, isStill);
    showSet(cast, cast.figure, this.options.adventure, view, {
      isShown: true,
      presence: 1,
      opened: 1,
    });
    return () => this.placePins();
  }

  fail(error: unknown): void {
    void this.loop.stop();
    this.options.onError(error);
  }

  async dispose(): Promise<void> {
    this.closing.abort();
    this.root.remove();
    await this.loop.stop();
    await disposeCast(this.cast);
    this.cast.figure.dispose();
  }

  private listen(): void {
    const { root, held } = this;
    root.addEventListener("keydown", (event) => {
      if (event.target !== root || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "Enter") this.pick(new Vector2());
      else if (KEYS.test(event.code)) held.add(event.code);
      else return;
      event.preventDefault();
    });
    root.addEventListener("keyup", ({ code }) => held.delete(code));
    root.addEventListener("blur", () => held.clear());
    const isOnWorld = (event: Event) => event.target === this.cast.stage.canvas;
    root.addEventListener("pointerdown", (event) => {
      if (isOnWorld(event)) this.cast.stage.canvas.setPointerCapture(event.pointerId);
    });
    root.addEventListener("pointermove", (event) => {
      if (event.buttons === 0 || !isOnWorld(event)) return;
      this.look(SPEED.perPixel * event.movementX, SPEED.perPixel * event.movementY);
    });
    onTap(root, this.closing.signal, (event) => {
      const [{ width, height }, { offsetX, offsetY }] = [sizeOf(root), event];
      if (!isOnWorld(event)) return;
      this.pick(new Vector2((2 * offsetX) / width - 1, 1 - (2 * offsetY) / height));
    });
  }

  private look(left: number, up: number): void {
    this.yaw += left;
    this.pitch = clamp(this.pitch + up, -STEEPEST_PITCH, STEEPEST_PITCH);
  }

  private pick(inView: Vector2): void {
    const caster = new Raycaster();
    caster.setFromCamera(inView, this.cast.stage.camera);
    const point = caster.ray.intersectPlane(new Plane(UP), new Vector3());
    if (point && point.distanceTo(this.eye) < FURTHEST_PICK_METRES)
      this.options.onPick([point.x, 0, point.z]);
  }

  private placePins(): void {
    const size = sizeOf(this.root);
    const seen = (point: Vector3) => sight(point, this.cast.stage.camera, size, { x: 0, y: 0 });
    for (const [{ position, height = 0 }, pin] of this.markers) {
      const foot = seen(new Vector3(...position));
      const top = seen(new Vector3(...position).addScaledVector(UP, height));
      pin.hidden = !foot.inView;
      pin.style.setProperty(
        "--stem",
        `${clamp(foot.y - top.y, STEM_PIXELS.least, STEM_PIXELS.most)}px`,
      );
      moveTo(pin, foot);
    }
  }
}
