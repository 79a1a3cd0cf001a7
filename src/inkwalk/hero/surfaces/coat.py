"""Colour for the parts of a body that the picture does not show, in the picture's own colours."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.surfaces.colours import SAME_COLOUR, colour_gap, commonest_colour
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import disc, distance_inside
from inkwalk.ink.rasters import ramp

MOST_COLOURS = 4
LEAST_SHARE = 0.06
"""Of a region's evidence, below which a colour is a detail and not one of its flat colours."""
OTHER_COLOUR = 1.7 * SAME_COLOUR
BANDS = 80
SWATCH_RADII = (6, 22)
"""In pixels: a smaller swatch holds no pattern, and a larger one holds a pocket or a fold."""
PATTERN_GAP = 4
"""Lines with less than twice this many pixels between them are a pattern."""
CALM_SHARE = 0.2
"""The swatch is calmer than all but this share of the region, so plain cloth stays plain."""


@dataclass(frozen=True)
class Swatch:
    """A square of the drawing whose marks can be repeated over a region."""

    centre: Float[Array, "2"]
    radius: float
    ground: Vector
    """The colour under the marks."""
    boldness: float = 1.0

    def marks(
        self, drawing: Drawing, points: Float[Array, "points 3"], normals: Float[Array, "points 3"]
    ) -> Float[Array, "points 3"]:
        """What to add to the ground colour at these points, which are in pixels."""
        # A slow waver hides the mirror lines between the repeats.
        points = points + 0.12 * self.radius * np.sin(points[:, [1, 2, 0]] / (0.9 * self.radius))
        faces = np.abs(normals).argmax(axis=1)
        across = np.where(faces == 0, points[:, 2], points[:, 0])
        down = np.where(faces == 1, points[:, 2], -points[:, 1])
        period = 4 * self.radius
        folded = np.abs(np.column_stack([across, down]) % period - period / 2) - self.radius
        return np.asarray(self.boldness * (drawing.colour_at(self.centre + folded) - self.ground))


@dataclass(frozen=True)
class Coat:
    """What one garment or stretch of fur looks like."""

    palette: Float[Array, "colours 3"]
    crispness: float = 1.0
    """One where its colours meet at edges, and zero where they shade into each other."""
    swatch: Swatch | None = None
    tolerance: float = 1.0
    """How far its shading strays from its palette."""

    def wears(self, flat: Float[Array, "points 3"], expected: Array) -> Float[Array, " points"]:
        """How likely these colours are to be this cloth, and not a strap or a prop across it."""
        return ramp(colour_gap(flat, expected), 1.4 * self.tolerance, self.tolerance)

    def plain(self) -> "Coat":
        return replace(self, palette=self.palette[:1])

    def over(
        self, wash: Float[Array, "points 3"], drawing: Drawing, points: Array, normals: Array
    ) -> Float[Array, "points 3"]:
        """A smooth wash of colour, given this coat's edges and marks."""
        ground = wash + self.crispness * (snapped(wash, self.palette) - wash)
        if self.swatch is None:
            return np.asarray(ground)
        alike = ramp(colour_gap(ground, self.swatch.ground), 3 * OTHER_COLOUR, OTHER_COLOUR)
        marks = self.swatch.marks(drawing, points, normals)
        return np.asarray((ground + marks * alike[:, None]).clip(0, 1))


def flat_colours(
    colours: Float[Array, "points 3"], flat: Float[Array, "points 3"], evidence: Array
) -> Float[Array, "colours 3"]:
    """A region's few flat colours, the main one first. `flat` is `colours` without lines."""
    palette = [commonest_colour(colours, evidence)]
    rest = evidence * (colour_gap(colours, flat) < SAME_COLOUR)
    while len(palette) < MOST_COLOURS:
        rest = rest * (colour_gap(colours, palette[-1]) > OTHER_COLOUR)
        if rest.sum() <= LEAST_SHARE * evidence.sum():
            break
        palette.append(commonest_colour(colours, rest))
    return np.array(palette)


def vividness(colours: Float[Array, "points 3"]) -> Float[Array, " points"]:
    """A weight that favours a cloth's lit colour over its shadow, and treats all greys alike."""
    return np.asarray(1 + 3 * ramp(np.ptp(colours, axis=1), 0.15, 0.5))


