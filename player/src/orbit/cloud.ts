/** Splats with harmonics, drawn from the tables that `inkwalk.app.tables` lays out. */
import { dyno, SplatGenerator } from "@sparkjsdev/spark";
import { type DataArrayTexture, Vector3 } from "three";
import { SET_COVARIANCE, splatSource, type Uniforms } from "../game/drawing/splat-shader";
import type { Exhibit } from "../schema";
import { SHEEN } from "./harmonics";
import { planeLength, TEXEL_OF, table } from "./table";

/** Spark keeps the logarithms of variances, so no splat is thinner than this share of the whole. */
const THINNEST = 1e-5;

/** What moves the splats. */
export interface Binding {
  /** GLSL that takes `centre` and `axes` to the world, and sets the rotation `restFromPosed`. */
  body: string;
  functions: string[];
  uniforms: Uniforms;
  update(): void;
  dispose(): void;
}

function shader(binding = ""): string {
  return /* glsl */ `
    vec4 place = texelOf(splats, splat.index, 0);
    vec3 centre = place.xyz, colour;
    mat3 axes, restFromPosed = mat3(1.0);
    for (int k = 0; k < 3; k++) {
      vec4 texel = texelOf(splats, splat.index, 1 + k);
      axes[k] = texel.xyz;
      colour[k] = texel.w;
    }
    ${binding}
    colour += sheen(harmonics, coefficients, splat.index, restFromPosed * normalize(centre - eye));
    splat.center = centre;
    splat.rgba = vec4(max(colour, 0.0), place.w);
    setCovariance(splat, axes * transpose(axes) + mat3(thinnest * thinnest));
  `;
}

export interface Tables {
  splats: ArrayBuffer;
  harmonics: ArrayBuffer;
}

export class Cloud {
  readonly mesh: SplatGenerator;
  private readonly splats: DataArrayTexture;
  private readonly harmonics: DataArrayTexture;
  private readonly eye = new Vector3();

  constructor(
    { splats: count, radius }: Exhibit,
    tables: Tables,
    private readonly binding?: Binding,
  ) {
    const harmonics = new Uint16Array(tables.harmonics);
    const coefficients = harmonics.length / planeLength(count);
    this.splats = table(new Float32Array(tables.splats), count);
    // A sampler needs a texture, even where the shader reads none of it.
    this.harmonics = coefficients ? table(harmonics, count) : this.splats;
    const uniforms = {
      splats: dyno.dynoSampler2DArray(this.splats),
      harmonics: dyno.dynoSampler2DArray(this.harmonics),
      coefficients: dyno.dynoInt(coefficients),
      thinnest: dyno.dynoFloat(THINNEST * radius),
      eye: dyno.dynoVec3(this.eye),
      ...binding?.uniforms,
    };
    const functions = [TEXEL_OF, SHEEN, SET_COVARIANCE, ...(binding?.functions ?? [])];
    const covGenerator = splatSource("cloud", uniforms, shader(binding?.body), functions);
    this.mesh = new SplatGenerator({ numSplats: count, covGenerator });
  }

  /** Sends the pose to the GPU, with the colours that show from `eye`. */
  show(eye: Vector3): void {
    this.binding?.update();
    this.eye.copy(eye);
    this.mesh.updateVersion();
  }

  dispose(): void {
    this.splats.dispose();
    this.harmonics.dispose();
    this.binding?.dispose();
  }
}
