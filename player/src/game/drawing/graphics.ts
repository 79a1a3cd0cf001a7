/** All that lives and dies with one WebGL context. */
import type { SparkRenderer } from "@sparkjsdev/spark";
import { WebGLRenderer } from "three";
import type { Shadow } from "./shadow";
import { splatRenderer } from "./splat-renderer";

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|software|basic render/i;
const POLL_MILLISECONDS = 4;

export interface GraphicsOptions {
  /** Whether meshes will be added, which hide one another and splats by depth. */
  hasMeshes?: boolean;
  /** Whether their edges are smoothed, which makes every splat dearer to draw. */
  isSmooth?: boolean;
}

function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}

/** Null where the browser has none to give. */
export function contextOn(canvas: HTMLCanvasElement, { hasMeshes, isSmooth }: GraphicsOptions) {
  const gl = canvas.getContext("webgl2", {
    antialias: Boolean(isSmooth),
    depth: Boolean(hasMeshes),
    powerPreference: "high-performance",
  });
  return gl?.isContextLost() ? null : gl;
}

/** Whether the CPU does the drawing, at a few frames a second. */
export function isSoftware(gl: WebGL2RenderingContext): boolean {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return SOFTWARE_RENDERERS.test(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
}

export class Graphics {
  readonly renderer: WebGLRenderer;
  readonly spark: SparkRenderer;
  private isDisposed = false;

  constructor(
    readonly gl: WebGL2RenderingContext,
    shadow: Shadow,
  ) {
    this.renderer = new WebGLRenderer({ canvas: gl.canvas, context: gl });
    this.renderer.setClearAlpha(0);
    this.spark = splatRenderer(this.renderer, shadow, isSoftware(gl));
    // A sort that Spark begins by itself fails with the context, before the browser tells of it.
    Object.assign(this.spark, { dropErrorIfDisposed: this.forgiveLoss });
  }

  get isGone(): boolean {
    return this.isDisposed || this.gl.isContextLost();
  }

  /** Throws an error again, unless it comes of losing the context. */
  readonly forgiveLoss = (error: unknown): void => {
    if (!this.isGone) throw error;
  };

  async sorted(): Promise<void> {
    while (this.spark.sorting && !this.isGone) await pause();
  }

  /** Waits for the drawing without blocking input, so that frames never queue up. */
  async finished(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    gl.flush();
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await pause();
    gl.deleteSync(fence);
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.spark.removeFromParent();
    this.spark.dispose();
    this.renderer.dispose();
  }
}
