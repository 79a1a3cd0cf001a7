/** All the props' splats as one mesh, since each mesh costs the main thread a pass in every frame. */
import { defines, ExtSplats, SplatMesh } from "@sparkjsdev/spark";
import { SET_COVARIANCE, splatShader } from "../drawing/splat-shader";
import { ROW, Table } from "../drawing/table";
import type { Prop } from "./prop";

const WORDS = 4;

/** A prop's rows are its matrix's columns. Their last numbers are its end and its opacity. */
const place = (count: number) => /* glsl */ `
  int first = 0;
  while (first < ${4 * (count - 1)} && float(splat.index) >= row(props, first).w) first += 4;
  mat3 linear = mat3(row(props, first).xyz, row(props, first + 1).xyz, row(props, first + 2).xyz);
  vec4 origin = row(props, first + 3);
  vec3 diagonal = splat.xxyyzz, off = splat.xyxzyz;
  mat3 covariance = mat3(diagonal.x, off.x, off.y, off.x, diagonal.y, off.z, off.y, off.z, diagonal.z);
  setCovariance(splat, linear * covariance * transpose(linear));
  splat.center = linear * splat.center + origin.xyz;
  splat.rgba.a *= origin.w;
  if (origin.w == 0.0) splat.flags = 0u;
`;

export class PropSplats {
  readonly mesh: SplatMesh;
  private readonly table: Table;
  /** The index after each prop's last splat. */
  private readonly ends: number[] = [];

  constructor(parts: ExtSplats[]) {
    const numSplats = parts.reduce((sum, part) => sum + part.numSplats, 0);
    // Spark draws nothing unless the arrays fill whole rows of its textures.
    const words = WORDS * Math.ceil(numSplats / defines.SPLAT_TEX_WIDTH) * defines.SPLAT_TEX_WIDTH;
    const extArrays: ExtSplats["extArrays"] = [new Uint32Array(words), new Uint32Array(words)];
    for (const part of parts) {
      const start = this.ends.at(-1) ?? 0;
      extArrays.forEach((array, i) => {
        array.set(part.extArrays[i].subarray(0, WORDS * part.numSplats), WORDS * start);
      });
      this.ends.push(start + part.numSplats);
    }
    this.table = new Table(4 * parts.length);
    const extSplats = new ExtSplats({ extArrays, numSplats });
    this.mesh = new SplatMesh({ extSplats, covSplats: true, editable: false });
    const uniforms = { props: this.table.uniform };
    this.mesh.covObjectModifiers = [
      splatShader("place", uniforms, place(parts.length), [ROW, SET_COVARIANCE]),
    ];
    this.mesh.updateGenerator();
  }

  /** In the order of their splats. */
  show(props: Prop[]): void {
    const rows = props.flatMap(({ matrix, opacity }, i) =>
      matrix.toArray().with(3, this.ends[i]).with(15, opacity),
    );
    this.table.write(0, rows);
  }

  dispose(): void {
    this.table.dispose();
  }
}
