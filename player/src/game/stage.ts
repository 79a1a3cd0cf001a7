/** The canvas, and drawing splats on it. */
import { SparkRenderer, type SplatMesh } from "@sparkjsdev/spark";
import { PerspectiveCamera, Scene, WebGLRenderer } from "three";
import type { Size } from "./lens";
import { drawPlainQuads } from "./plain-quads";
import { GPU_BUDGET, Resolution, SOFTWARE_BUDGET } from "./resolution";

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|software|basic render/i;
const POLL_MILLISECONDS = 4;

/** With these Spark draws what Python's rasteriser draws. */
const LIKE_3DGS = {
  accumExtSplats: true,
  covSplats: true,
  preBlurAmount: 0.3,
  blurAmount: 0,
  focalAdjustment: 1,
  maxStdDev: 3.33,
  sortRadial: false,
  maxPixelRadius: 2048,
};

function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}

function rendererName(gl: WebGL2RenderingContext): string {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return gl.getParameter(info ? info.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
}

export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly camera = new PerspectiveCamera();
  readonly renderer: WebGLRenderer;
  readonly spark: SparkRenderer;
  readonly gl: WebGL2RenderingContext;
  /** Whether the CPU does the drawing, at a few frames a second. */
  readonly isSoftware: boolean;
  private readonly scene = new Scene();
  private readonly resolution: Resolution;
  private lastFrameAt = performance.now();

  constructor(private readonly meshes: SplatMesh[]) {
    const gl = this.canvas.getContext("webgl2", {
      antialias: false,
      depth: false,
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
    this.spark = new SparkRenderer({
      ...LIKE_3DGS,
      renderer: this.renderer,
      autoUpdate: false,
      enableLod: false,
      depthTest: false,
    });
    drawPlainQuads(
      this.spark,
      meshes.reduce((sum, mesh) => sum + mesh.numSplats, 0),
    );
    this.scene.add(this.spark, ...meshes);
  }

  /**
   * Draws the next frame of a moving picture. A GPU draws at once, in the order of the latest
   * sort. Software frames are so far apart that each waits for a sort of its own.
   */
  async drawMoving(size: Size, onShown?: () => void): Promise<void> {
    const startedAt = this.isSoftware ? performance.now() : this.lastFrameAt;
    if (this.isSoftware) {
      await this.drawSorted(size, this.resolution.pixels, onShown);
    } else {
      void this.spark.update({ scene: this.scene, camera: this.camera });
      this.render(size, this.resolution.pixels);
      onShown?.();
    }
    this.lastFrameAt = performance.now();
    this.resolution.report((this.lastFrameAt - startedAt) / 1000);
  }

  /** Draws one sharp, fully sorted frame. */
  drawStill(size: Size, onShown?: () => void): Promise<void> {
    return this.drawSorted(size, this.resolution.budget.mostPixels, onShown);
  }

  async dispose(): Promise<void> {
    this.canvas.remove();
    await this.sorted();
    for (const mesh of this.meshes) mesh.dispose();
    this.spark.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private async drawSorted(size: Size, pixels: number, onShown?: () => void): Promise<void> {
    await this.sorted();
    await this.spark.update({ scene: this.scene, camera: this.camera });
    await this.sorted();
    this.render(size, pixels);
    onShown?.();
    await this.finished();
  }

  private render({ width, height }: Size, pixels: number): void {
    const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (width * height)));
    const [across, down] = [width, height].map((side) => Math.max(2, Math.round(side * scale)));
    if (this.canvas.width !== across || this.canvas.height !== down) {
      this.renderer.setSize(across, down, false);
    }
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
