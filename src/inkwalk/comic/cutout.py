"""One picture of a character, cut from its page or photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Rgb, Rgba
from inkwalk.comic import masks
from inkwalk.comic.tracing import foremost, retrace_tightly, single_out, trace_photo
from inkwalk.comic.window import Window, window_on
from inkwalk.ink.rasters import resize
from inkwalk.schema import Appearance, Box, PageReading, Point
from inkwalk.vision import sam

TRACED_SIDE = 512
LARGEST_SIDE = 1000  # A hero's splats hold no more detail than this.
MARGIN = 0.1  # Of the figure's longer side.
SMALLEST_PIECE = 0.2  # A smaller piece apart from the body is usually someone else's.
SAM_SIDE = 640


@dataclass(frozen=True)
class Cutout:
    pixels: Rgba
    """The figure and a margin. Alpha is the figure alone, and nothing else leaves its colours."""
    box: Box
    """Where it lies on the page. It has the page's own pixels, unless that would be too many."""

    def from_page(self, point: Point) -> Point:
        """As a column and a row, which count from the first pixel's centre."""
        x, y = (Window(self.pixels, self.box).from_page(point) - 0.5).tolist()
        return x, y

    def to_page(self, point: Point) -> Point:
        return Window(self.pixels, self.box).to_page((point[0] + 0.5, point[1] + 0.5))


def cut_out(
    page: Rgb, reading: PageReading, appearance: Appearance, faces: Sequence[Point] = ()
) -> Cutout:
    """A drawn figure, traced closely.

    If the appearance holds several `faces`, given as shares of the cut-out's width and height,
    only the first one's owner is kept.
    """
    window = _window_round(page, reading, appearance)
    embedding = sam.embed(window.image, SAM_SIDE)
    rough = outlined = window.mask_of(appearance.outline)
    if len(faces) > 1:
        height, width = rough.shape
        rough = single_out(embedding, outlined, [(x * width, y * height) for x, y in faces])
    else:
        owner = next(one for one in reading.characters if appearance in one.appearances)
        rough = foremost(embedding, outlined, owner.body == "quadruped")
    others = (_neighbours(window, reading, appearance) | outlined) & ~rough
    mask = retrace_tightly(window.image, embedding, rough, others)
    return cut_along(page, window.box, softened(masks.without_specks(mask, SMALLEST_PIECE)))


def cut_out_photo(page: Rgb, reading: PageReading, appearance: Appearance) -> Cutout:
    """Like `cut_out`, where there is neither ink to follow nor paper to leave out."""
    window = _window_round(page, reading, appearance)
    rough = window.mask_of(appearance.outline)
    others = _neighbours(window, reading, appearance) & ~rough
    x, y, width, height = appearance.box
    left, top, right, bottom = window.from_page([(x, y), (x + width, y + height)]).ravel().tolist()
    mask = trace_photo(sam.embed(window.image, SAM_SIDE), (left, top, right, bottom), rough, others)
    return cut_along(page, window.box, softened(mask))


def cut_out_roughly(page: Rgb, reading: PageReading, appearance: Appearance) -> Rgba:
    """Along the reading's outline, which takes no model."""
    window = _window_round(page, reading, appearance)
    return cut_along(page, window.box, softened(window.mask_of(appearance.outline))).pixels


def cut_along(page: Rgb, box: Box, alpha: Array) -> Cutout:
    """`alpha`, from 0 to 1 and of any size, is stretched over the box."""
    picture = window_on(page, box, min(1, LARGEST_SIDE / max(box[2:]))).image
    opacity = np.rint(255 * resize(alpha, picture.shape[1::-1])).astype(np.uint8)
    # The nearest of the figure's colours stand in for the background, which must not travel.
    rows, columns = ndimage.distance_transform_edt(
        opacity == 0, return_distances=False, return_indices=True
    )
    return Cutout(np.dstack([picture[rows, columns], opacity]), box)


def softened(mask: Mask) -> Array:
    """Alpha whose edge has no steps."""
    alpha = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 1)
    return np.asarray(((alpha - 0.5) * 2.5 + 0.5).clip(0, 1))


def tracing_window(page: Rgb, box: Box) -> Window:
    return window_on(page, box, TRACED_SIDE / max(box[2:]))


def with_margin(box: Box, frame: Box) -> Box:
    margin = round(MARGIN * max(box[2:]))
    left, top = (max(box[axis] - margin, frame[axis]) for axis in (0, 1))
    right, bottom = (
        min(box[axis] + box[axis + 2] + margin, frame[axis] + frame[axis + 2]) for axis in (0, 1)
    )
    return left, top, right - left, bottom - top


def _window_round(page: Rgb, reading: PageReading, appearance: Appearance) -> Window:
    return tracing_window(page, with_margin(appearance.box, reading.panels[appearance.panel].box))


def _neighbours(window: Window, reading: PageReading, appearance: Appearance) -> Mask:
    figures = [
        one
        for character in reading.characters
        for one in character.appearances
        if one != appearance
    ]
    others = ~window.mask_of(reading.panels[appearance.panel].polygon)
    for outline in [one.outline for one in figures] + [one.outline for one in reading.balloons]:
        others |= window.mask_of(outline)
    return others
