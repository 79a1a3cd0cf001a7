"""Deciding which cutouts stand free of the background, and how far away."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.comic.masks import filled
from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import (
    as_picture,
    blur,
    box_round,
    bridged,
    connected_to,
    grow,
    hull_corners,
    hull_of,
    off_edge,
    shrink,
    strongest,
    union,
    unlikeness,
)
from inkwalk.world.survey.drawing import HALO, Drawing, main_parts
from inkwalk.world.survey.forms import Form, form_of
from inkwalk.world.survey.leftovers import missed_things, upright_marks
from inkwalk.world.survey.outlines import beyond_frame, can_stand, rests_on, row_range
from inkwalk.world.survey.relief import measured_depths, raised_cutouts
from inkwalk.world.survey.site import Site
from inkwalk.world.survey.uprights import bushes, poles

MOST_PIECES = 16
SHOULDERS = 0.6
"""Metres across a half-length figure, generously: a nearer one would crowd the start."""
GIANT = 1.7
"""Anything this many times life size stays in relief on the picture, and gets no legs."""
FRINGE = 0.12
"""An edge pixel this near the colour outside is background."""
NEAREST = 1.7
RELIEF = 0.35
"""How far before the wall a figure stands when it is drawn above the ground."""
SMALLEST_ALOFT = 0.008
"""Of the panel. A smaller figure above the ground would float, so it stays in the backdrop."""
NEAR_WALL = 1.3
"""A thing that would stand within this many times the wall's depth is brought before it."""
BEHIND_SUPPORT = 0.2
MOST_TURN = 0.3
"""A long thing's ends may differ in depth by this share, so that both touch the ground."""


@dataclass(frozen=True)
class Piece:
    cutout: Cutout
    depth: float
    """At its middle column."""
    turn: float = 0.0
    """How its inverse depth changes with each column, as a share."""
    footless: bool = False
    """Whether the frame or something nearer hides where it meets the ground."""
    form: Form = "round"

    def room(self, site: Site) -> float:
        """Metres between it and the wall behind."""
        columns = np.flatnonzero(self.cutout.mask.any(axis=0))
        return float(site.view.wall_depth(columns).min()) - self.depth

    def depths(self, columns: Array, middle: float) -> Array:
        return np.asarray(self.depth / (1 + self.turn * (columns - middle)).clip(0.6, 1.5))


def stand_up(site: Site) -> list[Piece]:
    """Nearest first."""
    drawing = site.drawing
    cutouts = [*drawing.cutouts, *(_missed(site) if drawing.feet is None else raised_cutouts(site))]
    cutouts = [c for c in cutouts if can_stand(c.mask, drawing.inside) and not _lies_flat(site, c)]
    cutouts = sorted(cutouts, key=lambda cutout: -cutout.mask.sum())[:MOST_PIECES]
    cutouts = _with_orphans(site, cutouts)
    pieces: list[Piece] = []
    for cutout in sorted(cutouts, key=lambda cutout: -row_range(cutout.mask)[1]):
        if piece := place_cutout(site, cutout, pieces):
            outlined = replace(cutout, mask=_outlined(drawing, cutout.mask))
            form = "seat" if is_sat_on(drawing, cutout) else form_of(cutout)
            pieces.append(replace(piece, cutout=outlined, form=form))
    return sorted(pieces, key=lambda piece: piece.depth)


