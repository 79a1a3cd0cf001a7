"""One click adds a part to a cut-out, or takes one away. The rest of its edge stays as it is."""

import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.cutout import SAM_SIDE, Cutout, cut_along, softened, tracing_window, with_margin
from inkwalk.comic.window import Window
from inkwalk.errors import InkwalkError
from inkwalk.ink.rasters import connected_to, grow, resize, shrink
from inkwalk.schema import Box, Point
from inkwalk.vision import sam

LARGEST_ADDITION = 1.0  # Of the figure. More is the background.
LARGEST_REMOVAL = 0.6
SEAM = 2  # Pixels. Two of SAM's masks differ by this all round, which is no part of either.
DAB = 9  # Pixels round a click that change when SAM sees no part there.
LEAST_LEFT = 0.002  # Of the cut-out.


def correct(page: Rgb, cutout: Cutout, at: Point, add: bool) -> Cutout:
    """`at` is in the page's pixels. To add what lies outside it, the cut-out grows."""
    box = _reaching(cutout.box, at, page) if add else cutout.box
    window = tracing_window(page, box)
    alpha = _alpha_in(cutout, box)
    mask = resize(alpha, window.image.shape[1::-1]) > 0.5
    part = _part_at(window, mask, at, add)
    # What the part cuts off from the figure goes with it.
    changed = mask | part if add else masks.without_specks(mask & ~part)
    if changed.mean() < LEAST_LEFT:
        raise InkwalkError("That would leave nothing of the figure. Click another part.")
    size = alpha.shape[::-1]
    touched = resize(grow(changed ^ mask, SEAM + 1), size) > 0.5
    return cut_along(page, box, np.where(touched, resize(softened(changed), size), alpha))


def _reaching(box: Box, at: Point, page: Rgb) -> Box:
    (left, top, width, height), x, y = box, int(at[0]), int(at[1])
    right, bottom = max(left + width, x + 1), max(top + height, y + 1)
    left, top = min(left, x), min(top, y)
    wider = (left, top, right - left, bottom - top)
    return box if wider == box else with_margin(wider, (0, 0, page.shape[1], page.shape[0]))


def _alpha_in(cutout: Cutout, box: Box) -> Array:
    """The cut-out's alpha, from 0 to 1, over a box that holds its own."""
    alpha: Array = cutout.pixels[..., 3] / np.float32(255)
    if box == cutout.box:
        return alpha
    before = np.subtract(cutout.box[1::-1], box[1::-1])
    after = np.subtract(box[:1:-1], cutout.box[:1:-1]) - before
    return np.pad(resize(alpha, cutout.box[2:]), np.column_stack([before, after]))


def _part_at(window: Window, mask: Mask, at: Point, add: bool) -> Mask:
    """What SAM makes of the click alone, or else of the figure with the click counted in."""
    x, y = window.from_page(at).tolist()
    rows, columns = np.indices(mask.shape)
    distance = np.hypot(columns - x, rows - y)
    open_to_change = ~mask if add else mask
    core = masks.inner_points(mask & (distance > masks.depth(mask).max() * 2), 3)
    figure = sam.Prompt(None, [*core, (x, y)]) if add else sam.Prompt(None, core, [(x, y)])
    embedding = sam.embed(window.image, SAM_SIDE)
    whole, alone = sam.segment(embedding, [figure, sam.Prompt(inside=[(x, y)])])
    largest = (LARGEST_ADDITION if add else LARGEST_REMOVAL) * mask.sum()

    def piece(region: Mask) -> Mask:
        thick = grow(shrink(region & open_to_change, SEAM), SEAM + 1)
        return np.asarray(connected_to(thick, distance < DAB / 2) & open_to_change)

    parts = [alone.logits(1 + index) > 0 for index in np.argsort(-alone.quality[1:])]
    redrawn = max(
        (whole.logits(index) > 0 for index in range(4)), key=lambda one: masks.overlap(one, mask)
    )
    for region in (*parts, redrawn if add else ~redrawn):
        part = piece(region)
        if DAB**2 < part.sum() < largest:
            # The sliver between the part and the old edge goes the way of the part.
            settled = grow(part, 2 * SEAM) & shrink(grow(part | ~open_to_change, SEAM), SEAM)
            return np.asarray((part | settled) & open_to_change)
    return np.asarray(distance < DAB)
