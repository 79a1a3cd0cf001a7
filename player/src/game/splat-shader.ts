/** Per-splat work on the GPU, written as plain GLSL. */
import { dyno, type SplatMesh } from "@sparkjsdev/spark";

export type Uniforms = Record<string, { type: dyno.DynoType } & dyno.DynoVal<dyno.DynoType>>;

/** A modifier that runs `body` with `inout CovSplat splat` and each uniform under its key. */
export function splatShader(
  uniforms: Uniforms,
  body: string,
): NonNullable<SplatMesh["covObjectModifiers"]>[number] {
  const names = Object.keys(uniforms);
  const types = Object.fromEntries(names.map((name) => [name, uniforms[name].type]));
  const parameters = names.map((name) => `${types[name]} ${name}`).join(", ");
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
            `void modify(inout CovSplat splat, ${parameters}) {${body}}`,
          ],
          statements: ({ inputs, outputs }) => [
            `${outputs.covsplat} = ${inputs.covsplat};`,
            `modify(${outputs.covsplat}, ${names.map((name) => inputs[name]).join(", ")});`,
          ],
        },
      );
      return { covsplat: node.outputs.covsplat };
    },
  );
}
