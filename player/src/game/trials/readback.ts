/** Reads splats back from Spark's textures, so that tests can hold the shaders to Python. */
import { defines, type SplatGenerator } from "@sparkjsdev/spark";
import { DataUtils } from "three";
import type { Stage } from "../drawing/stage";

/**
 * A row for each splat in the last frame: its centre, its opacity, its colour, and the
 * xx, yy, zz, xy, xz and yz of its covariance.
 */
export function readSplats(stage: Stage, mesh?: SplatGenerator): number[][] {
  const { renderer, gl, spark } = stage.graphics;
  const placed = spark.display.mapping.find(({ node }) => node === mesh);
  if (!placed) throw new Error("Draw a frame first.");
  const width = defines.SPLAT_TEX_WIDTH;
  const rows = Math.ceil(placed.count / width);
  renderer.setRenderTarget(spark.display.target, 0);
  const [first, second] = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1].map((attachment) => {
    const words = new Uint32Array(4 * width * rows);
    gl.readBuffer(attachment);
    gl.readPixels(0, placed.base / width, width, rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
    return words.buffer;
  });
  renderer.setRenderTarget(null);

  return Array.from({ length: placed.count }, (_, i) => {
    const [opacity, blue] = halves(first, 16 * i + 12, 2);
    const [red, green, ...logs] = halves(second, 16 * i, 8);
    const [x, y, z] = logs.slice(0, 3).map((logVariance) => Math.exp(logVariance / 2));
    const [xy, xz, yz] = logs.slice(3).map((log) => -Math.sign(log) * Math.exp(-Math.abs(log)));
    const covariance = [x * x, y * y, z * z, xy * x * y, xz * x * z, yz * y * z];
    return [...new Float32Array(first, 16 * i, 3), opacity, red, green, blue, ...covariance];
  });
}

function halves(buffer: ArrayBuffer, offset: number, count: number): number[] {
  return Array.from(new Uint16Array(buffer, offset, count), DataUtils.fromHalfFloat);
}
