/** The canvas, and drawing splats on it. It outlasts the loss of its WebGL context. */
import { SplatGenerator, type SplatMesh } from "@sparkjsdev/spark";
import { type Object3D, PerspectiveCamera, Scene } from "three";
import { Culling } from "./culling";
import { FrameRate } from "./frame-rate";
import { contextOn, Graphics, type GraphicsOptions, isSoftware } from "./graphics";
import type { Size } from "./lens";
import { GPU_BUDGET, Pace, SOFTWARE_BUDGET } from "./pace";
import { Shadow } from "./shadow";

/** How many standard deviations of a splat are drawn: as in Python, as in Spark, or just enough. */
const CUTOFF = { fine: 3.33, moving: 2.83, rough: 2.2 };
/** A phone's screen is finer than this, but a moving picture shows no more for it. */
const MOVING_PIXEL_RATIO = 2;
/** Each sort costs the main thread two copies of a number for every splat, so not every frame has one. */
const SORT_MILLISECONDS = 50;
/** A lost context is given this long to come back, and then new ones are asked for as often. */
const RECOVERY = { milliseconds: 1000, tries: 10 };

const NO_WEBGL = "This browser has no WebGL2. Turn it on, or try another browser.";
const LOST = "The graphics card is not answering. Close other 3D tabs and reload this page.";

type Finish = keyof typeof CUTOFF;

/** The size of a canvas that covers `size` with at most this many pixels. */
function canvasSize({ width, height }: Size, pixels: number): Size {
  const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (width * height)));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

export class Stage {
  /** Both are replaced if the context is lost, so neither is to be kept. */
  canvas = document.createElement("canvas");
  graphics: Graphics;
  /** How often the context has been lost, and the picture with it. */
  losses = 0;
  readonly camera = new PerspectiveCamera();
  readonly shadow = new Shadow();
  readonly frameRate = new FrameRate();
  readonly isSoftware: boolean;
  private readonly scene = new Scene();
  private readonly pace: Pace;
  private readonly culling = new Culling();
  private readonly closing = new AbortController();
  private recovery?: Promise<void>;
  private lastFrameAt = performance.now();

  constructor(
    meshes: SplatGenerator[],
    private readonly options: GraphicsOptions = {},
  ) {
    const gl = contextOn(this.canvas, options);
    if (!gl) throw new Error(NO_WEBGL);
    this.isSoftware = isSoftware(gl);
    this.pace = new Pace(this.isSoftware ? SOFTWARE_BUDGET : GPU_BUDGET);
    this.graphics = this.equip(gl);
    for (const mesh of meshes) this.scene.add(mesh);
  }

  /** Which of so many levels of detail keeps the frame rate up. The finest is 0. */
  levelAmong(count: number): number {
    this.pace.levels = count;
    return this.pace.level;
  }

  /** For a mesh that is mostly out of view or far away. */
  cull(mesh: SplatMesh): void {
    this.culling.apply(mesh);
  }

  add(...objects: Object3D[]): void {
    this.scene.add(...objects);
  }

  /** Resolves once no sort is using them, and their splats are freed. */
  async remove(...objects: Object3D[]): Promise<void> {
    for (const object of objects) object.removeFromParent();
    await this.graphics.sorted();
    for (const object of objects) {
      object.traverse((part) => part instanceof SplatGenerator && part.dispose());
    }
  }

  /**
   * Draws the next frame of a moving picture. A GPU draws at once, in the order of the latest
   * sort. Software frames are rough, and so far apart that each waits for a sort of its own.
   */
  async drawMoving(size: Size, onShown?: () => void): Promise<void> {
    const { pace, scene, camera } = this;
    const startedAt = this.isSoftware ? performance.now() : this.lastFrameAt;
    const ratio = Math.min(devicePixelRatio, MOVING_PIXEL_RATIO);
    pace.fullPixels = Math.min(pace.budget.mostPixels, size.width * size.height * ratio ** 2);
    const pixels = canvasSize(size, pace.pixels);
    if (this.isSoftware) await this.drawSorted(pixels, "rough", onShown);
    else {
      await this.attempt(({ spark, forgiveLoss }) => {
        this.culling.prepare(camera, pixels.height, { isRough: pace.isRough, isSorted: false });
        spark.minSortIntervalMs = SORT_MILLISECONDS;
        spark.update({ scene, camera }).catch(forgiveLoss);
        this.render(pixels, pace.isRough ? "rough" : "moving");
        onShown?.();
      });
    }
    this.lastFrameAt = performance.now();
    this.frameRate.count();
    pace.report((this.lastFrameAt - startedAt) / 1000);
  }