def place_cutout(site: Site, cutout: Cutout, lower: list[Piece]) -> Piece | None:
    """None for a thing that belongs to the wall."""
    view, mask = site.view, cutout.mask
    columns = np.flatnonzero(mask.any(axis=0))
    foot = row_range(mask)[1]
    wall = float(view.wall_depth(columns).min())
    on_ground = float(view.ground_depth(foot))
    if (depths := measured_depths(site)) is not None:
        depth = float(np.quantile(depths[mask], 0.4))
        if depth < 0.9 * on_ground and depth < wall - RELIEF:
            hidden = beyond_frame(site.drawing.inside) | (site.drawing.covered() & ~mask)
            return Piece(cutout, max(depth, NEAREST), 0, rests_on(mask, hidden))
    if rests_on(mask, beyond_frame(site.drawing.inside)):
        if view.shows_floor and cutout.kind != "person" and on_ground < wall - RELIEF:
            return Piece(cutout, 0.96 * on_ground)
        depth = _cut_off_depth(site, cutout, min(on_ground, wall - 0.8))
        if view.shows_floor or _times_life_size(site, cutout, depth) < GIANT:
            return Piece(cutout, depth, 0, True)
        return Piece(cutout, wall - RELIEF)
    for support in lower:
        if rests_on(mask, support.cutout.mask):
            depth = min(support.depth + BEHIND_SUPPORT, on_ground, wall - RELIEF / 2)
            return Piece(cutout, depth, 0, cutout.kind == "person" and depth < 0.95 * on_ground)
    if on_ground < wall - RELIEF:
        return _on_its_feet(site, cutout, wall)
    is_figure = cutout.kind in ("person", "animal") and mask.mean() > SMALLEST_ALOFT
    return Piece(cutout, wall - RELIEF) if is_figure or on_ground < NEAR_WALL * wall else None


def is_sat_on(drawing: Drawing, cutout: Cutout) -> bool:
    """Whether the hero hides the thing's middle, rises above it and has its feet before it."""
    if drawing.hero is None or cutout.kind != "thing":
        return False
    (head, feet), (top, bottom) = row_range(drawing.hero.mask), row_range(cutout.mask)
    if top < head or feet < bottom - HALO * drawing.span:
        return False
    near = np.s_[top:bottom, box_round(cutout.mask, 4)[1]]
    hidden = bridged(cutout.mask[near], drawing.erased[near]) & drawing.hero.mask[near]
    return bool(hidden.sum() >= 0.1 * drawing.hero.mask.sum())


def _with_orphans(site: Site, cutouts: list[Cutout]) -> list[Cutout]:
    """Bits left between cutouts go to the nearest one, or they would lie smeared on the ground."""
    drawing = site.drawing
    reach, owners = 4 * HALO * drawing.span, np.zeros(drawing.inside.shape, np.uint8)
    for number, cutout in enumerate(cutouts, 1):
        owners[cutout.mask] = number
    orphans = (drawing.share("thing", "person", "animal") > 0.6) & site.view.ground_mask()
    orphans &= unlikeness(drawing.picture, site.style.ground) > 1.5 * FRINGE
    orphans &= drawing.shown & ~drawing.covered() & grow(owners > 0, reach)
    if not orphans.any():
        return cutouts
    box, adopted = box_round(orphans, round(reach) + 6), np.zeros_like(owners)
    gaps, nearest = ndimage.distance_transform_edt(owners[box] == 0, return_indices=True)
    joined = connected_to(blur(orphans[box], 1.5) > 0.4, gaps < 3)
    adopted[box][joined] = owners[box][nearest[0][joined], nearest[1][joined]]
    return [replace(c, mask=c.mask | (adopted == n)) for n, c in enumerate(cutouts, 1)]


def _outlined(drawing: Drawing, mask: Mask) -> Mask:
    """With all of its ink line, and without a fringe of the background."""
    reach = 0.004 * drawing.span
    wide = grow(mask, reach) & drawing.shown & (mask | ~drawing.covered())
    box = box_round(wide, round(3 * reach))
    picture, outside = as_picture(drawing.image[box]), ~wide[box][..., None]
    around = blur(picture * outside, 2 * reach) / (blur(outside, 2 * reach)[..., None] + 1e-6)
    own = (strongest(picture - around) > FRINGE) | shrink(mask[box], 1.5 * reach)
    own |= filled(own) & mask[box]
    trimmed = wide.copy()
    trimmed[box] &= blur(own & wide[box], 0.3 * reach) > 0.42
    return trimmed if trimmed.any() else mask


