import type { Appearance } from "../schema";
import { svg } from "./dom";
import { type Point, pathOf } from "./outlines";

/** A margin round the figure, and the white edge that scissors leave, as shares of its size. */
const MARGIN = 0.06;
const EDGE = 0.045;

let cutouts = 0;

/** A figure cut out of its page. */
export function cutout(pageUrl: string, [width, height]: Point, figure: Appearance): SVGElement {
  const [x, y, across, down] = figure.box;
  const size = Math.max(across, down);
  const margin = MARGIN * size;
  const id = `cutout-${cutouts++}`;
  const d = pathOf(figure.outline);
  return svg(
    "svg",
    {
      class: "cutout",
      viewBox: `${x - margin} ${y - margin} ${across + 2 * margin} ${down + 2 * margin}`,
      "aria-hidden": "true",
    },
    svg("clipPath", { id }, svg("path", { d })),
    svg("path", { d, class: "cutout-edge", "stroke-width": EDGE * size }),
    svg("image", { href: pageUrl, width, height, "clip-path": `url(#${id})` }),
  );
}