  /** Draws one sharp, fully sorted frame. */
  drawStill(size: Size, onShown?: () => void): Promise<void> {
    return this.drawSorted(canvasSize(size, this.pace.budget.mostPixels), "fine", onShown);
  }

  /** For once the context has gone. It resolves with another, or rejects if none is to be had. */
  recovered(): Promise<void> {
    this.recovery ??= this.recover();
    return this.recovery;
  }

  async dispose(): Promise<void> {
    const { graphics } = this;
    this.closing.abort();
    this.canvas.remove();
    await this.remove(...this.scene.children.filter((child) => child !== graphics.spark));
    graphics.dispose();
    graphics.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  private equip(gl: WebGL2RenderingContext): Graphics {
    const graphics = new Graphics(gl, this.shadow);
    this.scene.add(graphics.spark);
    const onLost = (event: Event) => {
      // This asks the browser to restore it.
      event.preventDefault();
      this.losses += 1;
      graphics.dispose();
    };
    const { signal } = this.closing;
    this.canvas.addEventListener("webglcontextlost", onLost, { signal, once: true });
    return graphics;
  }

  /** Splats and textures are all still in memory, so a new renderer only has to be handed them. */
  private async recover(): Promise<void> {
    for (let tries = 0; tries < RECOVERY.tries; tries++) {
      await new Promise((wake) => {
        this.canvas.addEventListener("webglcontextrestored", wake, { once: true });
        setTimeout(wake, RECOVERY.milliseconds);
      });
      // A hidden tab, which is where a phone takes contexts away, waits here until it is shown.
      await new Promise(requestAnimationFrame);
      if (this.closing.signal.aborted) return;
      const spare = this.canvas.cloneNode() as HTMLCanvasElement;
      const gl = contextOn(this.canvas, this.options) ?? contextOn(spare, this.options);
      if (!gl) continue;
      if (gl.canvas === spare) {
        this.canvas.replaceWith(spare);
        this.canvas = spare;
      }
      [this.graphics, this.recovery] = [this.equip(gl), undefined];
      return;
    }
    throw new Error(LOST);
  }

  /** A frame during which the context is lost is dropped, and `losses` tells of it. */
  private async attempt(draw: (graphics: Graphics) => void | Promise<void>): Promise<void> {
    const { graphics } = this;
    try {
      if (!graphics.isGone) await draw(graphics);
    } catch (error) {
      graphics.forgiveLoss(error);
    }
  }

  private drawSorted(pixels: Size, finish: Finish, onShown?: () => void): Promise<void> {
    const { scene, camera } = this;
    return this.attempt(async (graphics) => {
      await graphics.sorted();
      const look = { isRough: finish === "rough", isSorted: this.isSoftware };
      this.culling.prepare(camera, pixels.height, look);
      graphics.spark.minSortIntervalMs = 0;
      await graphics.spark.update({ scene, camera });
      await graphics.sorted();
      if (graphics.isGone) return;
      this.render(pixels, finish);
      onShown?.();
      await graphics.finished();
    });
  }

  private render({ width, height }: Size, finish: Finish): void {
    const { renderer, spark } = this.graphics;
    if (this.canvas.width !== width || this.canvas.height !== height) {
      renderer.setSize(width, height, false);
    }
    spark.maxStdDev = CUTOFF[finish];
    renderer.render(this.scene, this.camera);
  }
}
