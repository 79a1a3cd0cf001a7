"""Painting things out: holes are filled with patches from elsewhere in the same picture."""

import cv2
import numpy as np
from jaxtyping import Float, Int
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.patchmatch import RADIUS, search, slid_errors, slid_sums
from inkwalk.ink.rasters import box_round, grow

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
NO_FRACTIONS = np.empty((0, 0), np.uint16)

Matches = Int[Array, "height width 2"]


def spread(values: Float[Array, "height width channels"], known: Mask) -> Array:
    """`values` where known, and a smooth blend of the nearest known ones elsewhere."""
    return _push_pull(values.astype(np.float32), known.astype(np.float32))


def inpaint(image: Rgb, hole: Mask, source: Mask) -> Rgb:
    """`image` with `hole` filled from `source` alone. Pixels in neither are ignored."""
    source = source & ~hole
    filled = image.copy()
    if hole.any() and source.any():
        box = box_round(hole | source)
        patched = cv2.convertScaleAbs(_patch(image[box], hole[box], source[box]))
        filled[box] = cv2.copyTo(patched, hole[box].view(np.uint8), filled[box].copy())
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
    return cv2.merge([image.astype(np.float32), *grain])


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
    level = np.pad(np.ascontiguousarray(level), ((pad, pad), (pad, pad), (0, 0)), "edge")
    busy = BUSY_COST * side**2 * cv2.blur(np.square(level[..., 3:]).sum(2), (side, side))
    busy = (busy - np.median(busy[usable])).clip(0)
    search(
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
    grain, known = np.square(level[..., 3:]).sum(2), source.astype(np.float32)
    busy = (grain - np.median(grain[source])).clip(0) * known
    planes, (labels, count) = np.moveaxis(level, 2, 0).copy(), ndimage.label(hole)
    for label in range(1, count + 1):
        part = labels == label
        todo, rim = np.argwhere(part), np.argwhere(grow(part, 2) & source)
        misfit = (slid_errors(planes, known, rim) + UNKNOWN_MISFIT) / (slid_sums(known, rim) + 1)
        for _ in range(SLIDES):
            filled = slid_sums(known, todo).astype(float) + 1e-6
            if filled.max() < 1:
                break
            costs = misfit + 2 * BUSY_COST * slid_sums(busy, todo) / filled
            shift = int(((costs + 50) / filled).argmin()) + 1 - width
            there = todo[:, 1] + shift
            fills = source[todo[:, 0], there.clip(0, width - 1)] & (there >= 0) & (there < width)
            (rows, columns), todo = todo[fills].T, todo[~fills]
            guess[rows, columns], offsets[rows, columns, 1] = level[rows, columns + shift], shift
    return guess, offsets


def _copy_matches(image: Rgb, matches: Matches, step: int) -> Array:
    """Full-size pixels, as the mean of three neighbouring matches so that joins are soft."""
    height, width = image.shape[:2]
    padded = np.pad(step * matches.astype(np.int16)[..., ::-1], ((1, 0), (1, 0), (0, 0)), "edge")
    pixels = cv2.merge(np.meshgrid(*(np.arange(side, dtype=np.int16) for side in (width, height))))
    total = np.zeros(image.shape, np.float32)
    for shifted in (padded[1:, 1:], padded[1:, :-1], padded[:-1, 1:]):
        lookup = pixels + cv2.resize(
            shifted, (width, height), interpolation=cv2.INTER_NEAREST_EXACT
        )
        total += cv2.remap(
            image, lookup, NO_FRACTIONS, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )
    return total / 3
