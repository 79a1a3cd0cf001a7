/** Per-splat work on the GPU, written as plain GLSL. */
import { dyno, type SplatGenerator, type SplatMesh } from "@sparkjsdev/spark";

export type Uniforms = Record<string, { type: dyno.DynoType } & dyno.DynoVal<dyno.DynoType>>;

/** GLSL that gives a splat this covariance. */
export const SET_COVARIANCE = /* glsl */ `
  void setCovariance(inout CovSplat splat, mat3 covariance) {
    splat.xxyyzz = vec3(covariance[0][0], covariance[1][1], covariance[2][2]);
    splat.xyxzyz = vec3(covariance[0][1], covariance[0][2], covariance[1][2]);
  }
`;

/**
 * A modifier that runs `body` with `inout CovSplat splat` and each uniform under its key.
 * `functions` are the GLSL functions that it calls.
 */
export function splatShader(
  name: string,
  uniforms: Uniforms,
  body: string,
  functions: string[] = [],
): NonNullable<SplatMesh["covObjectModifiers"]>[number] {
  const keys = Object.keys(uniforms);
  const types = Object.fromEntries(keys.map((key) => [key, uniforms[key].type]));
  const parameters = keys.map((key) => `${types[key]} ${key}`).join(", ");
  return dyno.dynoBlock(
    { covsplat: dyno.CovSplat },
    { covsplat: dyno.CovSplat },
    ({ covsplat }) => {
      const node = new dyno.Dyno<Record<string, dyno.DynoType>, { covsplat: typeof dyno.CovSplat }>(
        {
          inTypes: { covsplat: dyno.CovSplat, ...types },
          outTypes: { covsplat: dyno.CovSplat },
          inputs: { covsplat, ...uniforms },
          globals: () => [
            dyno.defineCovSplat,
            ...functions,
            `void ${name}(inout CovSplat splat, ${parameters}) {${body}}`,
          ],
          statements: ({ inputs, outputs }) => [
            `${outputs.covsplat} = ${inputs.covsplat};`,
            `${name}(${outputs.covsplat}, ${keys.map((key) => inputs[key]).join(", ")});`,
          ],
        },
      );
      return { covsplat: node.outputs.covsplat };
    },
  );
}

/** It runs after the mesh's other modifiers, on splats in the world's space. */
export function addWorldModifier(mesh: SplatMesh, modifier: ReturnType<typeof splatShader>): void {
  mesh.covWorldModifiers = [...(mesh.covWorldModifiers ?? []), modifier];
  mesh.updateGenerator();
}

/** A generator whose shader is handed only `splat.index`, and fills in all the rest. */
export function splatSource(
  ...shader: Parameters<typeof splatShader>
): NonNullable<SplatGenerator["covGenerator"]> {
  return dyno.dynoBlock({ index: "int" }, { covsplat: dyno.CovSplat }, ({ index }) => {
    const blank = new dyno.Dyno({
      inTypes: { index: "int" },
      outTypes: { covsplat: dyno.CovSplat },
      inputs: { index },
      globals: () => [dyno.defineGsplat, dyno.defineCovSplat],
      statements: ({ inputs, outputs }) => [
        `${outputs.covsplat}.index = ${inputs.index};`,
        `${outputs.covsplat}.flags = GSPLAT_FLAG_ACTIVE;`,
      ],
    });
    return splatShader(...shader).apply({ covsplat: blank.outputs.covsplat });
  });
}
