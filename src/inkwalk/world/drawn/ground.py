"""The drawn ground, where the artist put it, fading out past the frame."""

import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.ink.brush import UP
from inkwalk.ink.outpaint import outpaint
from inkwalk.ink.rasters import (
    Points,
    Positions,
    as_picture,
    grow,
    mix,
    mottle,
    ramp,
    sample,
)
from inkwalk.splats import Gaussians, concatenate, discs
from inkwalk.world.drawn.background import Background
from inkwalk.world.drawn.tufts import STANDING, rooted_rows, standing_strokes
from inkwalk.world.painting.dabs import Dabs, Surface, paint, wash
from inkwalk.world.survey.site import Site, on_ground

MARGIN = 0.16
"""The drawn ground runs on past the frame, and fades out, over this share of the panel."""
MARGIN_CARE = 0.5


def drawn_ground(site: Site, background: Background, budget: int, care: Array) -> Gaussians:
    view = site.view
    margin = round(MARGIN * site.drawing.span)
    first = max(0, int(view.wall_foot[:, 1].min()) - 2)
    padding = ((0, margin), (margin, margin))
    rows, columns = (
        np.arange(first, view.size[1] + margin),
        np.arange(-margin, view.size[0] + margin),
    )
    mask = rows[:, None] + 1.5 > view.foot_row(columns + 0.5)
    ground, plain = view.ground_mask()[first:], background.plain[first:]
    picture = outpaint(as_picture(background.ground[first:]), ground, plain & ground, margin)

    def surface(points: Points, behind: Array) -> Positions:
        below = np.maximum(points[:, 1] - view.horizon, 1)
        return view.unproject(points, view.ground_depth(points[:, 1]) * (1 + behind / below))

    def standing(dabs: Dabs) -> Surface:
        roots = rooted_rows(dabs.centres, view.horizon, view.size[0] / 2)
        return lambda points, behind: view.unproject(
            points, view.ground_depth(mix(points[:, 1], roots, STANDING) + 1 - behind / 4)
        )

    care = np.pad(care[first:], padding, constant_values=MARGIN_CARE)
    layers = []
    if site.style.grassy:
        dry = ~np.pad(grow(site.drawing.water, 6)[first:], padding, "edge")
        strokes, bare = standing_strokes(picture, mask & dry)
        share = min(0.7, 2.5 * strokes.sum() / mask.sum())
        layers.append((paint(picture, strokes, round(share * budget), 2, care), True))
        picture, budget = bare, round((1 - share) * budget)
    layers += [(paint(picture, mask, budget, 4, care), False), (wash(picture, mask, 8), False)]
    parts = []
    for dabs, stands in layers:
        dabs = dabs.moved((-margin, first))
        past = np.linalg.norm(np.maximum(-dabs.centres, dabs.centres - view.size).clip(0), axis=1)
        ragged = past / margin * (1 + 0.3 * mottle(dabs.centres * [1, 3], 0.8 * margin, 5))
        opacities = ramp(np.maximum(ragged, past / margin - 0.1), 0.9, 0.15) ** 2
        dabs, opacities = dabs[opacities > 0.04], opacities[opacities > 0.04]
        parts.append(dabs.lay(standing(dabs) if stands else surface, opacities))
    return concatenate(parts)


def hidden_shadow(site: Site, footprint: Points, standing: Mask) -> Gaussians:
    """The part of a contact shadow that darkens none of the ground that the artist drew."""
    pool = contact_shadow(site, footprint)
    hidden = np.ones(len(pool), bool)
    for reach in (*np.moveaxis(pool.axes, 2, 0)[:2], *np.moveaxis(-pool.axes, 2, 0)[:2]):
        edge = pool.means + 1.5 * reach
        covered = sample(standing.astype(np.float32), site.view.project(edge)) > 0.5
        hidden &= covered | ~site.view.sees(edge)
    return pool[hidden]


def contact_shadow(site: Site, footprint: Points) -> Gaussians:
    """A soft pool under whatever stands on these x and z."""
    centre = footprint.mean(axis=0)
    offsets = footprint - centre
    spread_axes = np.linalg.cholesky(offsets.T @ offsets / len(offsets) + 0.004 * np.eye(2))
    grid = np.mgrid[-2:2:13j, -2:2:13j].reshape(2, -1).T
    grid = grid[np.linalg.norm(grid, axis=1) <= 2]
    strength = 0.075 * ramp(np.linalg.norm(grid, axis=1), 2.3, 0.6)
    shadow = site.style.shade(site.style.ground, 0.9)[None]
    unit_pool = discs(on_ground(grid, 0.012), UP, 0.27, shadow, strength)
    placing = np.eye(4)
    placing[np.ix_([0, 2], [0, 2])], placing[[0, 2], 3] = spread_axes, centre
    return unit_pool.transformed(placing)
