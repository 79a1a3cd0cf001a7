"""A thing with corners: upright faces, a level top, sides and a back."""

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import Plane, Points, Positions, blur, depth_inside, mix, sample, shrink
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.drawn.complete import Whole
from inkwalk.world.painting.dabs import Surface, care_for, paint, paint_halved, wash
from inkwalk.world.painting.sketch import resample, strokes
from inkwalk.world.survey.outlines import row_range
from inkwalk.world.survey.site import Site
from inkwalk.world.survey.standing import Piece

DEEP = 0.65
"""From front to back, as a share of its width, or of one and a half heights if that is less."""
MOST_STRETCH = 3.5
"""A top that is seen at a lower angle slopes up, or its drawing would be streaks."""
LARGEST_TOP = 0.35
"""Of the height as drawn."""
LEAST_SQUARENESS = 0.25
"""Two edges along the ground meet in a right angle at 1, and in a straight line at 0."""
SIDE_SHARE, BACK_SHARE = 0.4, 0.3
SIDE_SHADE = 0.14
SIDE_LINES = 0.7
"""How much of the front's drawing shows on a side."""
SIDE_CELL = 2.0
"""In the drawing's pixels."""


def box_splats(site: Site, piece: Piece, whole: Whole, budget: int) -> Gaussians:
    view = site.view
    pixel = piece.depth / view.focal
    near, far = _depths(site, piece, whole)

    def position(points: Points, depths: Array) -> Positions:
        pixels = points + whole.corner
        return view.unproject(pixels, np.minimum(depths, view.ground_depth(pixels[:, 1] - 2)))

    def front(points: Points, behind: Array) -> Positions:
        return position(points, sample(near, points) + behind * pixel)

    def back(points: Points, behind: Array) -> Positions:
        return position(points, sample(far, points) - behind * pixel)

    reverse = site.style.shade(whole.picture, SIDE_SHADE / 2)
    return concatenate(
        [
            paint(whole.picture, whole.mask, budget, 4, care_for(whole.picture)).lay(front),
            wash(whole.fills, shrink(whole.mask, 5), 6).lay(front),
            paint_halved(reverse, shrink(whole.mask, 1.5), round(BACK_SHARE * budget)).lay(back),
            *_sides(site, whole, front, back, pixel, round(SIDE_SHARE * budget)),
        ]
    )


def _depths(site: Site, piece: Piece, whole: Whole) -> tuple[Plane, Plane]:
    """Where the camera's ray through each pixel enters the box, and where it leaves."""
    view, mask = site.view, whole.mask
    pixel = piece.depth / view.focal
    (top, bottom), (left, right) = row_range(mask), row_range(mask.T)
    columns = np.arange(mask.shape[1]) + 0.5
    room = max(piece.room(site), 0.25)
    deep = min(DEEP * min(right - left, 1.5 * (bottom - top)) * pixel, room)
    near = piece.depths(columns + whole.corner[0], float(np.mean(row_range(piece.cutout.mask.T))))
    far = near + deep
    if corner := _corner(site, piece, whole):
        at, to_left, to_right = corner
        gains = np.array([to_left, 0, to_right]) * min(1, room / (to_left + to_right))
        foot = float(view.ground_depth(bottom + whole.corner[1]))
        near = foot + np.interp(columns, (left, at, right), gains)
        opposite = (gains[0], gains.sum(), gains[2])
        far = foot + 0.03 + np.interp(columns, (left, left + right - at, right), opposite)
    tops = np.interp(columns, columns[mask.any(axis=0)], mask.argmax(axis=0)[mask.any(axis=0)])
    tops = blur(tops[None], 0.04 * (right - left))[0]
    band = (tops + whole.corner[1] - view.horizon) * (far - near) / near
    band = band.clip(1e-3, LARGEST_TOP * (bottom - tops).clip(1))
    reach = np.minimum(0.95 * (far - near), MOST_STRETCH * band * pixel)
    lid = reach * (1 - (np.arange(len(mask))[:, None] - tops) / band).clip(0, 1)
    return (near + lid).astype(np.float32), np.broadcast_to(far.astype(np.float32), mask.shape)


