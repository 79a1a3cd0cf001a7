"""Panels that lie on another: a closed frame whose lines stop at its corners."""

from collections.abc import Iterator

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.comic.panels import regions
from inkwalk.comic.panels.paper import Sheet
from inkwalk.comic.panels.regions import Polygon
from inkwalk.comic.panels.rulings import Ruling
from inkwalk.comic.panels.seams import Seams

SQUARE = np.cos(np.radians(4))
MIN_SIDE = 0.12  # Of a unit.
MAX_SHARE = 0.5  # Of the host.
ARM = (6, 36)  # Pixels from a corner, between which a line is looked for on either side of it.
WHOLE_SIDE = 0.8
ON_FRAME = 0.012  # Of a unit: a side so near the host's frame is that frame.
LIKELY_BORDER = 0.55  # A window has a frame too, but the border network thinks less of it.
PEN = 0.01  # Of a unit: wider than the strokes of letters.
FLAT = 30  # Levels of lightness.
MAX_FLAT_SHARE = 0.85  # Without its letters, a caption or a sign is one colour.


def find_insets(
    panels: list[Polygon], rulings: list[Ruling], sheet: Sheet, seams: Seams
) -> list[Polygon]:
    found: list[Polygon] = []
    low, high = (np.array([end(one, axis=0) for one in panels]) for end in (np.min, np.max))
    for frame in sorted(_closed_frames(rulings, sheet), key=regions.area, reverse=True):
        centre = frame.mean(axis=0)
        near = [panels[i] for i in np.flatnonzero(((low < centre) & (centre < high)).all(axis=1))]
        hosts = [one for one in near + found if _depth(centre, one) > 0]
        if len(hosts) == 1 and _is_inset(frame, hosts[0], sheet, seams):
            found.append(frame)
    return found


def without_captions(parts: list[Polygon], sheet: Sheet) -> list[Polygon]:
    """Of the parts of one region, one that lies on another has to hold a picture."""
    return [
        part
        for part in parts
        if _is_picture(part, sheet)
        or not any(
            regions.area(other) > regions.area(part) and _depth(part.mean(axis=0), other) > 0
            for other in parts
        )
    ]


def _is_inset(frame: Polygon, host: Polygon, sheet: Sheet, seams: Seams) -> bool:
    if not sheet.fits_panel(frame) or regions.area(frame) > MAX_SHARE * regions.area(host):
        return False
    sides = zip(frame, np.roll(frame, -1, axis=0), strict=True)
    free = [(a, b) for a, b in sides if _depth((a + b) / 2, host) > ON_FRAME * sheet.unit]
    chances = [seams.along(*side) for side in free]
    if len(free) == 4:
        return bool(np.mean(chances) > LIKELY_BORDER and _is_picture(frame, sheet))
    # A door or a van that the frame cuts off has three sides too, so each has to be likely.
    return len(free) == 3 and min(chances) > LIKELY_BORDER and _is_picture(frame, sheet)


def _is_picture(frame: Polygon, sheet: Sheet) -> bool:
    (left, top), (right, bottom) = np.percentile(frame, [0, 100], axis=0).clip(0).astype(int)
    picture = sheet.lightness[top:bottom, left:right]
    margin = min(picture.shape) // 10
    picture = np.ascontiguousarray(picture[margin:-margin, margin:-margin])
    pen = np.ones((round(PEN * sheet.unit) | 1,) * 2)
    ground = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, pen)
    return bool((np.abs(ground - np.median(ground)) < FLAT).mean() < MAX_FLAT_SHARE)


def _closed_frames(rulings: list[Ruling], sheet: Sheet) -> Iterator[Polygon]:
    """From each true corner to the one across from it, with a third between them."""
    level, plumb = (_Lines([r for r in rulings if abs(r.heading[a]) > SQUARE], a) for a in (0, 1))
    if not level.count or not plumb.count:
        return
    offsets = plumb.starts - level.starts[:, None]
    normals = plumb.headings[:, ::-1] * (1, -1)
    across = (offsets * normals).sum(axis=2) / (level.headings @ normals.T)
    points = level.starts[:, None] + across[..., None] * level.headings[:, None]
    down = ((points - plumb.starts) * plumb.headings).sum(axis=2)
    rows, columns = np.indices(across.shape)
    top_left, top_right, bottom_left, bottom_right = (
        level.ends_at(rows, across, x) & plumb.ends_at(columns, down, y)
        for y in (1, -1)
        for x in (1, -1)
    )
    near, far = np.argwhere(top_left), np.argwhere(bottom_right)
    (top, left), (bottom, right) = near.T[:, :, None], far.T[:, None]
    size = (points[bottom, right] - points[top, left]).min(axis=2) / sheet.unit
    is_frame = (size > MIN_SIDE) & (top_right[top, right] | bottom_left[bottom, left])
    for row in (top, bottom):
        is_frame &= level.share(row, across[row, left], across[row, right]) > WHOLE_SIDE
    for column in (left, right):
        is_frame &= plumb.share(column, down[top, column], down[bottom, column]) > WHOLE_SIDE
    for first, second in np.argwhere(is_frame):
        (y0, x0), (y1, x1) = near[first], far[second]
        yield points[[y0, y0, y1, y1], [x0, x1, x1, x0]]


class _Lines:
    """Rulings along one axis, all headed the same way."""

    def __init__(self, rulings: list[Ruling], axis: int) -> None:
        self.count = len(rulings)
        self.starts, self.headings = np.zeros((2, self.count, 2))
        self._totals = np.zeros((self.count, max((len(r.edge) for r in rulings), default=0) + 1))
        for index, ruling in enumerate(rulings):
            way, length = int(np.sign(ruling.heading[axis])), len(ruling.edge)
            self.starts[index] = ruling.start + (way < 0) * (length - 1) * ruling.heading
            self.headings[index] = way * ruling.heading
            self._totals[index, 1 : length + 1] = ruling.edge[::way]
        self._totals = self._totals.cumsum(axis=1)

    def share(self, lines: Array, first: Array, last: Array) -> Array:
        """How much of each stretch is an edge."""
        low, high = (end.clip(0, self._totals.shape[1] - 1).astype(int) for end in (first, last))
        covered = np.abs(self._totals[lines, high] - self._totals[lines, low])
        return np.asarray(covered / np.maximum(np.abs(last - first), 1))

    def ends_at(self, lines: Array, places: Array, way: int) -> Array:
        """Whether each runs from that place one way, and not the other."""
        ahead, behind = (
            self.share(lines, places + side * ARM[0], places + side * ARM[1])
            for side in (way, -way)
        )
        return np.asarray((ahead > 0.7) & (behind < 0.5))


def _depth(point: Array, polygon: Polygon) -> float:
    return cv2.pointPolygonTest(polygon.astype(np.float32), point.tolist(), measureDist=True)