def flatness(palette: Float[Array, "colours 3"], flat: Array, evidence: Array) -> float:
    """One if a region is drawn in nothing but its palette, and zero if it is shaded or a photo."""
    on_palette = colour_gap(flat[:, None], palette).min(axis=1) < 0.6 * SAME_COLOUR
    return float(ramp(np.average(on_palette, weights=evidence + 1e-9), 0.25, 0.6))


def bands(
    palette: Float[Array, "colours 3"],
    colours: Float[Array, "points 3"],
    evidence: Float[Array, " points"],
    along: Float[Array, " points"],
    doubt: float = 0.15,
) -> Float[Array, "points 3"]:
    """At each distance along a limb, the one flat colour that is seen most there.

    Where less than `doubt` of the usual evidence is seen, the main colour stands.
    """
    band = ((along - along.min()) / (np.ptp(along) + 1e-9) * (BANDS - 1)).astype(int)
    votes = np.zeros((BANDS, len(palette)))
    np.add.at(votes, (band, colour_gap(colours[:, None], palette).argmin(axis=1)), evidence)
    near, far = (ndimage.gaussian_filter1d(votes, reach, axis=0) for reach in (2, 12))
    votes = near + 0.1 * far
    votes[:, 0] = 2 * votes[:, 0] + doubt * votes.sum(axis=1).mean()
    return np.asarray(palette[votes.argmax(axis=1)[band]])


def snapped(
    colours: Float[Array, "points 3"], palette: Float[Array, "colours 3"]
) -> Float[Array, "points 3"]:
    """Each colour moved to the nearest of the palette, so that blends become drawn edges."""
    gaps = colour_gap(colours[:, None], palette.astype(np.float32)) + 0.01
    claims = (gaps.min(axis=1, keepdims=True) / gaps) ** 30
    return np.asarray(claims @ palette / claims.sum(axis=1, keepdims=True), np.float32)


def patterned_area(drawing: Drawing, part: str, least_share: float, least_area: float = 0) -> Mask:
    """A garment's striped, checked or hatched pixels, if they make up that share of it.

    A garment counts as no smaller than `least_area`, so that a busy collar is not a pattern.
    """
    area = (drawing.odds(part) > 0.5) & (drawing.depth_inside > drawing.outline_width + 1)
    dense = cv2.morphologyEx(drawing.lines.astype(np.uint8), cv2.MORPH_CLOSE, disc(PATTERN_GAP))
    marked = area & (cv2.morphologyEx(dense, cv2.MORPH_OPEN, disc(PATTERN_GAP + 2)) > 0)
    return np.asarray(marked & (marked.sum() > least_share * max(area.sum(), least_area)))


def fur_area(drawing: Drawing, part: str, ground: Vector) -> Mask:
    """An animal's part, less its patches, which belong in one place only."""
    unlike = colour_gap(drawing.small, ground.astype(np.float32)) > OTHER_COLOUR
    patches = cv2.morphologyEx(unlike.astype(np.uint8), cv2.MORPH_OPEN, disc(4)) > 0
    return np.asarray((drawing.odds(part) > 0.5) & (drawing.within_outline > 0.5) & ~patches)


def find_swatch(drawing: Drawing, area: Mask, ground: Vector) -> Swatch | None:
    """A typical square of an area, if it has room for one."""
    room = distance_inside(area)
    radius = int(min(SWATCH_RADII[1], 0.6 * room.max()))
    if radius < SWATCH_RADII[0]:
        return None
    marked = ramp(colour_gap(drawing.small, ground.astype(np.float32)), 0, 4 * SAME_COLOUR)
    busy = cv2.blur(marked, (2 * radius, 2 * radius))
    rows, columns = np.nonzero(room >= 1.35 * radius)
    chosen = np.argsort(busy[rows, columns])[int(CALM_SHARE * len(rows))]
    row, column = rows[chosen], columns[chosen]
    square = drawing.small[row - radius : row + radius, column - radius : column + radius]
    under = commonest_colour(square.reshape(-1, 3), np.ones(square.size // 3))
    return Swatch(np.array([column, row]), radius, under)
