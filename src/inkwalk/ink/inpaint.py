"""Painting things out: holes are filled with patches from elsewhere in the same picture."""

import cv2
import numpy as np
from jaxtyping import Float, Int
from numba import njit
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Rgb

RADIUS = 3
"""Patches are seven pixels across."""
SEARCH_PIXELS = 110_000
"""Matches are sought at no more than this size; their pixels are then copied at full size."""
COARSEST_SIDE = 40
FEWEST_SOURCES = 30
"""With fewer whole patches to copy, a smooth fill looks better."""
ROW_COST = 0.5
"""A drawing changes more from top to bottom than across, so patches prefer their own rows."""
BUSY_COST = 0.35
"""Unusually busy patches cost more, or the lines that end at a hole would grow all over it."""
GRAIN_WEIGHT = 2.5
SLIDES = 8
UNKNOWN_MISFIT = 8000.0
"""Counted against every slide once, so that one with little to compare does not win."""

Matches = Int[Array, "height width 2"]


def spread(values: Float[Array, "height width channels"], known: Mask) -> Array:
    """`values` where known, and a smooth blend of the nearest known ones elsewhere."""
    return _push_pull(values.astype(np.float32), known.astype(np.float32))


def inpaint(image: Rgb, hole: Mask, source: Mask) -> Rgb:
    """`image` with `hole` filled from `source` alone. Pixels in neither are ignored."""
    source = source & ~hole
    filled = image.copy()
    if hole.any() and source.any():
        box = ndimage.find_objects((hole | source).astype(np.uint8))[0]
        patched = _patch(image[box], hole[box], source[box])
        np.copyto(filled[box], patched.round().astype(np.uint8), where=hole[box][..., None])
    return filled


def _push_pull(values: Array, weights: Array) -> Array:
    weighted = values * weights[..., None]
    if max(weights.shape) <= 2:
        return np.full_like(values, weighted.sum((0, 1)) / max(weights.sum(), 1e-12))
    coarse_weights = cv2.pyrDown(weights)
    coarse = cv2.pyrDown(weighted).reshape(*coarse_weights.shape, -1)
    coarse /= np.maximum(coarse_weights, 1e-12)[..., None]
    coarse = _push_pull(coarse, np.minimum(3 * coarse_weights, 1))
    around = cv2.resize(coarse, weights.shape[::-1]).reshape(values.shape)
    return np.asarray(weighted + (1 - weights[..., None]) * around)


