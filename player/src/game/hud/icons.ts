/** The pictures on buttons that a thumb presses. Each is a filled shape, and lines over it. */
import { box, shape } from "./shapes";

const SPEAKER = "M-42 -15 H-24 L0 -37 V37 L-24 15 H-42 Z";
const disc = (x: number, y: number, across: number, down = across) =>
  `M${x - across} ${y} a${across} ${down} 0 1 0 ${2 * across} 0 a${across} ${down} 0 1 0 ${-2 * across} 0 Z`;

const ICONS = {
  page: ["M-33 -43 H33 V43 H-33 Z", "M-33 -13 H33 M-33 16 H33 M6 -43 V-13 M-8 16 V43"],
  hint: ["", "M-22 -20 C-20 -48 26 -48 24 -18 C23 0 0 -2 0 16 M0 37 V38"],
  sound: [SPEAKER, "M16 -14 Q26 0 16 14 M30 -29 Q52 0 30 29"],
  silence: [SPEAKER, "M18 -14 L44 14 M44 -14 L18 14"],
  again: ["", "M-29 -19 A35 35 0 1 1 -33 14 M-35 -43 L-31 -16 L-4 -20"],
  ball: [disc(0, 0, 40), "M-37 -14 Q4 -10 14 37 M-14 -37 Q28 -30 37 14"],
  stick: ["M-44 32 L-4 -4 L-9 -36 L3 -38 L8 -15 L34 -42 L44 -30 L-33 44 Z", ""],
  disc: [disc(0, 0, 47, 27), disc(0, -3, 22, 10)],
  pet: ["M0 40 C-68 -4 -34 -60 0 -22 C34 -60 68 -4 0 40 Z", ""],
  tricks: ["M0 -45 L13 -15 L45 -12 L21 10 L28 42 L0 25 L-28 42 L-21 10 L-45 -12 L-13 -15 Z", ""],
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): HTMLElement {
  const [fill, lines] = ICONS[name];
  return box(`icon iw-${name}-icon`, shape("icon-fill", fill), shape("icon-lines", lines));
}