def _corner(site: Site, piece: Piece, whole: Whole) -> tuple[float, float, float] | None:
    """For a box seen corner on: that corner's column, and the metres back to either end."""
    view = site.view
    columns = np.flatnonzero(whole.mask.any(axis=0))
    lowest = len(whole.mask) - whole.mask[::-1, columns].argmax(axis=0)
    depths, width = view.ground_depth(lowest + whole.corner[1]), len(columns)
    at = int(np.median(np.flatnonzero(lowest >= lowest.max() - 1)))
    if width < 16 or not 0.15 < at / width < 0.85 or abs(depths[at] / piece.depth - 1) > 0.2:
        return None
    slopes = []
    for side in (slice(round(0.04 * width), at), slice(at, round(0.96 * width))):
        slope, offset = np.polyfit(columns[side], lowest[side], 1)
        if np.abs(slope * columns[side] + offset - lowest[side]).mean() > 0.02 * width:
            return None
        slopes.append(slope * view.focal / (lowest[at] + whole.corner[1] - view.horizon))
    if slopes[0] <= 0 or -slopes[0] * slopes[1] < LEAST_SQUARENESS:
        return None
    turn = float(np.clip(np.sqrt(-slopes[0] / slopes[1]), 0.4, 2.5))
    pixel = piece.depth / view.focal
    return float(columns[at]), at * pixel * turn, (width - at) * pixel / turn


def _sides(
    site: Site, whole: Whole, front: Surface, back: Surface, pixel: float, budget: int
) -> list[Gaussians]:
    """A band round the outline, from front to back, with the drawing folded round on to it."""
    # Set in from the edge, where the front hides it from the panel's camera.
    core: Mask = blur(shrink(whole.mask, 0.6 * whole.pen + 1.5), 2.5) > 0.55
    contours = cv2.findContours(core.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    drawn = mix(whole.fills, whole.unlined(), SIDE_LINES)
    drawn = site.style.shade(drawn, SIDE_SHADE).astype(np.float32)
    fold = max(4.0, float(depth_inside(whole.mask).max()))
    total, parts = sum(len(contour) for contour in contours), []
    for contour in contours:
        if len(contour) < 15 * SIDE_CELL:
            continue
        path = resample(np.vstack([contour, contour[:1]]).reshape(-1, 2) + 0.5, SIDE_CELL)
        edges = [surface(path, np.zeros(len(path))) for surface in (front, back)]
        lengths = np.linalg.norm(edges[1] - edges[0], axis=1) / pixel
        rows = max(2, round(lengths.max() / SIDE_CELL))
        tangents = ndimage.gaussian_filter1d(path, 1 + fold / 8, axis=0, order=1, mode="wrap")
        # Straight across or straight down, so that courses and planks stay level.
        sizes = np.abs(tangents)
        inwards = (np.sign(tangents) * (sizes == sizes.max(axis=1)[:, None]))[:, ::-1] * [1, -1]
        along = (np.arange(rows)[:, None] + 0.5) * SIDE_CELL
        reach = fold - np.abs(along % (2 * fold) - fold)
        x, y = cv2.split((path + reach[..., None] * inwards).astype(np.float32))
        picture = cv2.remap(drawn, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        dabs = paint(picture, along < lengths, budget * len(contour) // total, levels=3)
        parts.append(dabs.lay(_band(edges[0], edges[1], lengths)))
        parts.append(
            strokes(edges[1][:-3:3], edges[1][3::3], whole.pen * pixel, site.style.ink[None])
        )
    return parts


def _band(near: Positions, far: Positions, lengths: Array) -> Surface:
    """Columns run along the two edges, and rows from one to the other."""
    table = np.column_stack([near, (far - near) * SIDE_CELL / lengths.clip(1e-3)[:, None]])[None]

    def surface(points: Points, _: Array) -> Positions:
        start, step = np.split(sample(table, points), 2, axis=1)
        return np.asarray(start + step * points[:, 1:])

    return surface
