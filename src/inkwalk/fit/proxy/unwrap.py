"""Packs a mesh's charts into the unit square, all at one scale."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.fit.proxy.charts import lay_charts
from inkwalk.fit.proxy.mesh import Mesh

GUTTER = 0.003
"""Between charts, as a share of the square: three texels of a picture 1024 wide."""

TRIAL_WIDTHS = np.geomspace(1, 1.5, 8)
"""Multiples of the side of the least square that could hold the charts' boxes."""


def unwrap(mesh: Mesh) -> tuple[Float[Array, "faces 3 2"], float]:
    """The uv of each corner, with v running down, and the world's length of one unit of uv."""
    charts, corners = lay_charts(mesh)
    corners = corners * [1, -1]
    low, high = np.full((2, charts.max() + 1, 2), np.inf)
    high = -high
    np.minimum.at(low, charts, corners.min(axis=1))
    np.maximum.at(high, charts, corners.max(axis=1))
    gutter = GUTTER * np.sqrt((high - low).prod(axis=1).sum())
    boxes = high - low + gutter
    least = max(np.sqrt(boxes.prod(axis=1).sum()), boxes.max())
    places = min(
        (_shelved(boxes, least * k) for k in TRIAL_WIDTHS), key=lambda p: (p + boxes).max()
    )
    side = float((places + boxes).max())
    return (corners + (places + gutter / 2 - low)[charts, None]) / side, side


def _shelved(boxes: Float[Array, "charts 2"], width: float) -> Float[Array, "charts 2"]:
    """Tallest first, each in the first free rectangle that takes it, which is then cut in two."""
    places = np.empty_like(boxes)
    free = np.zeros((len(boxes) + 1, 4))
    free[0, 2:] = width, np.inf
    for count, chart in enumerate(np.argsort(-boxes[:, 1], kind="stable"), 1):
        across, down = boxes[chart]
        fitting = np.flatnonzero((free[:count, 2] >= across) & (free[:count, 3] >= down))
        chosen = fitting[free[fitting, 1].argmin()]
        left, top, room_across, room_down = free[chosen]
        places[chart] = left, top
        free[chosen] = left + across, top, room_across - across, down
        free[count] = left, top + down, room_across, room_down - down
    return places
