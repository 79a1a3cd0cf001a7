"""Small operations on masks and pictures. Colours here are sRGB from 0 to 1."""

from functools import cache, reduce

import cv2
import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Mask

Picture = Float[Array, "height width 3"]
Plane = Float[Array, "height width"]
Tint = Float[Array, "3"]
Points = Float[Array, "points 2"]
Positions = Float[Array, "points 3"]

LUMA = np.array([0.3, 0.59, 0.11], np.float32)
WIDEST_BRUSH = 8
"""Up to this radius in pixels, sweeping a brush over a mask is quicker than measuring distances."""


def as_picture(image: Array) -> Picture:
    return np.asarray(np.divide(image, 255, dtype=np.float32))


def pixel_grid(shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The numbers of the rows and of the columns, which broadcast to a picture."""
    return np.arange(shape[0], dtype=np.float32)[:, None], np.arange(shape[1], dtype=np.float32)


def depth_inside(mask: Mask) -> Plane:
    """Each pixel's distance from the nearest one outside the mask."""
    return np.minimum(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5), 1e4)


def box_round(mask: Mask, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold all of a mask, and a margin as far as there is room."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return (
        slice(max(0, top - margin), min(mask.shape[0], top + height + margin)),
        slice(max(0, left - margin), min(mask.shape[1], left + width + margin)),
    )


def grow(mask: Mask, pixels: float) -> Mask:
    grown = np.zeros(mask.shape, bool)
    if pixels >= 0 and mask.any():
        box = box_round(mask, int(pixels) + 2)
        grown[box] = ~shrink(~mask[box], pixels)
    return grown


def shrink(mask: Mask, pixels: float) -> Mask:
    """The picture's own edge does not wear it away."""
    if 0 <= pixels <= WIDEST_BRUSH:
        box = np.s_[WIDEST_BRUSH - int(pixels) : WIDEST_BRUSH + int(pixels) + 1]
        brush = _distances_from_middle()[box, box] <= pixels
        return np.asarray(cv2.erode(mask.astype(np.uint8), brush.astype(np.uint8)) > 0)
    return depth_inside(mask) > pixels


@cache
def _distances_from_middle() -> Plane:
    return depth_inside(np.pad([[False]], WIDEST_BRUSH, constant_values=True))


def off_edge(mask: Mask, pixels: float) -> Mask:
    """Like `shrink`, but from the picture's edge as well."""
    return shrink(np.pad(mask, 1), pixels)[1:-1, 1:-1]


def without_wisps(mask: Mask, brush: Array) -> Mask:
    """The parts into which `brush` fits."""
    marks, brush = mask.astype(np.uint8), brush.astype(np.uint8)
    kept = cv2.dilate(cv2.erode(marks, brush, borderValue=(0,)), brush)
    return np.asarray(kept > 0)


def blur(values: Array, sigma: float) -> Array:
    """Nearly a Gaussian blur, at a cost that does not grow with `sigma`."""
    values = values.astype(np.float32, copy=False)
    if sigma < 3:
        return cv2.GaussianBlur(values, (0, 0), max(sigma, 0.1))
    side = 2 * round(sigma * 1.2) + 1
    return cv2.blur(cv2.blur(values, (side, side)), (side, side))


def resize(values: Array, size: tuple[int, int]) -> Array:
    method = cv2.INTER_AREA if size[0] < values.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(values.astype(np.float32, copy=False), size, interpolation=method)


def sample(values: Array, points: Points) -> Array:
    """`values` between its pixels, whose centres lie at halves. Edges carry on outwards."""
    height, width = values.shape[:2]
    x, y = (points[:, 0] - 0.5).clip(0, width - 1), (points[:, 1] - 0.5).clip(0, height - 1)
    left, top = x.astype(np.intp), y.astype(np.intp)
    here, flat = top * width + left, values.reshape(height * width, *values.shape[2:])
    right, below = left < width - 1, here + width * (top < height - 1)
    shape = (-1,) + (1,) * (values.ndim - 2)
    across = (x - left).astype(np.float32).reshape(shape)
    down = (y - top).astype(np.float32).reshape(shape)
    upper, lower = (mix(flat.take(at, 0), flat.take(at + right, 0), across) for at in (here, below))
    return mix(upper, lower, down)


