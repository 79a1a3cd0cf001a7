"""A cutout made solid. Its front moves only along the panel camera's rays, so looks unchanged."""

from dataclasses import replace

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import (
    Picture,
    Plane,
    Points,
    Positions,
    blur,
    depth_inside,
    flat_colour,
    mix,
    overlaid,
    pixel_grid,
    ramp,
    resize,
    sample,
    shrink,
)
from inkwalk.ink.swell import squared_heights
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.drawn.boxes import box_splats
from inkwalk.world.drawn.complete import Whole
from inkwalk.world.painting.dabs import care_for, paint, paint_halved, wash
from inkwalk.world.survey.forms import Form
from inkwalk.world.survey.outlines import row_range
from inkwalk.world.survey.site import Site
from inkwalk.world.survey.standing import Piece
from inkwalk.world.survey.style import Style, commonest

FRONT, BACK = 0.78, 1.25
"""Heights, in radii. A steeper front would stretch the drawing into streaks."""
LARGEST_RADII: dict[Form, float] = {
    "figure": 0.28, "round": 0.8, "leafy": 1.5, "thin": 0.03, "seat": 0.07,
}  # fmt: skip
"""In metres. What is wider is flattened."""
CELLS = 9000
"""The shape is blown up on a grid with about this many cells inside it."""
OVERLAP = 4.5
"""Pixels by which the back is tucked under the front, so that no gap shows between them."""
BACK_SHARE = 0.4
BACK_SHADE = 0.12
"""The far side is a little darker, so that a white thing shows against white paper."""
HEAD = 0.2
"""Of a person's height: seen from behind, this much is hair."""
SEAT_DEPTH = 0.45
SEAT_LEVEL = 0.46
"""Of a seat's height, as is its depth."""