def _missed(site: Site) -> list[Cutout]:
    drawing = site.drawing
    halo = HALO * drawing.span
    free = drawing.shown & ~grow(drawing.covered(), halo)
    below = site.view.ground_mask()
    plain = poles(site, free) if site.setting == "landscape" else []
    free = free & ~grow(union([pole.mask for pole in plain], np.zeros_like(free)), halo)
    plain += bushes(site, free)
    free = free & ~union([cutout.mask for cutout in plain], np.zeros_like(free))
    likely = (drawing.share("thing", "person", "animal") > 0.5) & free & below
    likely &= ~grow(drawing.erased, 2 * halo)
    ground = (drawing.classes["ground"] > 0.5) & free & below
    found = missed_things(drawing.image, likely, ground, drawing.erased & below, halo)
    taken = union([cutout.mask for cutout in found], ~free)
    found += upright_marks(drawing.image, taken, below, halo)
    masks = [main_parts(cutout.mask & free) for cutout in found]
    edge = beyond_frame(drawing.inside)
    # What lies mostly along the frame is a scrap of its line, or a sliver of something outside.
    margin = ~off_edge(drawing.inside, 4 * halo)
    masks = [mask for mask in masks if mask.any() and margin[mask].mean() < 0.6]
    return plain + [Cutout("thing", mask) for mask in masks if not rests_on(mask, edge)]


def _lies_flat(site: Site, cutout: Cutout) -> bool:
    """What the hero stands in the middle of, such as a rug or a raft, is part of the ground."""
    hero = site.drawing.hero
    if hero is None or cutout.kind != "thing":
        return False
    (top, bottom), (left, right) = row_range(cutout.mask), row_range(cutout.mask.T)
    under = rests_on(hero.mask, grow(cutout.mask, 0.02 * site.drawing.span))
    low = top > site.view.foot_row((left + right) / 2) and bottom - top < right - left
    hull = hull_of(cutout.mask) & site.drawing.shown
    solid = cutout.mask.sum() > 0.7 * hull.sum()
    return bool(under and low and solid and top < row_range(hero.mask)[1] < bottom)


def _cut_off_depth(site: Site, cutout: Cutout, farthest: float) -> float:
    """For what the bottom of the frame cuts: as near life size as there is room for."""
    if cutout.kind != "person":
        nearness = site.drawing.nearness
        rank = (nearness < np.median(nearness[cutout.mask])).mean()
        return float(farthest * (1 - 0.1 * rank))
    life_size = 1 / _times_life_size(site, cutout, 1.0)
    return float(min(max(life_size, NEAREST, 0.45 * farthest), 0.96 * farthest))


def _times_life_size(site: Site, cutout: Cutout, depth: float) -> float:
    """Going by its width. A head with no shoulders under it is three times as large again."""
    widths = cutout.mask.sum(axis=1)
    widths = widths[widths > 0]
    upper, lower = (np.quantile(half, 0.8) for half in np.array_split(widths.repeat(2), 2))
    across = max(upper, lower) * depth / site.view.focal
    is_head = cutout.kind == "person" and upper > 0.85 * lower and len(widths) < 1.7 * upper
    return float(across / SHOULDERS * (3 if is_head else 1))


def _on_its_feet(site: Site, cutout: Cutout, wall: float) -> Piece:
    """Turned to rest on the edge of its hull that lies under its middle."""
    view = site.view
    hull = hull_corners(cutout.mask).reshape(-1, 2).astype(float)
    left, right = hull[:, 0].min(), hull[:, 0].max()
    middle = (left + right) / 2
    level = Piece(cutout, float(view.ground_depth(hull[:, 1].max() + 1)))
    for (x0, y0), (x1, y1) in zip(hull, np.roll(hull, -1, axis=0), strict=True):
        if x1 <= middle < x0 and x0 - x1 > 0.35 * (right - left):
            slope = (y1 - y0) / (x1 - x0)
            row = y0 + slope * (middle - x0) + 1
            turn, depth = slope / max(row - view.horizon, 1), float(view.ground_depth(row))
            change = abs(turn) * (right - left)
            across = (right - left) / view.focal
            if change < min(MOST_TURN, across) and depth * (1 + change / 2) < wall - RELIEF:
                return Piece(cutout, depth, float(turn))
    return level