def mix(first: Array, second: Array, share: Array | float) -> Array:
    return np.asarray(first * (1 - share) + second * share)


def overlaid(picture: Array, paint: Array, share: Plane) -> Array:
    """`mix` for two pictures of one size and type, several times as fast."""
    share = share.astype(np.float32, copy=False)
    return cv2.blendLinear(paint, picture, share, 1 - share)


def flat_colour(colour: ArrayLike, like: Array) -> Array:
    """A picture of the size and type of another."""
    row = np.tile(np.asarray(colour).astype(like.dtype), (1, like.shape[1], 1))
    return row.repeat(len(like), axis=0)


def ramp(values: Array | float, start: Array | float, end: Array | float) -> Array:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def lightness(colours: Array) -> Array:
    if colours.ndim == 3 and colours.dtype == np.float32 and colours.size:
        return cv2.transform(colours, LUMA[None])  # Six times as fast.
    return np.asarray(colours @ LUMA)


def strongest(differences: Array) -> Plane:
    """The largest magnitude along the last axis, such as among a picture's channels."""
    return np.asarray(reduce(np.maximum, np.moveaxis(np.abs(differences), -1, 0)))


def unlikeness(picture: Picture, colour: Tint) -> Plane:
    """How far each pixel is from one colour, in the channel where that is furthest."""
    return strongest(picture - flat_colour(colour, picture[:1]))


def mottle(points: Points, size: float, seed: int) -> Float[Array, " points"]:
    """Smooth noise of about unit spread, with blotches about `size` across."""
    rng = np.random.default_rng(seed)
    waves = rng.normal(size=(2, 12)) * 2.5 / size
    phases = waves.T @ points.T + rng.uniform(0, 7, (12, 1))
    return np.asarray(np.sin(phases, dtype=np.float32).sum(0) / np.sqrt(6))


def connected_to(mask: Mask, seeds: Mask) -> Mask:
    """The parts of `mask` that hold a seed."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    chosen = np.bincount(labels[seeds & mask], minlength=count) > 0
    return np.asarray(chosen.take(labels.view(np.int32)))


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


def hull_corners(mask: Mask) -> Array:
    """Of `hull_of`, as OpenCV gives a contour."""
    edges = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.convexHull(np.concatenate(edges))


def hull_of(mask: Mask) -> Mask:
    """The smallest convex shape that holds a mask, which must not be empty."""
    corners = hull_corners(mask)
    return np.asarray(cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), corners, (1,)) > 0)


def union(masks: list[Mask], start: Mask) -> Mask:
    return np.asarray(reduce(np.logical_or, masks, start.astype(bool)))


def row_ends(gaps: Mask) -> tuple[Array, Array]:
    """For each pixel, the nearest columns to its left and right that are not in `gaps`."""
    columns = np.arange(gaps.shape[1], dtype=np.int32)
    before = np.maximum.accumulate(np.where(gaps, 0, columns), axis=1)
    after = np.minimum.accumulate(np.where(gaps, columns[-1], columns)[:, ::-1], axis=1)
    return before, after[:, ::-1]


def bridged(seen: Mask, hidden: Mask) -> Mask:
    """Hidden stretches of a row that have `seen` at both ends, as a bench has its sitter."""
    rows = box_round(seen, 3)[0]
    near, spans = grow(seen[rows], 3), np.zeros(seen.shape, bool)
    left, right = (np.take_along_axis(near, ends, axis=1) for ends in row_ends(hidden[rows]))
    spans[rows] = hidden[rows] & left & right
    return spans
