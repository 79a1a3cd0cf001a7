"""What a picture holds under each splat."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float, Int
from scipy.ndimage import map_coordinates

from inkwalk.arrays import Array, Rgba

_AROUND = np.arange(6) * np.pi / 3
TAPS = np.sqrt(7 / 3) * np.array([(0, 0), *zip(np.cos(_AROUND), np.sin(_AROUND), strict=True)])
"""Seven points with the spread of a unit Gaussian."""
LEAST_SPREAD = 0.1
"""In pixels. It keeps the footprint of a splat seen edge on from vanishing."""


@dataclass(frozen=True)
class Footprints:
    """Where splats lie in a picture, in pixels."""

    centres: Float[Array, "splats 2"]
    axes: Float[Array, "splats 2 3"]
    exposures: Float[Array, " splats"] | float = 1.0
    """How much of the paint reaches each."""
    labels: Int[Array, " splats"] | int = 1
    """Each sees only the pixels of its own region."""


class Paint:
    """A picture at every size down to a pixel. Region 0 is not part of it."""

    def __init__(self, picture: Rgba, regions: Int[Array, "height width"] | None = None) -> None:
        self.size, self.regions = picture.shape[1::-1], regions
        inside = np.ones(picture.shape[:2], bool) if regions is None else regions > 0
        alpha = picture[..., 3] * inside / np.float32(255)
        planes = [*(picture[..., k] * alpha / 255 for k in range(3)), alpha]
        self.levels: list[list[Array]] = [
            [*planes, np.square(planes).sum(axis=0), inside.astype(np.float32)]
        ]
        while min(shape := self.levels[-1][0].shape) > 1:
            smaller = shape[1] // 2, shape[0] // 2
            self.levels.append(
                [cv2.resize(p, smaller, interpolation=cv2.INTER_AREA) for p in self.levels[-1]]
            )

    def under(
        self, prints: Footprints, width: float
    ) -> tuple[Float[Array, "splats 4"], Float[Array, " splats"]]:
        """The mean premultiplied colour over `width` times each splat, and how much it varies."""
        axes = width * prints.axes.astype(np.float64)
        # A Cholesky factor turns three axes into two with the same spread.
        spreads = np.linalg.cholesky(axes @ axes.mT + np.eye(2) * LEAST_SPREAD**2)
        taps = prints.centres[:, None] + TAPS @ spreads.mT
        weights = np.ones(taps.shape[:2], np.float32)
        if self.regions is not None:
            found = map_coordinates(self.regions, taps.T[::-1] - 0.5, order=0, mode="nearest")
            weights[:, 1:] = (found[1:] == prints.labels).T
        # Each splat reads the level whose pixels just fill the gaps between its taps.
        chosen = np.rint(np.log2(np.linalg.det(spreads)) / 2).clip(0, len(self.levels) - 1)
        sums = np.zeros((len(self.levels[0]), len(taps)))
        for level, planes in enumerate(self.levels):
            some = np.flatnonzero(chosen == level)
            places = (taps[some] * np.divide(planes[0].shape[::-1], self.size)).T[::-1] - 0.5
            for row, plane in zip(sums, planes, strict=True):
                values = map_coordinates(plane, places, order=1, mode="grid-constant")
                row[some] = np.vecdot(values.T, weights[some])
        # Beyond a decal there is no paint; beyond a region there is no surface.
        means = sums / (len(TAPS) if self.regions is None else sums[5].clip(1e-9))
        variation = np.sqrt((means[4] - np.square(means[:4]).sum(axis=0)).clip(0))
        return (means[:4] * prints.exposures).T, variation * prints.exposures
