/** An Inkwalk hero in any Three.js scene. `examples/hero-in-three` is a whole page. */
import type { SparkRendererOptions } from "@sparkjsdev/spark";
import {
  type Camera,
  FileLoader,
  Group,
  MeshBasicMaterial,
  Object3D,
  OrthographicCamera,
  type SkinnedMesh,
  Sphere,
  Vector2,
  Vector3,
  type WebGLRenderer,
} from "three";
import { Actor } from "../game/body/actor";
import { AS_DRAWN } from "../game/body/move";
import type { Script } from "../game/easing";
import { type HeroFile, parseHeroFile, skinnedMesh } from "../game/figure/hero-file";
import { SkinnedSplats } from "../game/figure/skinning";
import { begin, finish } from "../game/mind/acting";

/** Feet are placed by small steps. A longer frame, as after a hidden tab, counts as `most`. */
const STEP_SECONDS = { each: 1 / 30, most: 0.25 };
/** An orthographic view is that of a long lens this many metres off. */
const FAR_METRES = 1000;
/** No pose takes any part of it further from its origin than this many times its size. */
const REACH_SIZES = 2;

/**
 * For the scene's one renderer of splats: `new SparkRenderer({ renderer, ...SPARK_OPTIONS })`.
 * A hero needs the first two. The rest draw it just as Inkwalk does.
 */
export const SPARK_OPTIONS: Partial<SparkRendererOptions> = {
  covSplats: true,
  accumExtSplats: true,
  preBlurAmount: 0.3,
  blurAmount: 0,
  sortRadial: false,
};

/** It is in metres, stands on its own y = 0 and faces +Z. Place, scale and parent it as you like. */
export class Hero extends Group {
  /** The names that `play` takes. */
  readonly actions: readonly string[];
  /** Width, height and length when standing, before any scaling. */
  readonly size: Vector3;
  /** Whether walking and turning change `position` and `rotation`. If not, it treads on the spot. */
  rootMotion = false;

  readonly #file: HeroFile;
  readonly #actor: Actor;
  readonly #skin: SkinnedSplats;
  readonly #body: SkinnedMesh;
  readonly #unseen = new MeshBasicMaterial({ colorWrite: false, depthWrite: false });
  #playing?: { script: Script; resolve(isDone: boolean): void };
  #gaze?: { target: Object3D | Vector3; point: Vector3 };

  /** Takes a hero's GLB, by its address or as bytes. Each call makes a hero of its own. */
  static async load(source: string | URL | ArrayBuffer): Promise<Hero> {
    const loader = new FileLoader().setResponseType("arraybuffer");
    const bytes = source instanceof ArrayBuffer ? source : await loader.loadAsync(`${source}`);
    return new Hero(await parseHeroFile(bytes as ArrayBuffer));
  }

  private constructor(file: HeroFile) {
    super();
    this.#file = file;
    this.#actor = new Actor(file);
    this.#skin = new SkinnedSplats(file);
    this.name = file.parser.json.extras.inkwalk.name ?? "";
    this.actions = file.clips.map(({ name }) => name).filter((name) => name !== AS_DRAWN);
    this.size = file.bounds.getSize(new Vector3());
    // Splats neither cast shadows nor stop rays, so an unseen mesh does both.
    this.#body = skinnedMesh(file, this.#unseen);
    this.#body.castShadow = true;
    this.#body.boundingSphere = new Sphere(new Vector3(), REACH_SIZES * this.size.length());
    const { mesh } = this.#skin;
    mesh.raycastable = false;
    const prepare = mesh.frameUpdate;
    mesh.frameUpdate = (context) => {
      if (context.camera) this.#skin.show(...viewOf(context.camera, context.renderer));
      prepare?.(context);
    };
    this.add(mesh, this.#body);
    this.#pose();
  }

  /** What it is doing now. */
  get action(): string {
    return this.#actor.action;
  }

  /** Metres a second along its own +Z, before any scaling. Moved so, its feet do not slide. */
  get speed(): number {
    return this.#actor.speed;
  }

  /**
   * Blends into an action, getting up or down first if it must. A loop or a posture lasts until
   * the next action, and anything else ends at ease. Resolves once a loop has begun or another
   * action is over: to true, or to false if it was cut short.
   */
  play(action: string, rate = 1): Promise<boolean> {
    if (!this.actions.includes(action))
      throw new Error(`This hero cannot "${action}". It can: ${this.actions.join(", ")}.`);
    this.#playing?.resolve(false);
    return new Promise((resolve) => {
      this.#playing = { script: perform(this.#actor, action, rate), resolve };
      this.#playing.script.next();
    });
  }

  /** Follows an object, or a point in the world, with its head. Without one, it lets go. */
  gazeAt(target?: Object3D | Vector3): void {
    if (target === this.#gaze?.target) return;
    this.#gaze = target && { target, point: new Vector3() };
    this.#actor.gaze.lookAt(this.#gaze?.point);
  }

  /** Call it once a frame, before rendering, with the seconds since the last. */
  update(seconds: number): void {
    const passed = Math.min(seconds, STEP_SECONDS.most);
    const steps = Math.ceil(passed / STEP_SECONDS.each);
    for (let step = 0; step < steps; step++) this.#step(passed / steps);
    this.#pose();
  }

  /** Takes it out of the scene and frees its memory. It cannot be used again. */
  override dispose(): void {
    this.#playing?.resolve(false);
    this.removeFromParent();
    const { mesh, skeleton } = this.#file;
    for (const part of [this.#skin.mesh, this.#skin, this.#unseen, mesh, skeleton]) part.dispose();
    this.clear();
    super.dispose();
  }

  /** The actor roams a flat ground of its own, and this object shows it wherever it is. */
  #step(seconds: number): void {
    const actor = this.#actor;
    if (this.#gaze) {
      const { target, point } = this.#gaze;
      const { position, rotation } = actor.pose.root;
      if (target instanceof Object3D) target.getWorldPosition(point);
      else point.copy(target);
      this.worldToLocal(point).applyQuaternion(rotation).add(position);
    }
    const { yaw } = actor;
    actor.update(seconds);
    if (this.rootMotion)
      this.translateZ(actor.speed * seconds * this.scale.z).rotateY(actor.yaw - yaw);
    if (this.#playing?.script.next(seconds).done) {
      this.#playing.resolve(true);
      this.#playing = undefined;
    }
  }

  #pose(): void {
    const { bones } = this.#file.skeleton;
    this.#actor.pose.copyTo(bones);
    bones[0].updateMatrixWorld(true);
  }
}

function* perform(actor: Actor, action: string, rate: number): Script {
  yield* begin(actor, action, rate);
  yield* finish(actor);
  const { loop, ends } = actor.playback.current.move;
  if (!loop && ends === "stand") actor.play("idle");
}

/** The eye and the focal length in pixels, by which the ink outline is drawn. */
function viewOf(camera: Camera, renderer: WebGLRenderer): [Vector3, number] {
  const back = camera instanceof OrthographicCamera ? FAR_METRES : 0;
  const height = renderer.getDrawingBufferSize(new Vector2()).y;
  const focal = 0.5 * height * camera.projectionMatrix.elements[5] * (back || 1);
  return [camera.localToWorld(new Vector3(0, 0, back)), focal];
}
