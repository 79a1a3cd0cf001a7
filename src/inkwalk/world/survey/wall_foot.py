"""The line where the drawn ground ends, and the height of a drawn ceiling."""

from itertools import pairwise

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import Points, blur, lightness, resize, sample, union
from inkwalk.world.survey.drawing import Drawing
from inkwalk.world.survey.outlines import can_stand, row_range

GRID = 48
ROWS = 80
"""A side wall's foot may leave the picture at the bottom, so the grid goes on below."""
SLANTS = (0, -4, 4, -8, 8, -14, 14)
"""Rows that the back line falls from one side to the other."""
BEND_GAIN = 0.012 * GRID**2
"""A slanting wall must explain this much more of the panel than a level one."""
NEARNESS_WEIGHTS = (0.0, 0.3)
"""Of the head's depth against its classes: out of doors, and in a room, whose floor is hidden."""
STEP_ROOM = 0.14
"""Of a figure's height: the ground goes on at least this far behind its feet."""
SNAP_REACHES = (0.03, 0.15)
CLEAR_LINE = 2.2
"""A drawn line is this many times as strong as the others nearby."""
CEILING_HEIGHTS = np.arange(2.2, 6, 0.05)
LEAST_CEILING = 0.015


def find_wall_foot(drawing: Drawing, figure: Cutout | None) -> Points:
    """The line, bent towards the viewer at either side, that best parts ground from the rest."""
    width, height = drawing.size
    costs, columns = _costs(drawing), np.arange(GRID)
    lowest, column, stride = float(GRID), GRID / 2, np.array([GRID / 2])
    if figure:
        top, bottom = row_range(figure.mask)
        lowest = (bottom - STEP_ROOM * (bottom - top)) / height * GRID
        column = np.nonzero(figure.mask)[1].mean() / width * GRID
        stride = (
            np.array(row_range(figure.mask[bottom - (bottom - top) // 6 - 1 :].T)) / width * GRID
        )
    fits: list[tuple[float, int, list[tuple[int, float]]]] = []
    for row in range(int(lowest), -1, -1):
        for slant in SLANTS:
            back = row + slant * (np.arange(GRID + 1) - column) / GRID
            if back.min() < 0:
                continue
            own = costs[np.rint(back[:-1]).astype(int), columns]
            left_cost, left = _side(costs, back, own)
            right_cost, right = _side(costs[:, ::-1], back[::-1], own[::-1])
            start, end = left[0], GRID - right[0]
            corners = [(0, left[1]), (start, back[start]), (end, back[end]), (GRID, right[1])]
            if start <= end and np.interp(stride, *np.transpose(corners)).max() <= lowest + 2:
                cost = own.sum() + left_cost + right_cost + BEND_GAIN * bool(slant)
                fits.append((cost, len(fits), corners))
    _, _, corners = min(fits, default=(0.0, 0, [(0, lowest), (GRID, lowest)]))
    return _snapped(drawing, np.array(list(dict.fromkeys(corners)), float) / GRID * (width, height))


def no_higher_than(foot: Points, row: float) -> Points:
    """Cut off by a level line, so that side walls keep their direction."""
    columns = set(foot[:, 0])
    for (x0, y0), (x1, y1) in pairwise(foot):
        if min(y0, y1) < row - 1 and row + 1 < max(y0, y1):
            columns.add(x0 + (x1 - x0) * (row - y0) / (y1 - y0))
    xs = np.array(sorted(columns))
    ys = np.maximum(np.interp(xs, *foot.T), row)
    bends = np.abs(np.diff(np.diff(ys) / np.diff(xs))) > 1e-3
    return np.asarray(np.column_stack([xs, ys])[np.r_[True, bends, True]])


def ceiling_rise(drawing: Drawing, horizon: float, foot: Points, eye: float) -> float | None:
    """The height at which a level ceiling meets the walls where the drawing has it do so."""
    free = drawing.shown & ~drawing.covered()
    evidence = (drawing.classes["ceiling"] - drawing.share("wall", "ground")) * free
    gains = np.cumsum(np.vstack([np.zeros(GRID), resize(evidence, (GRID, GRID))]), axis=0)
    below = np.interp((np.arange(GRID) + 0.5) / GRID * drawing.size[0], *foot.T) - horizon
    rows = (horizon - (CEILING_HEIGHTS[:, None] / eye - 1) * below) / drawing.size[1] * GRID
    totals = gains[np.rint(rows).clip(0, GRID).astype(int), np.arange(GRID)].sum(axis=1)
    found = drawing.kind == "indoors" and totals.max() > LEAST_CEILING * GRID**2
    return float(CEILING_HEIGHTS[totals.argmax()]) if found else None


def _costs(drawing: Drawing) -> Array:
    """What it costs for the ground to begin at each row of each column."""
    free = drawing.shown & ~drawing.covered()
    ground = drawing.classes["ground"]
    upright = drawing.share("wall", "sky", "ceiling") + 0.7 * drawing.classes["plant"]
    if drawing.feet is not None:
        level = ~drawing.raised()
        ground, upright = (ground + 2 * level) / 3, (upright + 2 * ~level) / 3
    fixed = [c.mask for c in drawing.cutouts if not can_stand(c.mask, drawing.inside)]
    evidence = (ground - upright) * free - 3 * union(fixed, np.zeros_like(free))
    cells = np.pad(resize(evidence, (GRID, GRID)), ((1, ROWS - GRID), (0, 0)))
    costs = np.cumsum(cells, axis=0)
    walls = resize(drawing.classes["wall"] * free, (GRID, GRID)) ** 2 + 1e-6
    feet = resize(drawing.guessed_feet(), (GRID, GRID)) / drawing.size[1] * GRID
    wanted, sure = (walls * feet).sum(axis=0) / walls.sum(axis=0), np.tanh(walls.sum(axis=0) / 6)
    # Only its rise and fall across the picture is trusted, so it is moved on to the floor's edge.
    seen = sure * np.tanh(cells.clip(0).sum(axis=0)) + 1e-6
    wanted += np.average(costs.argmin(axis=0) - wanted, weights=seen) * min(1, seen.sum() / 8)
    weight = NEARNESS_WEIGHTS[drawing.kind == "indoors"]
    return np.asarray(costs + weight * sure * np.abs(np.arange(ROWS + 1)[:, None] - wanted))


def _side(costs: Array, back: Array, own: Array) -> tuple[float, tuple[int, float]]:
    """The best left wall: what it saves, the column where it starts, and its row at the edge."""
    corners = np.arange(6, 3 * GRID // 4, 3)[:, None, None]
    edges = np.arange(max(back[0], back[GRID // 2]) + 4, ROWS, 3)[:, None]
    columns = np.arange(corners.max())
    rows = edges + (back[corners] - edges) * ((columns + 0.5) / corners).clip(0, 1)
    changes = costs[np.rint(rows).astype(int), columns] - own[columns]
    totals = (changes @ (columns < corners).swapaxes(1, 2).astype(float))[..., 0] + BEND_GAIN
    if totals.min() >= 0:
        return 0.0, (0, back[0])
    corner, edge = np.unravel_index(totals.argmin(), totals.shape)
    return float(totals.min()), (int(corners[corner, 0, 0]), float(edges[edge, 0]))


def _snapped(drawing: Drawing, foot: Points) -> Points:
    """Each corner moves up or down a little, if that puts the line on one that is drawn."""
    grey = blur(lightness(drawing.picture), 1.5)
    edges = np.tanh(6 * np.abs(cv2.Sobel(grey, cv2.CV_32F, 0, 1))) * ~drawing.covered()
    edges = np.pad(blur(edges * drawing.shown, 1.5), ((0, 1), (0, 0)))
    columns = np.linspace(0, drawing.size[0], 200)
    for moved in (np.ones(len(foot)), *(np.eye(len(foot)) if np.ptp(foot[:, 1]) else ())):
        # A side wall is least sure where it leaves the picture.
        reach = SNAP_REACHES[int(moved[0] != moved[-1])]
        shifts = np.linspace(-1, 1, 61) * reach * drawing.size[1]
        share = np.interp(columns, foot[:, 0], moved)
        rows = np.interp(columns, *foot.T) + shifts[:, None] * share
        points = np.column_stack([np.tile(columns, len(shifts)), rows.ravel()])
        strengths = sample(edges, points).reshape(rows.shape) @ share
        if strengths.max() > CLEAR_LINE * np.median(strengths) + 0.05 * share.sum():
            foot = foot + np.outer(moved * shifts[strengths.argmax()], [0, 1])
    return foot
