"""The outlines of panels that a reader moves, cuts or joins."""

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.ops import split

from inkwalk.errors import InkwalkError
from inkwalk.schema import Panel, Point

LEAST_SIDE = 24  # Pixels. Anything thinner is a slip of the hand.
JAG = 0.01  # Of the joined panels' size: a step this small in their outline is straightened.


def shape_of(panel: Panel) -> Polygon:
    return _largest(shapely.make_valid(Polygon(panel.polygon)))


def panel_of(shape: Polygon) -> Panel:
    left, top, right, bottom = map(round, shape.bounds)
    corners = np.array(shapely.orient_polygons(shape).exterior.coords[:-1]).round(1)
    polygon = np.roll(corners, -corners.sum(axis=1).argmin(), axis=0).tolist()
    return Panel(box=(left, top, right - left, bottom - top), polygon=polygon)


def on_page(corners: list[Point], size: tuple[int, int]) -> Polygon:
    shape = Polygon(np.clip(corners, 0, size))
    if not _is_roomy(_largest(shapely.make_valid(shape))):
        raise InkwalkError(f"That panel is too small. Make it {LEAST_SIDE} pixels across or more.")
    if not shape.is_valid:
        raise InkwalkError("That panel's edges would cross. Move its corners one at a time.")
    return shape


def likeness(a: Polygon, b: Polygon) -> float:
    return float(a.intersection(b).area / a.union(b).area)


def holds(shape: Polygon, box: tuple[int, int, int, int]) -> bool:
    """Whether the middle of the box lies in it."""
    x, y, width, height = box
    return bool(shapely.intersects_xy(shape, x + width / 2, y + height / 2))


def cut(shapes: list[Polygon], line: tuple[Point, Point]) -> tuple[int, list[Polygon]]:
    """The shape that most of the line lies in (of equals, the topmost), and its two parts."""
    lengths = [round(shape.intersection(LineString(line)).length) for shape in shapes]
    index = max(reversed(range(len(shapes))), key=lengths.__getitem__)
    if lengths[index] > 0:
        start, end = np.array(line)
        reach = (end - start) * shapes[index].length / np.linalg.norm(end - start)
        parts = split(shapes[index], LineString([start - reach, end + reach])).geoms
        if len(roomy := [part for part in parts if _is_roomy(part)]) > 1:
            return index, roomy
    raise InkwalkError("That line does not cut a panel in two. Draw it across the panel.")


def joined(a: Polygon, b: Polygon, others: list[Polygon]) -> Polygon:
    """Both, and the gutter between them."""
    jag = JAG * np.sqrt(a.area + b.area)
    reach = a.distance(b) + 4 * jag  # More than the gap, since a gutter may widen.
    both = a.union(b)
    closed = both.buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre")
    gutter = closed.difference(both)
    if not isinstance(closed, Polygon) or any(
        gutter.intersection(other).area > other.area / 4 for other in others
    ):
        raise InkwalkError("Those panels are not side by side. Merge a panel with its neighbour.")
    return Polygon(closed.exterior).simplify(jag)


def _is_roomy(shape: Polygon) -> bool:
    return not shape.buffer(-LEAST_SIDE / 2 + 1).is_empty


def _largest(geometry: shapely.Geometry) -> Polygon:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    polygons = [part for part in parts if isinstance(part, Polygon)]
    return max(polygons, key=lambda part: part.area, default=Polygon())
