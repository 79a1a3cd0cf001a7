/** Rows of four numbers that a shader reads, and that may change every frame. */
import { dyno } from "@sparkjsdev/spark";
import { DataTexture, FloatType, RGBAFormat } from "three";

export const ROW = /* glsl */ `
  vec4 row(sampler2D table, int index) {
    return texelFetch(table, ivec2(index, 0), 0);
  }
`;

export class Table {
  readonly uniform;
  private readonly numbers: Float32Array;
  private readonly texture: DataTexture;

  constructor(rows: number) {
    this.numbers = new Float32Array(4 * rows);
    this.texture = new DataTexture(this.numbers, rows, 1, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
    this.uniform = dyno.dynoSampler2D(this.texture);
  }

  /** Fills rows from `first` on. They are sent to the GPU only if they have changed. */
  write(first: number, numbers: number[]): void {
    if (numbers.every((each, i) => Math.fround(each) === this.numbers[4 * first + i])) return;
    this.numbers.set(numbers, 4 * first);
    this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.texture.dispose();
  }
}
