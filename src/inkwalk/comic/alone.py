"""Cutting out a figure that has its picture to itself, on transparency or on a plain ground."""

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.cutout import SAM_SIDE, Cutout, cut_along, softened, tracing_window, with_margin
from inkwalk.comic.load import Picture
from inkwalk.comic.sketch import SMALLEST, read_sketch, trace_inked, trace_solid
from inkwalk.comic.spotting import CERTAIN, LEAST_RIVAL, NEAR_MISS, detect_figures, miss_of
from inkwalk.comic.window import WORKING_SIDE, Window, crop, window_on
from inkwalk.ink.rasters import grow, resize
from inkwalk.schema import Box, Point
from inkwalk.vision import sam

Choice = tuple[Cutout, list[Point]]
"""A figure, and a point on each other one that might have been meant."""

LEAST_SOLID = 0.6  # Of what the opaque pixels enclose. Less is line art that lacks its paper.
LOOSE_PART = 0.06  # Of a figure's size. A smaller piece this near it is its own, as a hand may be.
SOFT_EDGE = 4  # Working pixels over which a figure's alpha may fade out.


def cut_out_opaque(picture: Picture, at: Point | None) -> Choice | None:
    """None unless the picture's alpha is a figure's own: not all opaque, nor only a frame."""
    alpha = picture.pixels[..., 3]
    window = _whole(picture.on_paper)
    opaque = resize(alpha, window.image.shape[1::-1]) > 127
    pieces = masks.pieces_of(opaque, SMALLEST / 100)
    if not pieces or masks.is_frame(masks.filled(pieces[0])):
        return None
    chosen = _choose(pieces, window, at)
    if chosen is None or masks.share_in(masks.filled(chosen[0]), opaque) < LEAST_SOLID:
        return None
    figure, rivals = chosen
    box = _box_round(figure, window)
    own = resize(grow(figure, SOFT_EDGE) & (figure | ~opaque), alpha.shape[::-1]) > 0.5
    return cut_along(picture.pixels[..., :3], box, crop(alpha * own, box) / 255), rivals


def cut_out_sketch(page: Rgb, at: Point | None) -> Choice | None:
    """None unless the ground is plain. A photographed figure that DETR knows is left to DETR."""
    window = _whole(page)
    sketch = read_sketch(window.image)
    chosen = None if sketch is None else _choose(sketch.figures, window, at)
    if sketch is None or chosen is None:
        return None
    figure, rivals = chosen
    is_inked = sketch.is_inked(figure)
    if not is_inked and detect_figures(window.image, CERTAIN):
        return None
    close = tracing_window(page, _box_round(figure, window))

    def enlarged(mask: Mask) -> Mask:
        part = crop(resize(mask, page.shape[1::-1]), close.box)
        return resize(part, close.image.shape[1::-1]) > 0.5

    if is_inked:
        mask = trace_inked(close.image, enlarged(sketch.marks & figure))
    else:
        mask = trace_solid(sam.embed(close.image, SAM_SIDE), enlarged(figure))
    return cut_along(page, close.box, softened(mask)), rivals


def _whole(page: Rgb) -> Window:
    height, width = page.shape[:2]
    return window_on(page, (0, 0, width, height), WORKING_SIDE / np.sqrt(width * height))


def _choose(
    pieces: list[Mask], window: Window, at: Point | None
) -> tuple[Mask, list[Point]] | None:
    """The piece at the click, or the largest, with its loose parts."""
    chosen = pieces[0]
    if at is not None:
        x, y = window.from_page(at).tolist()
        chosen = min(pieces, key=lambda piece: miss_of(piece, (x, y)))
        if miss_of(chosen, (x, y)) > NEAR_MISS:
            return None
    area, rivals = chosen.sum(), []
    near = grow(chosen, LOOSE_PART * np.sqrt(area))
    figure = chosen.copy()
    for piece in pieces:
        if piece is not chosen and piece.sum() > LEAST_RIVAL * area:
            rivals.append(window.to_page(masks.inner_points(piece, 1)[0]))
        elif (piece & near).any():
            figure |= piece
    return figure, rivals


def _box_round(figure: Mask, window: Window) -> Box:
    left, top, right, bottom = masks.corners_of(figure)
    x, y = np.floor(window.to_page((left, top))).astype(int).tolist()
    far_x, far_y = np.ceil(window.to_page((right, bottom))).astype(int).tolist()
    return with_margin((x, y, far_x - x, far_y - y), window.box)
