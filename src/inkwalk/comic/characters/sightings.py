"""Measures each figure: how whole, how prominent, and what it looks like."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.objects import Found
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import box_round, grow, shrink
from inkwalk.schema import Appearance
from inkwalk.vision.layout import Layout, mean_under
from inkwalk.vision.siglip import gist_of

CLEAR_PIXELS = 130  # A figure this long on the page has enough detail to lift.
CUT_SHARE = 0.2  # With this much of its outline on the frame or a balloon, a figure is a fragment.
SURE_MERIT = 0.65
COLOUR_BINS = (6, 9, 9)
COLOUR_RANGES = (0, 256, 74, 182, 74, 182)  # Lab; a middle bin is centred on grey.


@dataclass(frozen=True)
class Likeness:
    """What tells one figure, or one place, from another."""

    looks: Array
    colours: Array
    meaning: Array

    @property
    def colourfulness(self) -> float:
        """The share of the figure that is not grey."""
        greys = self.colours.reshape(COLOUR_BINS)[:, COLOUR_BINS[1] // 2, COLOUR_BINS[2] // 2]
        return float(1 - np.square(greys).sum())


@dataclass(frozen=True)
class Sighting:
    appearance: Appearance
    is_animal: bool
    prominence: float
    """From 0 to 1: large, near the middle, in front, and surely a figure."""
    likeness: Likeness


def likeness_of(mask: Mask, image: Rgb, layout: Layout) -> Likeness:
    return Likeness(
        mean_under(mask, layout.looks),
        _colours(image, mask),
        gist_of(image).meaning_of(mask),
    )


def sight(found: Found, survey: Survey, panel_index: int) -> Sighting:
    box, outline = survey.window.place_on_page(found.mask)
    shown, angle = mean_under(found.mask, survey.layout.showing)
    clarity = min(1, max(box[2:]) / CLEAR_PIXELS) ** 0.7
    wholeness = (
        shown
        * (0.35 + 0.65 * angle)
        * _uncut(found.mask, survey.free)
        * clarity
        * _sureness(found) ** 0.5
    )
    return Sighting(
        appearance=Appearance(
            panel=panel_index, box=box, outline=outline, wholeness=round(float(wholeness), 3)
        ),
        is_animal=found.kind == "animal",
        prominence=prominence(found),
        likeness=likeness_of(found.mask, survey.window.image, survey.layout),
    )


def _sureness(found: Found) -> float:
    return min(1, found.merit / SURE_MERIT)


def _uncut(mask: Mask, free: Mask) -> float:
    rim = mask & ~shrink(mask, 1)
    beyond = grow(np.pad(~free, 1, constant_values=True), 9)[1:-1, 1:-1]
    return 1 - 0.6 * min(1, masks.share_in(rim, beyond) / CUT_SHARE)


def prominence(found: Found) -> float:
    left, _, right, bottom = masks.corners_of(found.mask)
    height, width = found.mask.shape
    size = min(1, found.mask.mean() / 0.12) ** 0.5
    off_centre = abs((left + right) / width - 1)
    return float(size * (1 - 0.3 * off_centre) * (0.5 + 0.5 * bottom / height) * _sureness(found))


def _colours(image: Rgb, mask: Mask) -> Array:
    """The root of a colour histogram, so that dot products compare them."""
    box = box_round(mask, 5)
    lab = cv2.cvtColor(cv2.GaussianBlur(image[box], (0, 0), 1.5), cv2.COLOR_RGB2Lab)
    lab[..., 1:] = lab[..., 1:].clip(COLOUR_RANGES[2], COLOUR_RANGES[3] - 1)
    counts = cv2.calcHist([lab], [0, 1, 2], mask[box].astype(np.uint8), COLOUR_BINS, COLOUR_RANGES)
    shares = counts.ravel() + 1e-6  # An empty mask is like nothing in particular.
    return np.asarray(np.sqrt(shares / shares.sum()))
