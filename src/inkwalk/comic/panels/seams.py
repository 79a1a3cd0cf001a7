"""The border network's second opinion: seams that the cuts missed, and cuts through a picture."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic.panels import regions
from inkwalk.comic.panels.paper import Sheet
from inkwalk.comic.panels.regions import Polygon
from inkwalk.vision.borders import RIM_CELLS, panel_chances

LIKELY, SURE = 0.5, 0.8
NECK = 5  # Cells. A core is parted where it is narrower.
FLOOD_LEVELS = (0.8, 0.65, 0.5, 0.35, 0.2, 0.1, 0.05, 0.02, 0.005, 0.0)
LEAST_SEED = 20  # Cells.
# The mean chance of a core along the line between two regions. The network also sees seams in
# door posts and horizons, though less surely, so it has to be very sure to overrule the cuts.
SEAM = 0.05
RAGGED_SEAM = 0.15  # In a region that does not look like one panel anyway.
NO_SEAM = 0.7
RAGGED_BARE, RAGGED_FRAMED = 0.1, 0.8  # Shares of a region that are paper, and of its outline.
FILLS = 0.92  # Of a hull or a box, that a shape covers when it is that hull or box.

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Seams:
    def __init__(self, page: Rgb, sheet: Sheet) -> None:
        self._sheet = sheet
        self._core, self._panel = np.moveaxis(panel_chances(page, sheet.unit), 2, 0).copy()
        self._lowest = cv2.erode(self._core, np.ones((3, 3)))
        self._cell = np.divide(page.shape[1::-1], self._core.shape[::-1])

    def along(self, start: Float[Array, "2"], end: Float[Array, "2"]) -> float:
        """How likely a border runs between two points of the page."""
        points = (np.linspace(start, end, 32) / self._cell).astype(int)
        x, y = points.clip(0, np.array(self._core.shape[::-1]) - 1).T
        return 1 - float(self._lowest[y, x].mean())

    def is_in_panel(self, region: Polygon) -> bool:
        inside, window = self._cells_of(region)
        return bool(inside.any() and self._panel[window][inside].mean() > LIKELY)

    def split(self, region: Polygon) -> list[Polygon]:
        inside, window = self._cells_of(region)
        core = np.where(inside, self._core[window], 0)
        seeds = cv2.erode((core > SURE).view(np.uint8), np.ones((NECK, NECK)))
        _, seeds, stats, _ = cv2.connectedComponentsWithStats(seeds, connectivity=4)
        seeds[stats[:, cv2.CC_STAT_AREA].take(np.asarray(seeds, int)) < LEAST_SEED] = 0
        if len(np.unique(seeds)) < 3:
            return [region]
        is_ragged = (self._panel[window][inside] < LIKELY).mean() > RAGGED_BARE
        is_ragged |= self._sheet.framed_share(region) < RAGGED_FRAMED
        owners = _flooded(seeds, core) * inside
        owners = _merged(owners, core, RAGGED_SEAM if is_ragged else SEAM)[owners]
        corner = np.array([window[1].start, window[0].start])
        outlines = [
            _outline((owners == one) & (core > LIKELY)) for one in np.unique(owners[seeds > 0])
        ]
        parts = [_inside((one + corner + 0.5) * self._cell - 0.5, region) for one in outlines]
        parts = [part for part in parts if self._sheet.fits_panel(part)]
        return parts if len(parts) > 1 else [region]

    def rejoin(self, pieces: list[Polygon]) -> list[Polygon]:
        """Undoes cuts along a line that is part of a picture."""
        owners = np.zeros(self._core.shape, np.uint16)
        for number, piece in enumerate(pieces, 1):
            inside, window = self._cells_of(piece)
            owners[window][inside] = number
        owners = np.where(
            owners, owners, cv2.dilate(owners, np.ones((2, 2)))
        )  # Only those that touch.
        names = _merged(owners, self._lowest, NO_SEAM, len(pieces))[1:]
        groups = [[pieces[i] for i in np.flatnonzero(names == name)] for name in np.unique(names)]
        return [one[0] if len(one) == 1 else _shape_round(np.concatenate(one)) for one in groups]

    def _cells_of(self, region: Polygon) -> tuple[Mask, tuple[slice, slice]]:
        inside, (x, y) = regions.crop(
            np.ones_like(self._core, bool), (region + 0.5) / self._cell - 0.5
        )
        return inside, (slice(y, y + inside.shape[0]), slice(x, x + inside.shape[1]))


def _flooded(seeds: Array, core: Array) -> Array:
    """Each seed grown until it meets another, through the likeliest cells first."""
    owners = seeds.astype(np.uint16)
    for level in FLOOD_LEVELS:
        allowed = core > level
        while (
            fresh := allowed & (owners == 0) & ((grown := cv2.dilate(owners, _CROSS)) > 0)
        ).any():
            owners[fresh] = grown[fresh]
    return owners


def _merged(owners: Array, core: Array, most: float, count: int = 0) -> Array:
    """A new number for each owner, shared by neighbours with more than `most` between them."""
    names = np.arange(max(count, owners.max()) + 1)
    lengths, sums = np.zeros((2, len(names), len(names)))
    for grid, chance in ((owners, core), (owners.T, core.T)):
        meeting = (grid[1:] != grid[:-1]) & (grid[1:] > 0) & (grid[:-1] > 0)
        pairs = grid[1:][meeting], grid[:-1][meeting]
        np.add.at(lengths, pairs, 1)
        np.add.at(sums, pairs, np.minimum(chance[1:], chance[:-1])[meeting])
    lengths, sums = lengths + lengths.T, sums + sums.T
    while (means := sums / (lengths + 2)).max() > most:  # Two more, so that a touch is no join.
        kept, gone = np.unravel_index(means.argmax(), means.shape)
        for table in (lengths, sums):
            table[kept] += table[gone]
            table[:, kept] += table[:, gone]
            table[gone] = table[:, gone] = table[kept, kept] = 0
        names[names == gone] = kept
    return names


def _outline(core: Mask) -> Polygon:
    """Round a core and its rim. A core that another panel bites into gets its whole box."""
    solid = cv2.morphologyEx(core.view(np.uint8), cv2.MORPH_OPEN, np.ones((NECK, NECK)))
    shapes, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    points = np.concatenate(shapes)[:, 0].astype(float)
    is_convex = sum(map(cv2.contourArea, shapes)) > FILLS * cv2.contourArea(_hull(points))
    rim = regions.rectangle(-RIM_CELLS, -RIM_CELLS, 2 * RIM_CELLS + 1, 2 * RIM_CELLS + 1)
    points = (points[:, None] + rim).reshape(-1, 2)
    return _shape_round(points) if is_convex else regions.box_round(points)


def _shape_round(points: Array) -> Polygon:
    box, hull = regions.box_round(points), _hull(points)
    if cv2.contourArea(hull) > FILLS * regions.area(box) or len(hull) < 4:
        return box
    return _inside(_hull(cv2.approxPolyN(hull, 4)).astype(float), box)


def _hull(points: Array) -> Array:
    return np.asarray(cv2.convexHull(points.reshape(-1, 2).astype(np.float32))[:, 0])


def _inside(polygon: Polygon, region: Polygon) -> Polygon:
    for corner, normal in zip(region, regions.inward_normals(region), strict=True):
        polygon = regions.clip(polygon, corner, normal)
    return polygon
