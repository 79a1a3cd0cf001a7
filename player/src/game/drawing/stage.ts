/** The canvas, and drawing splats on it. */
import { type SparkRenderer, SplatGenerator, type SplatMesh } from "@sparkjsdev/spark";
import { type Object3D, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { Culling } from "./culling";
import { FrameRate } from "./frame-rate";
import type { Size } from "./lens";
import { GPU_BUDGET, Resolution, SOFTWARE_BUDGET } from "./resolution";
import { Shadow } from "./shadow";
import { splatRenderer } from "./splat-renderer";

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|software|basic render/i;
const POLL_MILLISECONDS = 4;

/** How many standard deviations of a splat are drawn: as in Python, as in Spark, or just enough. */
const CUTOFF = { fine: 3.33, moving: 2.83, rough: 2.2 };

type Finish = keyof typeof CUTOFF;

/** The size of a canvas that covers `size` with at most this many pixels. */
function canvasSize({ width, height }: Size, pixels: number): Size {
  const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (width * height)));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}

function rendererName(gl: WebGL2RenderingContext): string {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return gl.getParameter(info ? info.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
}

export interface StageOptions {
  /** Whether meshes will be added, which hide one another and splats by depth. */
  hasMeshes?: boolean;
  /** Whether their edges are smoothed, which makes every splat dearer to draw. */
  isSmooth?: boolean;
}

export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly camera = new PerspectiveCamera();
  readonly shadow = new Shadow();
  readonly frameRate = new FrameRate();
  readonly renderer: WebGLRenderer;
  readonly spark: SparkRenderer;
  readonly gl: WebGL2RenderingContext;
  /** Whether the CPU does the drawing, at a few frames a second. */
  readonly isSoftware: boolean;
  private readonly scene = new Scene();
  private readonly resolution: Resolution;
  private readonly culling?: Culling;
  private lastFrameAt = performance.now();

  constructor(
    meshes: SplatGenerator[],
    { hasMeshes = false, isSmooth = false }: StageOptions = {},
  ) {
    const gl = this.canvas.getContext("webgl2", {
      antialias: isSmooth,
      depth: hasMeshes,
      powerPreference: "high-performance",
    });
    if (!gl) throw new Error("This browser has no WebGL2. Turn it on, or try another browser.");
    this.gl = gl;
    this.isSoftware = SOFTWARE_RENDERERS.test(rendererName(gl));
    this.resolution = this.isSoftware
      ? new Resolution(SOFTWARE_BUDGET, SOFTWARE_BUDGET.fewestPixels)
      : new Resolution(GPU_BUDGET, GPU_BUDGET.mostPixels);
    this.renderer = new WebGLRenderer({ canvas: this.canvas, context: gl });
    this.renderer.setClearAlpha(0);
    this.spark = splatRenderer(this.renderer, this.shadow, this.isSoftware);
    if (this.isSoftware) this.culling = new Culling();
    this.scene.add(this.spark, ...meshes);
  }

  /** Whether frames are slow even at the fewest pixels. */
  get isStruggling(): boolean {
    return this.resolution.isExhausted;
  }

  /** For a mesh that is mostly out of view or far away. */
  cull(mesh: SplatMesh): void {
    this.culling?.apply(mesh);
  }

  add(...objects: Object3D[]): void {
    this.scene.add(...objects);
  }

  /** Resolves once no sort is using them, and their splats are freed. */
  async remove(...objects: Object3D[]): Promise<void> {
    this.scene.remove(...objects);
    await this.sorted();
    for (const object of objects) {
      object.traverse((part) => part instanceof SplatGenerator && part.dispose());
    }
  }

  /**
   * Draws the next frame of a moving picture. A GPU draws at once, in the order of the latest
   * sort. Software frames are rough, and so far apart that each waits for a sort of its own.
   */
  async drawMoving(size: Size, onShown?: () => void): Promise<void> {
    const startedAt = this.isSoftware ? performance.now() : this.lastFrameAt;
    const pixels = canvasSize(size, this.resolution.pixels);
    if (this.isSoftware) {
      await this.drawSorted(pixels, "rough", onShown);
    } else {
      void this.spark.update({ scene: this.scene, camera: this.camera });
      this.render(pixels, "moving");
      onShown?.();
    }
    this.lastFrameAt = performance.now();
    this.frameRate.count();
    this.resolution.report((this.lastFrameAt - startedAt) / 1000);
  }

  /** Draws one sharp, fully sorted frame. */
  drawStill(size: Size, onShown?: () => void): Promise<void> {
    return this.drawSorted(canvasSize(size, this.resolution.budget.mostPixels), "fine", onShown);
  }

  async dispose(): Promise<void> {
    this.canvas.remove();
    await this.remove(...this.scene.children.filter((child) => child !== this.spark));
    this.spark.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private async drawSorted(pixels: Size, finish: Finish, onShown?: () => void): Promise<void> {
    await this.sorted();
    this.culling?.prepare(this.camera, pixels.height, finish === "rough");
    await this.spark.update({ scene: this.scene, camera: this.camera });
    await this.sorted();
    this.render(pixels, finish);
    onShown?.();
    await this.finished();
  }

  private render({ width, height }: Size, finish: Finish): void {
    if (this.canvas.width !== width || this.canvas.height !== height) {
      this.renderer.setSize(width, height, false);
    }
    this.spark.maxStdDev = CUTOFF[finish];
    this.renderer.render(this.scene, this.camera);
  }

  private async sorted(): Promise<void> {
    while (this.spark.sorting && !this.gl.isContextLost()) await pause();
  }

  /** Waits for the drawing without blocking input, so that frames never queue up. */
  private async finished(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    gl.flush();
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await pause();
    gl.deleteSync(fence);
  }
}