def _patch(image: Rgb, hole: Mask, source: Mask) -> Array:
    """PatchMatch from coarse to fine, on colour and on how grainy each place is."""
    height, width = hole.shape
    finest = 1
    while height * width > SEARCH_PIXELS * finest**2:
        finest += 1
    steps = [finest]
    while min(height, width) >= 2 * steps[0] * COARSEST_SIDE:
        steps.insert(0, 2 * steps[0])
    margin = ((0, -height % steps[0]), (0, -width % steps[0]))
    image = np.pad(image, (*margin, (0, 0)), "edge")
    hole, source = np.pad(hole, margin), np.pad(source, margin)

    known = _shrink(source, finest) > 0.99
    if not known.any():
        return spread(image, source)[:height, :width]
    features = spread(_shrink(_features(image, source), finest), known)
    matches = None
    for step in steps:
        level = _shrink(features, step // finest)
        matches = _match_level(
            level, _shrink(hole, step) > 0, _shrink(source, step) > 0.99, matches
        )
    if matches is None:
        return cv2.resize(features[..., :3], hole.shape[::-1])[:height, :width]
    return _copy_matches(image, matches, finest)[:height, :width]


def _shrink(values: Array, step: int) -> Array:
    size = (values.shape[1] // step, values.shape[0] // step)
    return cv2.resize(values.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def _features(image: Rgb, source: Mask) -> Array:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    inner = cv2.erode(source.astype(np.float32), np.ones((3, 3)))
    share = np.maximum(cv2.blur(inner, (11, 11)), 0.05)
    slopes = (np.abs(cv2.Sobel(grey, cv2.CV_32F, dx, 1 - dx, scale=1 / 8)) for dx in (0, 1))
    grain = [GRAIN_WEIGHT * cv2.blur(slope * inner, (11, 11)) / share for slope in slopes]
    return np.dstack([image.astype(np.float32), *grain])


def _match_level(level: Array, hole: Mask, source: Mask, coarser: Matches | None) -> Matches | None:
    """For each pixel, the offset to the patch that it copies."""
    pad, side = RADIUS + 1, 2 * RADIUS + 1
    usable = ndimage.minimum_filter(np.pad(source, pad), side)
    if usable.sum() < FEWEST_SOURCES:
        return None
    targets = np.pad(ndimage.maximum_filter(hole, side), pad)
    if coarser is None:
        level, offsets = _slide_in(level, hole, source)
    else:
        offsets = 2 * coarser.repeat(2, axis=0).repeat(2, axis=1)
    offsets = np.pad(offsets, ((pad, pad), (pad, pad), (0, 0)))
    level = np.pad(level, ((pad, pad), (pad, pad), (0, 0)), "edge")
    busy = BUSY_COST * side**2 * cv2.blur(np.square(level[..., 3:]).sum(2), (side, side))
    busy = (busy - np.median(busy[usable])).clip(0)
    _search(
        level,
        np.pad(hole, pad),
        np.where(usable, busy, -1).astype(np.float32),
        np.argwhere(usable),
        np.argwhere(targets),
        offsets,
        coarser is None,
        ROW_COST * (400 / max(hole.shape)) ** 2,
    )
    return offsets[pad:-pad, pad:-pad]


def _slide_in(level: Array, hole: Mask, source: Mask) -> tuple[Array, Matches]:
    """A first guess: whole stretches from beside each hole, slid sideways into it.

    Patches alone would fill a large hole with one bland patch, over and over.
    """
    width = hole.shape[1]
    guess, offsets = level.copy(), np.zeros((*hole.shape, 2), np.int32)
    grain = np.square(level[..., 3:]).sum(2)
    busy = (grain - np.median(grain[source])).clip(0)
    labels, count = ndimage.label(hole)
    shifts = np.arange(1 - width, width)
    for label in range(1, count + 1):
        todo = labels == label
        rim_y, rim_x = np.nonzero(ndimage.binary_dilation(todo, iterations=2) & source)
        there = (rim_x + shifts[:, None]).clip(0, width - 1)
        compared = source[rim_y, there] & (there == rim_x + shifts[:, None])
        errors = np.square(level[rim_y, there] - level[rim_y, rim_x]).sum(2)
        misfit = ((errors * compared).sum(1) + UNKNOWN_MISFIT) / (compared.sum(1) + 1)
        for _ in range(SLIDES):
            rows, columns = np.nonzero(todo)
            there = (columns + shifts[:, None]).clip(0, width - 1)
            fills = source[rows, there] & (there == columns + shifts[:, None])
            if not fills.any():
                break
            filled = fills.sum(1) + 1e-6
            costs = misfit + 2 * BUSY_COST * (busy[rows, there] * fills).sum(1) / filled
            best = ((costs + 50) / filled).argmin()
            rows, columns = rows[fills[best]], columns[fills[best]]
            guess[rows, columns] = level[rows, columns + shifts[best]]
            offsets[rows, columns, 1], todo[rows, columns] = shifts[best], False
    return guess, offsets


def _copy_matches(image: Rgb, matches: Matches, step: int) -> Array:
    """Full-size pixels, as the mean of three neighbouring matches so that joins are soft."""
    offsets = (matches * step).astype(np.float32).repeat(step, axis=0).repeat(step, axis=1)
    rows, columns = np.indices(offsets.shape[:2], np.float32)
    padded = np.pad(offsets, ((step, 0), (step, 0), (0, 0)), "edge")
    total = np.zeros(image.shape, np.float32)
    for shifted in (offsets, padded[step:, :-step], padded[:-step, step:]):
        x, y = columns + shifted[..., 1], rows + shifted[..., 0]
        total += cv2.remap(image, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    return total / 3


@njit(cache=True, fastmath=True)
def _difference(level: Array, y: int, x: int, v: int, u: int, total: float, limit: float) -> float:
    for dy in range(-RADIUS, RADIUS + 1):
        if total >= limit:
            break
        for dx in range(-RADIUS, RADIUS + 1):
            for channel in range(5):
                total += (level[y + dy, x + dx, channel] - level[v + dy, u + dx, channel]) ** 2
    return total


@njit(cache=True, fastmath=True, nogil=True)
def _search(
    level: Array,
    hole: Array,
    busy: Array,
    sources: Array,
    targets: Array,
    offsets: Array,
    fresh: bool,
    row_cost: float,
) -> None:
    """Improves `offsets` and repaints the hole in `level`, by turns. Unusable `busy` is < 0."""
    np.random.seed(0)
    height, width = hole.shape
    for turn in range(4 if fresh else 3):
        back = 1 if turn % 2 else -1
        for index in range(len(targets)):
            y, x = targets[index if back == 1 else len(targets) - 1 - index]
            best, reach = 1e30, 16
            # A finer level first repaints from the coarser matches, mending only those unusable.
            for attempt in range(8):
                if attempt == 1 and turn == 0 and not fresh and best < 1e30:
                    break
                near_y, near_x = y - back * (attempt == 1), x - back * (attempt == 2)
                v, u = y + offsets[near_y, near_x, 0], x + offsets[near_y, near_x, 1]
                if attempt == 3:
                    v, u = sources[np.random.randint(len(sources))]
                elif attempt > 3:
                    v += np.random.randint(-reach, reach + 1)
                    u += np.random.randint(-reach, reach + 1)
                    reach //= 2
                if not (0 <= v < height and 0 <= u < width) or busy[v, u] < 0:
                    continue
                # Jumps must be clearly better, which keeps copied pieces large.
                bar = best * (0.6 if attempt > 2 else 0.9 if attempt else 1.0)
                cost = _difference(level, y, x, v, u, busy[v, u] + row_cost * (v - y) ** 2, bar)
                if cost < bar:
                    best, offsets[y, x, 0], offsets[y, x, 1] = cost, v - y, u - x
        for y, x in targets:
            if not hole[y, x]:
                continue
            for channel in range(5):
                level[y, x, channel] = 0
            for near_y in range(y - 1, y + 2):
                for near_x in range(x - 1, x + 2):
                    v, u = y + offsets[near_y, near_x, 0], x + offsets[near_y, near_x, 1]
                    for channel in range(5):
                        level[y, x, channel] += level[v, u, channel] / 9
