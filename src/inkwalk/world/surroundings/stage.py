"""For a close-up: the panel stands in a frame, on a floor that is a giant comic page."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture, Points, Positions, mix
from inkwalk.splats import Gaussians, concatenate, discs
from inkwalk.world.painting.pictures import pictures_of, printed
from inkwalk.world.painting.sketch import Sketch, rectangle
from inkwalk.world.survey.site import Site, on_ground

MOUNT = 0.16
GUTTER = 0.13
DOT_SPACING = 0.13
PRINTED_WITHIN = 3.2
"""Panels of the floor this near the start hold pictures from the comic."""
PRINTED_SPLATS = 24_000


def stage_splats(site: Site, rng: np.random.Generator) -> Gaussians:
    return concatenate([_frame(site), site.unseen(_page_floor(site, rng))])


def _frame(site: Site) -> Gaussians:
    """A paper mount with a heavy ink line, on two legs."""
    view, style = site.view, site.style
    depth = float(view.wall_depth(0.0))
    corners = view.unproject(np.array([[0, view.size[1]], [view.size[0], 0]]), np.full(2, depth))
    (left, bottom, _), (right, top, _) = corners
    edge = 3 * MOUNT
    width = right - left + 2 * edge
    sketch = Sketch((width, top + edge), 0.014, style, 0.014)
    for at in (edge + 0.2, width - edge - 0.2):
        sketch.shape(rectangle(at - 0.07, 0, at + 0.07, top), style.wood)
    box = np.array([edge, bottom, width - edge, top])
    outwards = np.array([-1, -1, 1, 1])
    sketch.fill(rectangle(*(box + MOUNT * outwards + [0.07, -0.04, 0.07, -0.04])), style.ink)
    sketch.shape(rectangle(*(box + MOUNT * outwards)), style.paper, 1.6)
    sketch.fill(rectangle(*(box + 0.04 * outwards)), style.ink)
    frame = sketch.splats(
        lambda points, behind: np.column_stack(
            [points[:, 0] + left - edge, points[:, 1], -depth - 0.03 - behind]
        )
    )
    return frame[view.inset(frame.means) < 0]


def _page_floor(site: Site, rng: np.random.Generator) -> Gaussians:
    style = site.style
    corner = site.yard.corners.min(axis=0) - 1.5
    width, depth = site.yard.corners.max(axis=0) + 1.5 - corner
    sketch = Sketch((width, depth), 0.012, style, 0.035)
    sketch.shape(rectangle(0.02, 0.02, width - 0.02, depth - 0.02), style.paper)
    dots, pictures = [], pictures_of(site)
    for near, far in pairwise(np.linspace(0.3, depth - 0.3, round(depth / 2.3) + 1)):
        cuts = np.linspace(0.3, width - 0.3, round(width / 2.8) + 1)
        cuts[1:-1] += rng.uniform(-0.6, 0.6, len(cuts) - 2)
        for left, right in pairwise(cuts):
            box = np.array([left, near, right, far]) + GUTTER * np.array([1, 1, -1, -1])
            colour = style.pale(rng.choice(np.vstack([style.swatches[1:], style.accent])), 0.5)
            sketch.fill(rectangle(*box), colour)
            # Three fine lines side by side have a crisper edge than one broad one.
            for offset in (-0.01, 0.0, 0.01):
                border = rectangle(*(box + offset * np.array([1, 1, -1, -1])))
                sketch.line(np.vstack([border, border[:1]]))
            near_start = (
                np.linalg.norm((box[:2] + box[2:]) / 2 + corner - (0, 0.5)) < PRINTED_WITHIN
            )
            if near_start and pictures:
                dots.append(_printed_panel(pictures.pop(0), box + np.tile(corner, 2)))
            elif rng.random() < 0.55:
                dots.append(_screen(box, corner, mix(colour, style.shade(colour, 1), 0.35), rng))
    floor = sketch.splats(lambda points, behind: on_ground(points + corner, -0.042 - behind))
    return concatenate([floor, *dots])


def _printed_panel(art: Picture, box: Array) -> Gaussians:
    def on_floor(points: Points, behind: Array) -> Positions:
        return on_ground(points + box[:2], -0.005 - 0.5 * behind)

    return printed(art, box[2:] - box[:2], PRINTED_SPLATS, on_floor)


def _screen(box: Array, corner: Array, colour: Array, rng: np.random.Generator) -> Gaussians:
    """Printer's dots, swelling towards one side of a panel."""
    low, high = box[:2] + 0.1, box[2:] - 0.1
    grid = np.mgrid[low[0] : high[0] : DOT_SPACING, low[1] : high[1] : DOT_SPACING]
    grid[0, :, ::2] += DOT_SPACING / 2
    points = grid.reshape(2, -1).T
    slope = points @ rng.normal(size=2)
    sizes = 0.05 * (slope - slope.min()) / np.ptp(slope)
    centres, sizes = on_ground(points + corner)[sizes > 0.012], sizes[sizes > 0.012]
    return discs(centres, np.array([[0.0, 1, 0]]), 0.45 * sizes, colour[None])
