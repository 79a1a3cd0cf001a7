"""A cutout made solid: a rounded front and back, joined by a rim with inked edges.

Everything moves along the panel camera's rays, so from there the drawing is unchanged.
"""

from itertools import pairwise

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import (
    Picture,
    Plane,
    Points,
    Positions,
    as_picture,
    blur,
    depth_inside,
    lightness,
    mix,
    mottle,
    ramp,
    resize,
    sample,
    shrink,
)
from inkwalk.splats import Gaussians, concatenate, patches
from inkwalk.world.complete import Whole
from inkwalk.world.dabs import Surface, paint, wash
from inkwalk.world.perspective import row_range
from inkwalk.world.site import Site
from inkwalk.world.sketch import resample, strokes
from inkwalk.world.standing import Piece
from inkwalk.world.style import Style, commonest

RIM = 0.5
"""Half the rim's width, as a share of the radius of the part that it edges."""
DOME = 0.62
"""The faces' steepest slope. Steeper ones would stretch the drawing into streaks."""
THICKEST = 0.36
"""Metres from the middle to either face."""
DARKEST_RIM = 0.5
RIM_STEPS = 7
BACK_SHARE = 0.3
HEAD = 0.2
"""Of a person's height: seen from behind, this much is hair."""


def solid_splats(site: Site, piece: Piece, whole: Whole, budget: int) -> Gaussians:
    view = site.view
    metres_per_pixel = piece.depth / view.focal
    rim, face = _thickness(whole, THICKEST / metres_per_pixel)
    middle = float(np.mean(row_range(piece.cutout.mask.T)))
    foot = row_range(piece.cutout.mask)[1]

    def position(points: Points, behind: Array) -> Positions:
        pixels = points + whole.corner
        depths = piece.depths(pixels[:, 0], middle) + behind * metres_per_pixel
        depths += piece.lean * (foot - pixels[:, 1]) * metres_per_pixel
        # Whatever would sink is drawn nearer instead, until it lies on the ground.
        return view.unproject(pixels, np.minimum(depths, view.ground_depth(pixels[:, 1] - 2)))

    def front(points: Points, behind: Array) -> Positions:
        height = sample(face, points)
        return position(points, np.minimum(behind, 0.9 * height) - height)

    def back(points: Points, behind: Array) -> Positions:
        height = sample(face, 2 * points)
        return position(2 * points, height - np.minimum(2 * behind, 0.9 * height))

    fills = _fills(whole)
    reverse = _from_behind(whole, fills, site.style) if piece.cutout.kind == "person" else None
    half = (whole.mask.shape[1] // 2, whole.mask.shape[0] // 2)
    even = np.s_[: 2 * half[1], : 2 * half[0]]
    reverse = resize((whole.picture if reverse is None else reverse)[even], half)
    reverse_mask = resize(shrink(whole.mask, 1.5)[even], half) > 0.9
    return concatenate(
        [
            paint(whole.picture, whole.mask, budget, levels=4).lay(front),
            wash(fills, shrink(whole.mask, 5), 6).lay(front),
            paint(reverse, reverse_mask, round(BACK_SHARE * budget), levels=3).lay(back),
            *_rims(whole, fills, rim, position, metres_per_pixel, site.style),
        ]
    )


def _thickness(whole: Whole, limit: float) -> tuple[Plane, Plane]:
    """Half the thickness in pixels, at the rim and over the faces."""
    inward = depth_inside(whole.mask)
    deepest = float(inward.max())
    side = 2 * round(0.45 * deepest) + 1
    radius = blur(cv2.dilate(inward, np.ones((side, side), np.uint8)), 0.25 * deepest + 1)
    rim = 0.5 * limit * np.tanh(RIM * radius / (0.5 * limit)) + 1.5
    dome = 0.6 * limit * np.tanh(DOME * blur(inward, 0.12 * deepest + 1) / (0.6 * limit))
    return rim, rim + dome


def _fills(whole: Whole) -> Picture:
    """The cutout's flat colours, without its lines, carried on past its edge."""
    size = whole.mask.shape[::-1]
    small = (max(1, size[0] // 3), max(1, size[1] // 3))
    core = resize(shrink(whole.mask, 2 * whole.pen), small) > 0.5
    known = core if core.any() else resize(whole.mask, small) > 0
    colours = (spread(resize(whole.picture, small), known) * 255).astype(np.uint8)
    return resize(as_picture(cv2.medianBlur(colours, 7)), size)


def _from_behind(whole: Whole, fills: Picture, style: Style) -> Picture:
    """Clothes keep their colours and a trace of their folds; hair takes the face's place."""
    top, bottom = row_range(whole.mask)
    widths = whole.mask.sum(axis=1)
    neck = top + max(HEAD * (bottom - top), min(0.8 * widths.max(), 0.42 * (bottom - top)) * 0.75)
    crown = slice(top, round(top + 0.3 * (neck - top)) + 1)
    hair = commonest(fills[crown][whole.mask[crown]])
    columns, rows = np.meshgrid(*(np.arange(side) for side in whole.mask.shape[::-1]))
    nape = neck + 0.05 * (neck - top) * np.abs(np.sin(columns / (0.07 * (neck - top))))
    clothes = mix(fills, whole.picture, 0.55 * ramp(rows, neck, 1.3 * neck - 0.3 * top)[..., None])
    picture = np.where((rows < nape)[..., None], hair, clothes)
    lines = (np.abs(rows - nape) < whole.pen / 2) | ~shrink(whole.mask, whole.pen + 2)
    return mix(picture, style.ink, blur(lines, 0.8)[..., None])


def _rims(
    whole: Whole, fills: Picture, rim: Plane, position: Surface, pixel: float, style: Style
) -> list[Gaussians]:
    step = max(4.0, 0.012 / pixel)
    # Set in from the edge, where the front hides it from the panel's camera.
    core = (blur(shrink(whole.mask, 0.6 * whole.pen + 1.5), 2.5) > 0.55).astype(np.uint8)
    parts = []
    for contour in cv2.findContours(core, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < 5 * step:
            continue
        path = resample(np.vstack([contour, contour[:1]]).reshape(-1, 2) + 0.5, step)
        reach = sample(rim, path)
        colours = sample(fills, path[:-1])
        # Dark rims are lightened, or their ink lines would be lost in one black band.
        colours = style.shade(
            style.pale(colours, (DARKEST_RIM - lightness(colours)).clip(0)[:, None]), 0.1
        )
        rings = [position(path, at * reach) for at in np.linspace(-0.9, 0.9, RIM_STEPS + 1)]
        for near, far in pairwise(rings):
            centres = (near + far) / 2
            along, across = np.diff(centres, axis=0), (far - near)[:-1]
            parts.append(patches(centres[:-1] + along / 2, 0.7 * along, 0.7 * across, colours))
        hatched = mottle(path, 8 * step, 0) > 0.2
        for ring, inner in ((rings[0], rings[2]), (rings[-1], rings[-3])):
            starts, ends = ring[hatched][::2], inner[hatched][::2]
            parts.append(strokes(starts, ends, 0.5 * whole.pen * pixel, style.ink[None]))
        parts += [
            strokes(ring[:-1], ring[1:], whole.pen * pixel, style.ink[None])
            for ring in (rings[0], rings[-1])
        ]
    return parts
