"""A part of the page, resampled to the size at which it is examined."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic.masks import box_overlap, corners_of, outline_of
from inkwalk.schema import Box, Panel, Point

WORKING_SIDE = 560  # Root of the area. Sizes in pixels elsewhere in this package assume it.
SUBPIXEL_BITS = 4
SAME_BOX = 0.5  # Intersection over union.


@dataclass(frozen=True)
class Window:
    image: Rgb
    box: Box
    """Where it lies on the page."""

    @property
    def _scale(self) -> Float[Array, "2"]:
        return np.asarray(np.divide(self.image.shape[1::-1], self.box[2:]))

    def from_page(self, points: ArrayLike) -> Float[Array, "... 2"]:
        return np.asarray((np.asarray(points, float) - self.box[:2]) * self._scale)

    def to_page(self, point: Point) -> Point:
        x, y = (np.asarray(point) / self._scale + self.box[:2]).tolist()
        return x, y

    def mask_of(self, polygon: list[Point]) -> Mask:
        mask = np.zeros(self.image.shape[:2], np.uint8)
        points = (self.from_page(polygon) - 0.5) * 2**SUBPIXEL_BITS
        cv2.fillPoly(mask, [points.round().astype(np.int32)], (1,), shift=SUBPIXEL_BITS)
        return mask > 0

    def is_boxed(self, mask: Mask, boxes: list[Box]) -> bool:
        """Whether one of these boxes of the page is about the mask's own."""
        corners = [self.from_page([(x, y), (x + w, y + h)]).ravel() for x, y, w, h in boxes]
        return any(box_overlap(one, corners_of(mask)) > SAME_BOX for one in corners)

    def place_on_page(self, mask: Mask) -> tuple[Box, list[Point]]:
        """The box and outline, in the page's pixels, of a non-empty mask."""
        points = outline_of(mask) / self._scale + self.box[:2]
        left, top = np.floor(points.min(axis=0)).astype(int).tolist()
        right, bottom = np.ceil(points.max(axis=0)).astype(int).tolist()
        return (left, top, right - left, bottom - top), [
            (x, y) for x, y in points.round(1).tolist()
        ]


def crop(page: Rgb, box: Box) -> Rgb:
    x, y, width, height = box
    return page[y : y + height, x : x + width]


def window_on(page: Rgb, box: Box, scale: float) -> Window:
    size = max(round(box[2] * scale), 1), max(round(box[3] * scale), 1)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return Window(cv2.resize(crop(page, box), size, interpolation=method), box)


def panel_window(page: Rgb, panel: Panel) -> Window:
    return window_on(page, panel.box, WORKING_SIDE / np.sqrt(panel.box[2] * panel.box[3]))
