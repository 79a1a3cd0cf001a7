"""A cut-out prepared for painting from: its colours, its ink, and where its outline runs."""

from copy import copy
from functools import cached_property

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.fitting.fitted import Fit
from inkwalk.hero.surfaces.colours import LUMA, darkened, mix
from inkwalk.hero.surfaces.maps import disc, distance_inside, run_outwards, sample
from inkwalk.hero.surfaces.medium import is_photo
from inkwalk.ink.rasters import blur, ramp, resize, shrink
from inkwalk.ink.restore import restore

MAP_SIDE = 448
"""Every length in pixels here is on maps with this longer side, whatever the cut-out's size."""
BORDER = 8
COLOUR_DETAIL = 2
"""Colours are kept this many times finer than the maps: as fine as the smallest splats."""
FRINGE = 2.0
"""This far into a photograph's figure, the background still shows through hair and blur."""
SHARPENING = 0.6
"""Makes up for the blur of overlapping splats."""
LINE_CONTRAST = 35
"""Grey levels by which a thin stroke is darker than what lies either side of it."""
STROKE_CONTRAST = (0.05, 0.2)
"""From the grain of the paper to a stroke that is meant."""
DEEPER_INK = ((0.15, 0.4), (0.9, 0.3))
"""By its contrast, the share of that by which a stroke is darkened. Faint fur needs most."""
LIGHT_STROKES = 0.25
"""How far the edge of a stroke moves, as a share of its contrast, if it is white on black."""
WIDEST_OUTLINE = 7
DARKEST_INK = 0.22
"""A pale drawing or a photograph still gets an outline no lighter than this."""
SURE_LANDMARK = 0.2
"""Weaker sightings help a fit, but are too vague to paint by."""
CALM_FACE = 0.65
FEATURE_REACH = 0.27
"""The radius of an eye or a nose, in head radii."""


