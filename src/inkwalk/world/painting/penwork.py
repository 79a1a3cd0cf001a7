"""A picture's ink lines as long, thin dabs, which stay crisp on a fraction of the splats."""

import cv2
import numpy as np
from skimage.morphology import skeletonize

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import Picture, Plane, blur, mix, overlaid
from inkwalk.world.painting.dabs import Dabs

WIDEST_LINE = 5
"""In pixels. Anything broader is a fill."""
FAINTEST = 0.05
TILES = (24, 12, 6, 3)
"""Lines are cut at tiles of each size in turn, until their pieces are straight."""
STRAIGHT = 0.5
"""How far, in pixels, the line under a stroke may stray from it."""
OVERLAP = 1.45
"""Strokes taper, so they reach past the ends of their pieces to join up."""
BITE = 1.12
"""A stroke is darkest only in its middle, so its ink is stronger than its line's."""
PEN = 0.33
"""A stroke's standard deviation, as a share of its line's width."""


def lift_lines(picture: Picture, care: Plane, count: int) -> tuple[Dabs, Picture]:
    """The `count` strokes that matter most, and the picture without them."""
    brush = np.ones((WIDEST_LINE, WIDEST_LINE), np.uint8)
    fills = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, brush)
    darkness = cv2.cvtColor(fills - picture, cv2.COLOR_RGB2GRAY)
    peak = cv2.dilate(darkness, np.ones((3, 3), np.uint8))
    inked = (darkness > np.maximum(FAINTEST, 0.6 * peak)) & (care > 0)
    rows, columns = np.nonzero(skeletonize(inked))
    owners = _straight_pieces(rows, columns, inked.shape)

    worth = np.bincount(owners, darkness[rows, columns] * care[rows, columns])
    chosen = np.zeros(len(worth), bool)
    chosen[np.argsort(-worth, kind="stable")[:count]] = True
    rows, columns, owners = (values[chosen[owners]] for values in (rows, columns, owners))
    owners = (np.cumsum(chosen) - 1)[owners]

    centres, tangents, lengths, _ = _moments(rows, columns, owners)
    # A line's darkness, summed across it, over its darkness in the middle.
    breadth = cv2.blur(darkness, (3, 3))[rows, columns] * 3 / darkness[rows, columns]
    widths = PEN * _means(breadth, owners).clip(1, 3)
    inks = mix(fills[rows, columns], picture[rows, columns], BITE)
    strokes = Dabs(
        centres + 0.5,
        tangents * np.maximum(OVERLAP * lengths, widths)[:, None],
        tangents[:, ::-1] * [-1, 1] * widths[:, None],
        np.column_stack([_means(channel, owners) for channel in inks.clip(0).T]),
        np.ones(len(centres)),
    )
    lifted = np.zeros(inked.shape, np.uint8)
    lifted[rows, columns] = 1
    share = 0.85 * blur(cv2.dilate(lifted, brush), 0.8)
    return strokes, overlaid(picture, fills, share)


def _straight_pieces(rows: Array, columns: Array, shape: tuple[int, ...]) -> Array:
    """For each pixel of the lines, the number of its piece."""
    owners, todo, taken = np.zeros(len(rows), np.intp), np.arange(len(rows)), 0
    for tile in TILES:
        # A blank row and column between tiles keeps their pieces apart.
        y, x = rows[todo] + rows[todo] // tile, columns[todo] + columns[todo] // tile
        spaced = np.zeros([side + side // tile + 1 for side in shape], np.uint8)
        spaced[y, x] = 1
        labels = cv2.connectedComponents(spaced)[1][y, x] - 1
        strays = _moments(rows[todo], columns[todo], labels)[3]
        straight: Mask = (strays < STRAIGHT) | (tile == TILES[-1])
        done = straight[labels]
        owners[todo[done]] = taken + (np.cumsum(straight) - 1)[labels[done]]
        todo, taken = todo[~done], taken + int(straight.sum())
    return owners


def _means(values: Array, owners: Array) -> Array:
    return np.asarray(np.bincount(owners, values) / np.bincount(owners))


def _moments(rows: Array, columns: Array, owners: Array) -> tuple[Array, Array, Array, Array]:
    """Each piece's centre, direction, and standard deviations along and across."""
    centres = np.column_stack([_means(columns, owners), _means(rows, owners)])
    x, y = columns - centres[owners, 0], rows - centres[owners, 1]
    xx, yy, xy = (_means(product, owners) for product in (x * x, y * y, x * y))
    heading, excess = 0.5 * np.arctan2(2 * xy, xx - yy), np.hypot(xx - yy, 2 * xy)
    along, across = (np.sqrt((xx + yy + sign * excess).clip(0) / 2) for sign in (1, -1))
    return centres, np.column_stack([np.cos(heading), np.sin(heading)]), along, across
