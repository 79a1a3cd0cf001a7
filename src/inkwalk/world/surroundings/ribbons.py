"""Paths, roads and streams: those that leave the panel run on, and one path leads away behind."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import Picture, Points, Tint, mottle, ramp, strongest
from inkwalk.splats import unit
from inkwalk.world.survey.site import Site
from inkwalk.world.survey.style import commonest

LENGTH = 26.0
STEP = 0.15
PATH_WIDTH = 0.5
DISTINCT = 0.11
"""A road differs from the ground beside it by this much."""
ROAD_WIDTHS = (0.3, 2.5)
STREAM_WIDTHS = (0.4, 1.1)
"""From the middle to the edge."""
CROSSING = 0.45
"""A patch that spans less of the panel's width than this is a shadow or a stain, not a road."""


@dataclass(frozen=True)
class Ribbon:
    spine: Points
    halves: Array
    """Its half width at each point of the spine."""
    colour: Tint
    wet: bool = False

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.spine)

    def off(self, points: Points) -> Array:
        """Under 1 on it."""
        distances, nearest = self._tree.query(points, distance_upper_bound=2 * self.halves.max())
        halves = self.halves[nearest.clip(None, len(self.halves) - 1)]
        return np.asarray((distances.clip(None, 9) + 0.05 * mottle(points, 0.6, 4)) / halves)

    @property
    def sides(self) -> Points:
        """From each point of the spine to its edge."""
        ahead = unit(np.gradient(self.spine, axis=0))
        return np.asarray(ahead[:, ::-1] * [1, -1] * self.halves[:, None])


def path_behind(site: Site, colour: Tint, rng: np.random.Generator) -> Ribbon:
    """From the reader's start, where it is worn away, out of the yard."""
    bearing = rng.choice((-1, 1)) * rng.uniform(0.1, 1.2)
    way, along = np.array([np.sin(bearing), np.cos(bearing)]), np.arange(0.3, 0.8 * LENGTH, STEP)
    bends = np.sin(along / 2.2) * (along / 6) ** 0.7 * rng.uniform(0.6, 1.0) * np.sign(bearing)
    spine = np.outer(along, way) + np.outer(bends, way[::-1] * [-1, 1])
    return Ribbon(spine, PATH_WIDTH * (0.15 + 0.85 * ramp(along, 0.3, 2.5)), colour)


def running_on(site: Site, broad: Picture, known: Mask, usual: Tint, water: Mask) -> list[Ribbon]:
    """`broad` is the drawn ground's colour at a small size, and the masks are of that size."""
    ribbons = [_onwards(site, water, broad, side, True) for side in (-1, 1)]
    other = known & ~water & (strongest(broad - usual) > DISTINCT)
    # Whatever stands on a road cuts it in two.
    joined = cv2.morphologyEx(other.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 9), np.uint8))
    labels, _ = ndimage.label(joined)
    for index, box in enumerate(ndimage.find_objects(labels), 1):
        road = (labels == index) & other
        if box[1].stop - box[1].start > CROSSING * labels.shape[1] and not site.style.monochrome:
            ribbons += [_onwards(site, road, broad, side, False) for side in (-1, 1)]
    return [ribbon for ribbon in ribbons if ribbon]


def _onwards(site: Site, mask: Mask, broad: Picture, side: int, wet: bool) -> Ribbon | None:
    """From where `mask` meets one side of the frame. It curves round to leave sideways."""
    view, strip = site.view, max(2, mask.shape[1] // 16)
    edge = np.s_[:, :strip] if side < 0 else np.s_[:, -strip:]
    rows = np.flatnonzero(mask[edge].mean(axis=1) > 0.3)
    if len(rows) < 2:
        return None
    ends = np.array([rows[0], rows[-1] + 1]) * view.size[1] / len(mask)
    column = np.full(2, view.size[0] * (side > 0))
    ends = np.maximum(ends, view.foot_row(column))
    far, near = view.unproject(np.column_stack([column, ends]), view.ground_depth(ends))[:, ::2]
    widths = STREAM_WIDTHS if wet else ROAD_WIDTHS
    half = (near[1] - far[1]) / 2
    if half < widths[0] and not wet:
        return None
    along = np.arange(0, LENGTH, STEP)
    wander = wet * 0.5 * np.sin(along / 1.7) * ramp(along, 0, 3) - wet * 0.15 * along
    spine = (far + near) / 2 + np.column_stack([side * along, wander])
    halves = half + (np.clip(half, *widths) - half) * ramp(along, 0, 3)
    return Ribbon(spine, halves.clip(0.2), commonest(broad[edge][mask[edge]]), wet)