class Drawing:
    """Points are given in map pixels, as `pixels` and `to_map` return them."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        height, width = fit.cutout.shape[:2]
        self.zoom = MAP_SIDE / max(height, width)
        self.pixels_per_unit = fit.view.pixels_per_unit * self.zoom
        self._size = (max(1, round(width * self.zoom)), max(1, round(height * self.zoom)))
        self.photo = is_photo(fit.cutout)
        inside = fit.cutout[..., 3] > 127
        self.mask: Mask = self._framed(inside.astype(np.float32), edge=cv2.BORDER_CONSTANT) > 0.5
        if self.photo:
            core = shrink(inside, max(FRINGE / self.zoom, 1))
            whole = run_outwards(fit.cutout[..., :3], core if core.any() else inside)
            soft = self._framed(whole, COLOUR_DETAIL).astype(np.float32) / 255
            self.colours = (soft + SHARPENING * (soft - blur(soft, 1.6))).clip(0, 1)
            self.small = self._framed(whole).astype(np.float32) / 255
        else:
            whole = run_outwards(fit.cutout[..., :3], inside)
            crisp = restore(whole, self.zoom * COLOUR_DETAIL).astype(np.float32)
            self.colours = _reinked(self._framed(crisp / 255, COLOUR_DETAIL), self.zoom)
            self.small = self._framed(crisp / 255)
        odds = np.moveaxis(fit.part_odds.astype(np.float32), 2, 0)
        self._odds = np.array([self._framed(part) for part in odds])
        if not self.photo and fit.body.kind == "quadruped" and len(self.landmarks("eye")) == 2:
            self.colours = self._with_calm_face()

    def exposed(self, gain: Vector) -> "Drawing":
        """The same picture with each channel multiplied."""
        other = copy(self)
        other.colours, other.small, other.flat = (
            np.clip(picture * gain, 0, 1, dtype=np.float32)
            for picture in (self.colours, self.small, self.flat)
        )
        return other

    def pixels(self, in_camera: Float[Array, "*points 3"]) -> Float[Array, "*points 3"]:
        """Column, row and nearness of points in the fit's camera space."""
        pixels = self.fit.view.pixels(in_camera) * self.zoom
        return np.asarray(pixels + np.array([BORDER, BORDER, 0]), np.float32)

    def to_map(self, in_cutout: Float[Array, "*points 2"]) -> Float[Array, "*points 2"]:
        return np.asarray((in_cutout + 0.5) * self.zoom - 0.5 + BORDER)

    def landmarks(self, name: str, confidence: float = SURE_LANDMARK) -> Float[Array, "found 2"]:
        found = self.fit.landmarks.get(name, np.empty((0, 3)))
        return self.to_map(found[found[:, 2] >= confidence, :2])

    def odds(self, *parts: str) -> Float[Array, "height width"]:
        """The probability that each pixel shows one of these parts."""
        return np.asarray(self._odds[np.isin(self.fit.body.parts, parts)].sum(axis=0))

    def colour_at(self, points: Float[Array, "points _"]) -> Float[Array, "points 3"]:
        return sample(self.colours, (points[:, :2] + 0.5) * COLOUR_DETAIL - 0.5)

    @cached_property
    def depth_inside(self) -> Float[Array, "height width"]:
        """The distance to the figure's edge, negative outside it."""
        return np.asarray(distance_inside(self.mask) - distance_inside(~self.mask))

    @cached_property
    def flat(self) -> Float[Array, "height width 3"]:
        """The colours without their lines."""
        return np.asarray(cv2.medianBlur((self.small * 255).astype(np.uint8), 7) / 255, np.float32)

    @cached_property
    def lines(self) -> Mask:
        grey = cv2.GaussianBlur(self.small @ LUMA * 255, (0, 0), 0.7)
        return np.asarray(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, disc(4)) > LINE_CONTRAST)

    @cached_property
    def outline_width(self) -> int:
        rings = np.ceil(self.depth_inside[self.mask]).astype(int).clip(1, 12) - 1
        counts = np.bincount(rings, minlength=12)
        inked = np.bincount(rings, self.lines[self.mask], 12) / np.maximum(counts, 1)
        peak = int(inked[: WIDEST_OUTLINE - 2].argmax())
        fades = inked[peak:] <= (inked[peak] + inked[peak:].min()) / 2
        return min(1 + peak + int(fades.argmax()), WIDEST_OUTLINE)

    @cached_property
    def within_outline(self) -> Float[Array, "height width"]:
        """One inside the drawn outline. On a solid, the outline would be a stripe down its side."""
        if self.photo:
            return ramp(self.depth_inside, FRINGE / 2, 2 * FRINGE)
        width = self.outline_width
        outline = ndimage.binary_dilation(self.lines & (self.depth_inside <= width + 1))
        clear = ~outline & (self.depth_inside >= max(width - 1, 2))
        return ramp(distance_inside(clear), 0.3, 2.2)

    @cached_property
    def ink(self) -> Vector:
        colours = self.small[self.mask]
        darkest = colours[colours @ LUMA <= np.percentile(colours @ LUMA, 2)].mean(axis=0)
        return darkened(darkest, DARKEST_INK)

    def _with_calm_face(self) -> Float[Array, "height width 3"]:
        """Fur strokes made faint on an animal's face, where they compete with its features."""
        reach = max(FEATURE_REACH * self.fit.head_circle[2] * self.zoom, 2)
        rows, columns = np.indices(self.mask.shape)
        calm = CALM_FACE * ramp(self.odds("head"), 0.4, 0.8)
        for name in ("eye", "nose"):
            for x, y in self.landmarks(name):
                calm *= ramp(np.hypot(columns - x, rows - y), reach, 1.4 * reach)
        # A dark coat's light strokes are as busy as a light coat's dark ones.
        ground = cv2.medianBlur((self.small * 255).astype(np.uint8), 2 * round(reach / 2) + 5) / 255
        size = (self.colours.shape[1], self.colours.shape[0])
        return mix(self.colours, resize(ground, size), resize(calm, size))

    def _framed(self, image: Array, detail: int = 1, edge: int = cv2.BORDER_REPLICATE) -> Array:
        size = (self._size[0] * detail, self._size[1] * detail)
        # Only bytes are clipped, so only they can be enlarged by a filter that overshoots.
        enlarging = cv2.INTER_CUBIC if image.dtype == np.uint8 else cv2.INTER_LINEAR
        shrinks = size[0] < image.shape[1]
        scaled = cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else enlarging)
        border = BORDER * detail
        return cv2.copyMakeBorder(scaled, border, border, border, border, edge)


def _reinked(
    colours: Float[Array, "height width 3"], zoom: float
) -> Float[Array, "height width 3"]:
    """Strokes made bolder. Print leaves thin ones grey, and overlapping splats thin them again."""
    reach = COLOUR_DETAIL * np.clip(1.3 * zoom, 1.5, 3.5)
    grey = colours @ LUMA
    low, high = (
        cv2.GaussianBlur(f(grey, disc(reach)), (0, 0), reach / 2) for f in (cv2.erode, cv2.dilate)
    )
    contrast = high - low + 1e-3
    black = low - np.interp(contrast, *DEEPER_INK) * contrast
    level = (grey - low) / contrast
    # On black cloth or hair it is the light strokes that are thin.
    around = cv2.GaussianBlur(grey, (0, 0), 3 * reach)
    on_dark = ramp((around - low) / contrast, 0.55, 0.3) * ramp(contrast, 0.35, 0.6)
    bold = (black + (high - black) * ramp(level + LIGHT_STROKES * on_dark, 0.25, 0.85)).clip(0)
    gain = 1 + ((bold + 0.03) / (grey + 0.03) - 1) * ramp(contrast, *STROKE_CONTRAST)
    return np.asarray((colours * gain[..., None]).clip(0, 1), np.float32)
