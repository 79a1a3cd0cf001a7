"""Measures how a panel's frame is ruled, and rules the same frame round another picture."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Rgb
from inkwalk.schema import Panel

REACH = 0.025
"""A frame lies within this share of the panel's size from its polygon."""
LEAST_REACH = 5
LINE_CONTRAST = 35
"""Grey levels by which a ruled line is darker than the drawing inside it."""


@dataclass(frozen=True)
class Side:
    depths: Int[Array, "height width"]
    """Each pixel's distance in from this side. Those outside it count as 0."""
    bands: Float[Array, "depths 3"]
    """The colour at each depth, through the gutter and the line. None for an open side."""


def measure_frame(page: Rgb, panel: Panel) -> list[Side]:
    x, y, width, height = panel.box
    printed = page[y : y + height, x : x + width]
    reach = max(LEAST_REACH, round(REACH * min(width, height)))
    corners = np.array(panel.polygon) - (x, y)
    rows, columns = np.indices((height, width)) + 0.5
    sides = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        normal = (end - start)[::-1] * (-1, 1) / max(np.linalg.norm(end - start), 1e-6)
        normal *= np.sign(normal @ (corners.mean(axis=0) - start))
        depths = (
            ((columns - start[0]) * normal[0] + (rows - start[1]) * normal[1]).clip(0).astype(int)
        )
        rings = [printed[depths == depth] for depth in range(reach + 1)]
        bands = np.array([np.median(ring, axis=0) if len(ring) else [255] * 3 for ring in rings])
        greys = bands.mean(axis=1)
        line = np.flatnonzero(greys < greys[-1] - LINE_CONTRAST)
        sides.append(Side(depths, bands[: line.max(initial=-1) + 1]))
    return sides


def rule_frame(picture: Rgb, frame: list[Side]) -> Rgb:
    """Straight bands of flat colour along each ruled side; nothing of the drawing is copied."""
    ruled = picture.copy()
    for side in frame:
        within = side.depths < len(side.bands)
        ruled[within] = side.bands[side.depths[within]]
    return ruled
