"""Finishing a cutout: what the frame, the hero or a nearer thing hid of it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.ink.inpaint import inpaint, spread
from inkwalk.ink.rasters import (
    Picture,
    as_picture,
    blur,
    bridged,
    depth_inside,
    flat_colour,
    hull_of,
    mix,
    overlaid,
    ramp,
    resize,
    shrink,
)
from inkwalk.world.survey.outlines import row_range
from inkwalk.world.survey.site import Site
from inkwalk.world.survey.standing import Piece
from inkwalk.world.survey.style import Style, commonest

ROUNDING = 0.55
"""A hidden pixel is the cutout's when this much nearer to it than to any visible background."""
WIDEST_HALF = 1.1
"""Width over height. What shows more than this of itself is nearly whole."""
LEAST_CUT = 0.5
"""Of its height: a thing that the frame cuts by this much goes on well beyond it."""
EDGE = 6
HIP = 0.45
HIP_WIDTH = 0.22
ANKLE = 0.14
"""Of a person's height. Someone cut lower than this has legs already."""


@dataclass(frozen=True)
class Whole:
    picture: Picture
    mask: Mask
    corner: tuple[int, int]
    """Of these maps in the drawing's pixels. They may reach past its edges."""
    pen: float
    """The width of an outline in pixels."""

    @cached_property
    def fills(self) -> Picture:
        """Its flat colours, without its lines, carried on past its edge."""
        size = self.mask.shape[::-1]
        small = (max(1, size[0] // 3), max(1, size[1] // 3))
        core = resize(shrink(self.mask, 2 * self.pen), small) > 0.5
        known = core if core.any() else resize(self.mask, small) > 0
        colours = (spread(resize(self.picture, small), known) * 255).astype(np.uint8)
        return resize(as_picture(cv2.medianBlur(colours, 7)), size)

    def unlined(self) -> Picture:
        """Without its outline, which would run down a side as a black band."""
        inner = ramp(depth_inside(self.mask), 1.5 * self.pen, 2.5 * self.pen)
        return overlaid(self.fills, self.picture, inner)


def complete(site: Site, piece: Piece, nearer: Mask) -> Whole:
    drawing, view = site.drawing, site.view
    (top, bottom), (left, right) = row_range(piece.cutout.mask), row_range(piece.cutout.mask.T)
    reach = round(0.3 * min(bottom - top, right - left))
    floor = round(view.horizon + view.focal * view.eye_height / piece.depth)
    last = max(floor, bottom) if piece.footless else bottom + reach
    axis = _mirror_line(site, piece)
    if axis is not None:
        left, right = min(left, 2 * axis - right), max(right, 2 * axis - left)
    box = (left - reach - 8, top - reach - 8, right + reach + 8, last + 8)
    seen: Mask = _crop(piece.cutout.mask, box)
    image = _crop(drawing.image, box)
    hidden = ~_crop(drawing.shown & ~nearer, box) & ~seen
    drawn = seen
    if axis is not None:
        # The box is now even about the axis.
        other_half = seen[:, ::-1] & hidden
        if piece.cutout.kind == "person":
            # A body is even, but an outstretched arm is not.
            out = np.abs(np.arange(seen.shape[1]) + 0.5 - seen.shape[1] / 2)
            other_half &= out < np.quantile(np.broadcast_to(out, seen.shape)[seen], 0.8)
        image[other_half] = image[:, ::-1][other_half]
        seen, hidden = seen | other_half, hidden & ~other_half
        reach = reach // 4
    away = depth_inside(~seen)
    likely = (away < ROUNDING * depth_inside(seen | hidden)) & (away < reach)
    if piece.form == "box":
        level = seen.max(axis=1, keepdims=True) & (away < reach / 2) & ~_crop(drawing.inside, box)
        likely = hull_of(seen | (level & ~_crop(drawing.erased, box)))
    softness = 3 + reach / 8
    if piece.form in ("seat", "thin"):
        # Slats and rails run on, and the gaps between them stay open.
        likely, softness = likely & ~_crop(drawing.erased, box), 1.5
    mask: Mask = seen | (hidden & (blur(likely | bridged(seen, hidden), softness) > 0.5))
    picture = as_picture(inpaint(image, mask & ~seen, seen))
    pen = max(1.5, 0.0035 * drawing.span)
    if piece.footless and floor > bottom + 4:
        mask[bottom - box[1] :] = False
        if piece.cutout.kind == "person" and floor - bottom > ANKLE * (floor - top):
            lower, lower_mask = _coat_and_legs(picture, mask, floor - box[1], site.style, pen)
        else:
            lower, lower_mask = _run_down(picture, mask, floor - box[1], pen)
        added = lower_mask & hidden & ~mask
        picture[added] = lower[added]
        mask |= added
    new_edge = blur(mask & ~shrink(mask, pen) & ~drawn, 0.7)
    return Whole(
        overlaid(picture, flat_colour(site.style.ink, picture), new_edge), mask, box[:2], pen
    )


def _mirror_line(site: Site, piece: Piece) -> int | None:
    """The column about which it is taken to be even: through a head, or where the frame cuts it."""
    mask = piece.cutout.mask
    (top, bottom), (left, right) = row_range(mask), row_range(mask.T)
    if piece.cutout.kind == "person":
        return round(float(np.nonzero(mask[top : top + (bottom - top) // 8 + 1])[1].mean()))
    if piece.cutout.kind == "animal" or right - left > WIDEST_HALF * (bottom - top):
        return None
    beyond = ~np.pad(site.drawing.inside[top:bottom], ((0, 0), (EDGE, EDGE)))
    for axis, past in ((left + EDGE, left), (right - EDGE, right + 2 * EDGE - 1)):
        if left < axis < right and (mask[top:bottom, axis] & beyond[:, past]).mean() > LEAST_CUT:
            return axis
    return None


def _crop(values: Array, box: tuple[int, int, int, int]) -> Array:
    """Zero where the box leaves the picture."""
    left, top, right, bottom = box
    part = values[max(top, 0) : bottom, max(left, 0) : right]
    cropped = np.zeros((bottom - top, right - left, *values.shape[2:]), values.dtype)
    row, column = max(-top, 0), max(-left, 0)
    cropped[row : row + part.shape[0], column : column + part.shape[1]] = part
    return cropped


def _run_down(picture: Picture, mask: Mask, floor: int, pen: float) -> tuple[Picture, Mask]:
    """Each column that reaches the cut goes on to the floor in its own colour."""
    top, cut = row_range(mask)
    last = max(top, cut - round(2 * pen))
    rows = np.arange(len(mask))[:, None]
    colours = np.median(picture[max(top, last - round(4 * pen)) : last + 1], axis=0)
    return np.broadcast_to(colours, picture.shape), (rows >= last) & (rows < floor) & mask[last]


def _coat_and_legs(
    picture: Picture, mask: Mask, floor: int, style: Style, pen: float
) -> tuple[Picture, Mask]:
    """From the cut down to the floor."""
    top, cut = row_range(mask)
    band = slice(max(top, cut - max(4, (cut - top) // 8)), cut)
    left, right = row_range(mask[band].T)
    cloth = commonest(picture[band][mask[band]])
    canvas, shape = np.zeros_like(picture), np.zeros(mask.shape, np.uint8)

    def draw(corners: list[tuple[float, float]], colour: Array) -> None:
        """`corners` are shares of the cut's width, and rows."""
        pixels = [
            np.rint(np.multiply(corners, (right - left, 1)) + np.array([left, 0])).astype(int)
        ]
        cv2.fillPoly(canvas, pixels, colour.tolist())
        cv2.polylines(canvas, pixels, True, style.ink.tolist(), round(pen))
        cv2.fillPoly(shape, pixels, (1,))

    hem = round(max(cut + 0.25 * (floor - cut), floor - HIP * (floor - top)))
    shoe = min(0.045 * (floor - top), 0.5 * (floor - hem))
    slim = min(1, HIP_WIDTH * (floor - top) / (right - left))
    for side in (-slim, slim):
        leg = [(0.0, band.start), (0.42, band.start), (0.3, floor - shoe), (0.07, floor - shoe)]
        draw([(0.5 + side * x, y) for x, y in leg], style.shade(cloth, 0.45))
        boot = [(0.06, 0), (0.06, 1), (0.3, 1), (0.42, 0.6), (0.46, 0.3), (0.45, 0)]
        draw([(0.5 + side * x, floor - y * shoe) for x, y in boot], style.shade(cloth, 0.9))
    draw([(0, band.start), (1, band.start), (0.94, hem), (0.06, hem)], cloth)
    # The cut's own colours run on a little way, like the ends of folds.
    last_rows = mask.shape[0] - 1 - shrink(mask, 1)[::-1].argmax(axis=0)
    ends = picture[last_rows, np.arange(mask.shape[1])]
    fade = ramp(np.arange(len(mask)), cut + 0.5 * (hem - cut) + 1, cut)[:, None] * mask[band].any(0)
    return mix(canvas, ends, fade[..., None].astype(np.float32)), shape > 0
