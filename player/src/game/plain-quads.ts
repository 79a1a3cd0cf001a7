/**
 * Spark draws a splat as an instance of one quad, which software GL does several times slower
 * than plain indexed triangles. This gives the same pixels without instancing. It rewrites
 * Spark's vertex shader, which is why Spark's version is pinned.
 */
import type { SparkRenderer } from "@sparkjsdev/spark";
import { BufferAttribute, BufferGeometry } from "three";

const QUAD = [0, 1, 2, 0, 2, 3];

const MAIN = /* glsl */ `void main() {
  int quad = gl_VertexID >> 2;
  vec2 corner = vec2((gl_VertexID + 1) & 2, gl_VertexID & 2) - 1.0;`;

function quads(count: number): BufferGeometry {
  const indices = new Uint32Array(count * QUAD.length);
  for (let i = 0; i < indices.length; i++) {
    indices[i] = 4 * Math.floor(i / QUAD.length) + QUAD[i % QUAD.length];
  }
  return new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
}

export function drawPlainQuads(spark: SparkRenderer, mostSplats: number): void {
  spark.material.vertexShader = spark.material.vertexShader
    .replaceAll("gl_InstanceID", "quad")
    .replaceAll(/\bposition\./g, "corner.")
    .replace("void main() {", MAIN);
  spark.geometry.dispose();
  spark.geometry = quads(mostSplats);
  const prepare = spark.onBeforeRender.bind(spark);
  spark.onBeforeRender = (renderer, scene, camera) => {
    prepare(renderer, scene, camera);
    spark.geometry.setDrawRange(0, QUAD.length * spark.activeSplats);
  };
}
