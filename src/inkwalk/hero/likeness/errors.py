"""Where a drawn hero still differs from its picture, of the differences that it should learn."""

from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.likeness.sitter import Sitter
from inkwalk.hero.surfaces.maps import disc, distance_inside
from inkwalk.splats import Camera, render
from inkwalk.splats.drawing import Planes

OVERHANG = 2.0
"""Pixels. A body further outside its picture is hidden there, and must not waste away."""
GOOD_ENOUGH = 0.045
"""The error, as a root mean square over a few pixels, below which splats keep their shapes."""
FACE_CARE = 2.0
NEARBY = 2
"""Pixels within which the picture's colours bound a splat's."""
PIXEL_BLUR = 0.45
"""In the picture's own pixels. What is finer, it cannot tell, and the paint may keep."""


class Errors:
    def __init__(
        self,
        goal: Float[Array, "height width 4"],
        sitter: Sitter,
        camera: Camera,
        own_size: tuple[int, int],
    ) -> None:
        marks = np.column_stack([sitter.on_face, sitter.firm, sitter.firm])
        face, firm, _ = cv2.split(render(replace(sitter.splats, colours=marks), camera).colour)
        self.goal, self.care = goal, 1 + (FACE_CARE - 1) * face
        judged = distance_inside(goal[..., 3] < 0.5) <= OVERHANG
        self.weights = (judged & (firm < 0.5)).astype(np.float32)
        self._blur = PIXEL_BLUR * (camera.size[0] / own_size[0] - 1)
        self._colour = np.ascontiguousarray(goal[..., :3].transpose(2, 0, 1))
        self._clear = 1 - goal[..., 3]
        picture, near = np.ascontiguousarray(goal[..., :3]), disc(NEARBY)
        darkest, lightest = cv2.erode(picture, near), cv2.dilate(picture, near)
        self.extremes = darkest, lightest, cv2.dilate(tints(picture), near)
        """The darkest colour around each pixel, the lightest, and the strongest tints."""

    def slopes(self, planes: Planes) -> Planes:
        """Of the squared error in colour and in cover."""
        height, width = self._clear.shape
        slopes = np.zeros_like(planes)
        drawn, changes = planes[:, :height, :width], slopes[:, :height, :width]
        # Over the goal's own colours, so that a pixel's colour is judged apart from its cover.
        np.multiply(self._colour, drawn[4] - 1, out=changes[:3])
        changes[:3] += drawn[:3]
        changes[:3] *= self.weights
        for plane in changes[: 3 * (self._blur > 0.3)]:
            plane[:] = cv2.GaussianBlur(plane, (0, 0), self._blur)
        changes[4] = np.einsum("chw,chw->hw", changes[:3], self._colour)
        changes[4] += 0.3 * self.weights * (drawn[4] - self._clear)
        return slopes

    def excess(self, planes: Planes, slopes: Planes) -> Float[Array, "height width"]:
        """The mean squared error around each pixel, less what is good enough."""
        height, width = self._clear.shape
        colours = slopes[:3, :height, :width]
        bare = self.weights * (planes[4, :height, :width] - self._clear).clip(0)
        squares = np.einsum("chw,chw->hw", colours, colours) / 3 + 0.1 * bare**2
        return np.asarray(cv2.GaussianBlur(squares, (0, 0), 1.2) * self.care**2 - GOOD_ENOUGH**2)


def tints(colours: Float[Array, "*points 3"]) -> Float[Array, "*points 3"]:
    """How far each channel stands above the other two."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    others = np.maximum(green, blue), np.maximum(blue, red), np.maximum(red, green)
    return np.asarray(colours - np.stack(others, axis=-1))
