/** Works back from a finished drawing to how it looked in pencil, and then in ink. */
import type { Palette } from "../schema";

type Colour = Palette["ink"];

/** The pale blue that comics are pencilled in, because it does not print. */
const PENCIL: Colour = [64, 150, 205];
/** Steps in brightness, over two pixels, between which an edge goes from unseen to full strength. */
const PENCIL_EDGE = [8, 50];
const INK_EDGE = [45, 110];
/** Brightness between which a tone goes from left for the colourist to solid ink. */
const INK_TONE = [85, 45];
/** How much pencil still shows under the ink. */
const PENCIL_LEFT = 0.35;

function ramp(value: number, [none, full]: number[]): number {
  return Math.min(1, Math.max(0, (value - none) / (full - none)));
}

/** Both are RGBA and opaque, as `finished` is. */
export function underdrawings(
  finished: Uint8ClampedArray,
  width: number,
  { paper, ink }: Pick<Palette, "paper" | "ink">,
) {
  const count = finished.length / 4;
  const light = new Float32Array(count).map(
    (_, i) => 0.3 * finished[4 * i] + 0.59 * finished[4 * i + 1] + 0.11 * finished[4 * i + 2],
  );
  const pencils = new Uint8ClampedArray(finished.length).fill(255);
  const inks = pencils.slice();
  for (let i = 0; i < count; i++) {
    const here = light[i];
    const [left, right] = [light[i - 1] ?? here, light[i + 1] ?? here];
    const [above, below] = [light[i - width] ?? here, light[i + width] ?? here];
    const edge = Math.abs(right - left) + Math.abs(below - above);
    const grain = 0.55 + 0.45 * ((Math.imul(i, i * 2654435761) >>> 24) / 255);
    const pencilled = grain * ramp(edge, PENCIL_EDGE);
    const isDarkSide = 4 * here < left + right + above + below;
    const inked = Math.max(ramp(here, INK_TONE), isDarkSide ? ramp(edge, INK_EDGE) : 0);
    for (let channel = 0; channel < 3; channel++) {
      const blue = pencilled * (PENCIL[channel] - paper[channel]);
      const under = paper[channel] + PENCIL_LEFT * blue;
      pencils[4 * i + channel] = paper[channel] + blue;
      inks[4 * i + channel] = under + inked * (ink[channel] - under);
    }
  }
  return { pencils, inks };
}