def solid_splats(site: Site, piece: Piece, whole: Whole, budget: int) -> Gaussians:
    if piece.form == "box":
        return box_splats(site, piece, whole, budget)
    view = site.view
    pixel = piece.depth / view.focal
    dome, bulge, inwards, outwards = _swelling(whole, LARGEST_RADII[piece.form] / pixel)
    middle = float(np.mean(row_range(piece.cutout.mask.T)))

    def position(points: Points, behind: Array) -> Positions:
        pixels = points + whole.corner
        depths = piece.depths(pixels[:, 0], middle) + behind * pixel
        if piece.form == "seat":
            depths += np.interp(pixels[:, 1], *_seat_steps(site, piece))
        # Whatever would sink is drawn nearer instead, until it lies on the ground.
        return view.unproject(pixels, np.minimum(depths, view.ground_depth(pixels[:, 1] - 2)))

    def front(points: Points, behind: Array) -> Positions:
        height = sample(dome, points)
        return position(points, np.minimum(behind, height) - height)

    wrapping = cv2.merge([bulge, outwards, inwards])

    def back(points: Points, behind: Array) -> Positions:
        height, out, axis = np.split(sample(wrapping, points), [1, 3], axis=1)
        sunk = (behind[:, None] / (np.hypot(height, np.hypot(*axis.T)[:, None]) + 1)).clip(0, 0.5)
        return position(points + mix(out, axis, sunk), (height * (1 - sunk))[:, 0])

    reverse = whole.unlined()
    if piece.cutout.kind == "person":
        reverse = _from_behind(whole, reverse, site.style)
    behind = paint_halved(reverse, shrink(whole.mask, 1.5), round(BACK_SHARE * budget))
    return concatenate(
        [
            *([_hind_legs(site, piece, whole, budget // 6)] if piece.form == "seat" else []),
            paint(whole.picture, whole.mask, budget, 4, care_for(whole.picture)).lay(front),
            wash(whole.fills, shrink(whole.mask, 5), 6).lay(front),
            replace(behind, colours=site.style.shade(behind.colours, BACK_SHADE)).lay(back),
        ]
    )


def _swelling(whole: Whole, largest: float) -> tuple[Plane, Plane, Array, Array]:
    """In pixels: the heights of front and back, the way to the middle, and the back's shift.

    The back's picture slides outwards until it wraps evenly, as a label does round a bottle.
    """
    size = whole.mask.shape[::-1]
    step = max(2.0, float(np.sqrt(whole.mask.sum() / CELLS)))
    grid = (max(2, round(size[0] / step)), max(2, round(size[1] / step)))
    inward = depth_inside(whole.mask)
    signed = resize(inward - depth_inside(~whole.mask), grid) / step
    squares = squared_heights(signed + 0.3) * step**2
    down, across = np.gradient(blur(squares, 0.8), step)
    inwards = np.dstack([across, down]) / 2
    squares = squares.clip(0)
    off_axis = np.linalg.norm(inwards, axis=2) + 1e-3
    radius = np.sqrt(squares + off_axis**2)
    angle = np.pi / 2 * off_axis / radius
    roundness = np.tanh(radius / largest) * largest / radius
    shift = roundness * (1 - radius * np.sin(angle) / off_axis)
    dome, bulge, inwards, outwards = (
        resize(blur(part, 0.6), size)
        for part in (
            FRONT * roundness * squares / radius,
            BACK * roundness * radius * np.cos(angle),
            inwards,
            shift[..., None] * inwards,
        )
    )
    # The grid is coarse, so both sides are brought down to the outline itself.
    inward = blur(inward, 1.5)
    outwards *= cv2.merge([ramp(inward, 1, 1 + 2 * step)] * 2)
    dome, bulge = np.minimum(dome, 2 * FRONT * inward), np.minimum(bulge, 2 * (inward - OVERLAP))
    return dome, bulge, inwards, outwards


def _seat_steps(site: Site, piece: Piece) -> tuple[Array, Array]:
    """Rows, and metres further back there: legs in front, a level seat, and a back that leans."""
    top, foot = row_range(piece.cutout.mask)
    tall = foot - top
    pixel, edge = piece.depth / site.view.focal, foot - SEAT_LEVEL * tall
    deep = min(SEAT_DEPTH * tall * pixel, max(piece.room(site), 0.1))
    band = np.clip((edge - site.view.horizon) * deep / piece.depth, 0.12 * tall, 0.25 * tall)
    return np.array([top, edge - band, edge]), np.array([1.2 * deep, deep, 0])


def _hind_legs(site: Site, piece: Piece, whole: Whole, budget: int) -> Gaussians:
    """A seat's front legs again, right behind them, where the panel's camera cannot tell."""
    (_, back_edge, edge), (_, deep, _) = _seat_steps(site, piece)
    view, middle = site.view, float(np.mean(row_range(piece.cutout.mask.T)))
    rows = np.arange(len(whole.mask)) + whole.corner[1]
    under = whole.mask[rows > (edge + row_range(piece.cutout.mask)[1]) / 2].any(axis=0)
    floor = view.horizon + view.focal * view.eye_height / (piece.depth + deep)
    legs = shrink(whole.mask, 1) & under & ((rows > back_edge + 2) & (rows < floor))[:, None]

    def behind_seat(points: Points, _: Array) -> Positions:
        pixels = points + whole.corner
        return view.unproject(pixels, piece.depths(pixels[:, 0], middle) + deep)

    return paint(whole.picture, legs, budget, levels=2).lay(behind_seat)


def _from_behind(whole: Whole, unlined: Picture, style: Style) -> Picture:
    """Clothes keep their colours and folds; hair takes the face's place."""
    top, bottom = row_range(whole.mask)
    widths = whole.mask.sum(axis=1)
    neck = top + max(HEAD * (bottom - top), min(0.8 * widths.max(), 0.42 * (bottom - top)) * 0.75)
    crown = slice(top, round(top + 0.3 * (neck - top)) + 1)
    hair = commonest(whole.fills[crown][whole.mask[crown]])
    rows, columns = pixel_grid(whole.mask.shape)
    nape = top + (neck - top) * (0.75 + 0.05 * np.abs(np.sin(columns / (0.07 * (neck - top)))))
    folds = 0.8 * ramp(rows, neck, 1.2 * neck - 0.2 * top)
    clothes = overlaid(whole.fills, unlined, folds.repeat(columns.size, axis=1))
    picture = overlaid(clothes, flat_colour(hair, clothes), rows < nape)
    hairline = cv2.GaussianBlur((np.abs(rows - nape) < whole.pen / 2).astype(np.float32), (3, 3), 0)
    return overlaid(picture, flat_colour(style.ink, picture), 0.7 * hairline)
