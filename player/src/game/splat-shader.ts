/** Per-splat work on the GPU, written as plain GLSL. */
import { dyno, type SplatMesh } from "@sparkjsdev/spark";

type Uniforms = Record<string, { type: dyno.DynoType } & dyno.DynoVal<dyno.DynoType>>;

/** A modifier that runs `body` with `inout CovSplat splat` and each uniform under its key. */
export function splatShader(
  name: string,
  uniforms: Uniforms,
  body: string,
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
