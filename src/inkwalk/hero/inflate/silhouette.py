"""A silhouette's medial axis, and what sticks out from its bulk. Points are (column, row)."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage
from skimage.graph import MCP_Geometric

from inkwalk.arrays import Array, Mask
from inkwalk.hero.surfaces.drawing import MAP_SIDE
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.ink.rasters import blur, connected_to

Point = Float[Array, "2"]
Path = Float[Array, "points 2"]

SPECK = 60
"""In pixels. A smaller hole or island is a slip of the pen."""
BULK = 0.5
"""The bulk is what a disc can sweep whose radius is this share of the largest that fits."""
SHORTEST_BRANCH = 0.04 * MAP_SIDE
SHORTEST_FORK = 0.13 * MAP_SIDE
"""What leaves another branch and is shorter than this is a finger or a heel."""
PROMINENCE = 1.9
"""A branch's length over its radius. The corner of a box has √2."""
MOST_BRANCHES = 32
TAPER = 0.2
"""The radius that a wedge, such as a star's point, loses for each pixel of its length."""
SLENDER = 3.0
"""The length over the radius from which a branch can swing freely."""
FLARE = 1.15
"""A limb ends where its radius has grown by this much, which is just inside the trunk."""


@dataclass(frozen=True)
class Branch:
    """From its root in the trunk to its tip."""

    path: Path
    radius: float
    slender: bool
    """Otherwise it is a lobe of the trunk."""

    @cached_property
    def lengths(self) -> Float[Array, " points"]:
        return lengths_along(self.path)

    @property
    def length(self) -> float:
        return float(self.lengths[-1])

    def at(self, share: float) -> Point:
        return np.array([np.interp(share * self.length, self.lengths, row) for row in self.path.T])

    def gap(self, point: Point) -> float:
        return float(np.linalg.norm(self.path - point, axis=1).min())


class Silhouette:
    """Every route starts at `centre`, the middle of the largest disc that holds the face."""

    def __init__(self, mask: Mask, face: Point) -> None:
        self.mask = _tidied(mask, face)
        self.depth = blur(distance_inside(self.mask), 1.0) * self.mask
        rows, columns = np.indices(mask.shape)
        short = np.maximum(np.hypot(columns - face[0], rows - face[1]) - self.depth, 0)
        self.centre = _peak(np.where(self.mask, self.depth - 10 * short, -np.inf))
        self.deepest = _peak(self.depth)
        # Gaps are dear but can be crossed, so that a limb that is drawn apart still belongs.
        self._routes = MCP_Geometric(1 / (self.depth.astype(float) + 0.3) ** 2)
        self._routes.find_costs([_index(self.centre)])
        swept = self.depth >= (radius := BULK * self.depth.max())
        trunk = self.discs(self.route(self.deepest))
        self.bulk: Mask = (distance_inside(~connected_to(swept, trunk)) <= radius) & self.mask

    def radii(self, path: Path) -> Float[Array, " points"]:
        return sample(self.depth, np.atleast_2d(path))

    def route(self, end: Point) -> Path:
        """Along the medial axis."""
        return np.array(self._routes.traceback(_index(end)), float)[:, ::-1]

    def discs(self, path: Path, swell: float = 1.0, margin: float = 0.0) -> Mask:
        """What the largest discs along a path cover."""
        covered = np.zeros(self.mask.shape, np.uint8)
        for point, radius in zip(path, swell * self.radii(path) + margin, strict=True):
            cv2.circle(covered, _index(point)[::-1], round(radius), 1, -1)
        return covered > 0

    def extremities(self) -> list[Path]:
        """The route to each tip, the furthest first."""
        walk = MCP_Geometric(np.where(self.mask, 1.0, 4.0))
        away = walk.find_costs(np.argwhere(self.bulk & (distance_inside(self.bulk) < 2)))[0]
        away *= self.mask & ~self.bulk
        routes, claimed = [], np.zeros_like(self.mask)
        for _ in range(MOST_BRANCHES):
            if away.max() < SHORTEST_BRANCH:
                break
            route = self.route(_peak(away))
            free = beyond(route, self.bulk)
            own = beyond(free, claimed)
            least = SHORTEST_FORK if len(own) < len(free) else PROMINENCE * self.radii(own)[0]
            if lengths_along(own)[-1] > least:
                routes.append(route)
                claimed |= self.discs(own, margin=1) & ~self.discs(free[:1], 2.0)
            away[self.discs(own, 1.4, 4)] = 0
        return routes

    def branch(self, route: Path, trunk: Mask) -> Branch:
        """The part of a route that is outside the trunk."""
        path = beyond(route, trunk)
        radii, lengths = self.radii(path), lengths_along(path)
        start, middle, end = np.interp(np.array([0.2, 0.4, 0.6]) * lengths[-1], lengths, radii)
        radius = float(np.median(radii[lengths <= 0.6 * lengths[-1]]))
        wedge = min(start - middle, middle - end) > TAPER * 0.2 * lengths[-1]
        slender = not wedge and lengths[-1] > SLENDER * radius
        if slender:
            inner = route[max(len(route) - len(path) - round(radius), 0) :]
            narrow = self.radii(inner) <= FLARE * radius
            path = inner[min(narrow.argmax(), len(inner) - len(path) // 2 - 1) :]
        else:
            path = route[max(len(route) - len(path) - round(0.7 * radii[0]), 0) :]
            radius = float(radii[0])
        path = ndimage.gaussian_filter1d(path, 2, axis=0, mode="nearest")
        return Branch(path, max(radius, 1.5), bool(slender))


def beyond(path: Path, region: Mask) -> Path:
    """From the path's last point in the region."""
    columns, rows = np.rint(path).astype(int).T
    return path[np.flatnonzero(region[rows, columns]).max(initial=0) :]


def lengths_along(path: Path) -> Float[Array, " points"]:
    return np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())


def _tidied(mask: Mask, face: Point) -> Mask:
    """Without specks, and with an empty head filled in. A loop of arm and trunk stays open."""
    # The eyes in an empty head are islands in its hole, and are filled in with it.
    islands, sizes = _islands(mask)
    main = islands == sizes.argmax()
    holes, _ = ndimage.label(ndimage.binary_fill_holes(mask) & ~main)
    filled = np.bincount(holes.ravel()) < SPECK
    column, row = np.clip(face, 0, np.array(mask.shape[::-1]) - 1)
    filled[holes[_index(np.array([column, row]))]] = True
    islands, sizes = _islands(mask | (filled[holes] & (holes > 0)))
    return np.asarray((sizes >= min(SPECK, sizes.max()))[islands])


def _islands(mask: Mask) -> tuple[Array, Array]:
    """Each pixel's island, and their sizes. The sea is number 0, and has none."""
    islands, _ = ndimage.label(mask, np.ones((3, 3)))
    return islands, np.bincount(islands[mask], minlength=1)


def _peak(values: Float[Array, "height width"]) -> Point:
    return np.array(np.unravel_index(values.argmax(), values.shape)[::-1], float)


def _index(point: Point) -> tuple[int, int]:
    return round(point[1]), round(point[0])
