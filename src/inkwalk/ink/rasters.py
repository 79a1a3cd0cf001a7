"""Small operations on masks and pictures. Colours here are sRGB from 0 to 1."""

from functools import reduce

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask

Picture = Float[Array, "height width 3"]
Plane = Float[Array, "height width"]
Tint = Float[Array, "3"]
Points = Float[Array, "points 2"]
Positions = Float[Array, "points 3"]


def as_picture(image: Array) -> Picture:
    return image.astype(np.float32) / 255


def depth_inside(mask: Mask) -> Plane:
    """Each pixel's distance from the nearest one outside the mask."""
    return np.minimum(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5), 1e4)


def grow(mask: Mask, pixels: float) -> Mask:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    reach, grown = int(pixels) + 2, np.zeros(mask.shape, bool)
    box = np.s_[
        max(0, top - reach) : top + height + reach, max(0, left - reach) : left + width + reach
    ]
    if width and pixels >= 0:
        grown[box] = depth_inside(~mask[box]) <= pixels
    return grown


def shrink(mask: Mask, pixels: float) -> Mask:
    return depth_inside(mask) > pixels


def blur(values: Array, sigma: float) -> Array:
    """Nearly a Gaussian blur, at a cost that does not grow with `sigma`."""
    values = values.astype(np.float32)
    if sigma < 3:
        return cv2.GaussianBlur(values, (0, 0), max(sigma, 0.1))
    side = 2 * round(sigma * 1.2) + 1
    return cv2.blur(cv2.blur(values, (side, side)), (side, side))


def resize(values: Array, size: tuple[int, int]) -> Array:
    method = cv2.INTER_AREA if size[0] < values.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(values.astype(np.float32), size, interpolation=method)


def sample(values: Array, points: Points) -> Array:
    """`values` between its pixels, whose centres lie at halves. Edges carry on outwards."""
    height, width = values.shape[:2]
    x, y = (points[:, 0] - 0.5).clip(0, width - 1), (points[:, 1] - 0.5).clip(0, height - 1)
    left, top = x.astype(np.intp), y.astype(np.intp)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    shape = (-1,) + (1,) * (values.ndim - 2)
    across = (x - left).astype(np.float32).reshape(shape)
    down = (y - top).astype(np.float32).reshape(shape)
    upper = mix(values[top, left], values[top, right], across)
    return mix(upper, mix(values[bottom, left], values[bottom, right], across), down)


def mix(first: Array, second: Array, share: Array | float) -> Array:
    return np.asarray(first * (1 - share) + second * share)


def ramp(values: Array | float, start: Array | float, end: Array | float) -> Array:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def lightness(colours: Array) -> Array:
    return np.asarray(colours @ np.array([0.3, 0.59, 0.11], np.float32))


def strongest(differences: Array) -> Plane:
    """The largest magnitude among a picture's channels."""
    return np.asarray(reduce(np.maximum, np.moveaxis(np.abs(differences), 2, 0)))


def mottle(points: Points, size: float, seed: int) -> Float[Array, " points"]:
    """Smooth noise of about unit spread, with blotches about `size` across."""
    rng = np.random.default_rng(seed)
    waves = rng.normal(size=(2, 12)) * 2.5 / size
    return np.asarray(np.sin(points @ waves + rng.uniform(0, 7, 12)).sum(1) / np.sqrt(6))


def connected_to(mask: Mask, seeds: Mask) -> Mask:
    """The parts of `mask` that hold a seed."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    chosen = np.bincount(labels[seeds & mask], minlength=count) > 0
    return np.asarray(chosen[labels.astype(np.intp)])


def likeness(first: Picture, second: Picture, judged: Mask) -> float:
    """Their mean structural similarity, in grey."""
    return float(likeness_map(first, second)[judged].mean()) if judged.any() else 1.0


def likeness_map(first: Picture, second: Picture) -> Plane:
    a, b = lightness(first), lightness(second)
    mean_a, mean_b, aa, bb, ab = (cv2.blur(p, (7, 7)) for p in (a, b, a * a, b * b, a * b))
    product, squares = mean_a * mean_b, mean_a**2 + mean_b**2
    brightness = (2 * product + 0.01**2) / (squares + 0.01**2)
    structure = (2 * (ab - product) + 0.03**2) / (aa + bb - squares + 0.03**2)
    return np.asarray(brightness * structure)


def hull_of(mask: Mask) -> Mask:
    """The smallest convex shape that holds a mask, which must not be empty."""
    corners = cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))
    return np.asarray(cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), corners, (1,)) > 0)


def union(masks: list[Mask], start: Mask) -> Mask:
    return np.asarray(reduce(np.logical_or, masks, start.astype(bool)))


def row_ends(gaps: Mask) -> tuple[Array, Array]:
    """For each pixel, the nearest columns to its left and right that are not in `gaps`."""
    columns = np.arange(gaps.shape[1])
    before = np.maximum.accumulate(np.where(gaps, 0, columns), axis=1)
    after = np.minimum.accumulate(np.where(gaps, columns[-1], columns)[:, ::-1], axis=1)
    return before, after[:, ::-1]


def bridged(seen: Mask, hidden: Mask) -> Mask:
    """Hidden stretches of a row that have `seen` at both ends, as a bench has its sitter."""
    near = grow(seen, 3)
    left, right = (np.take_along_axis(near, ends, axis=1) for ends in row_ends(hidden))
    return np.asarray(hidden & left & right)
