"""Convex pieces of a page, and what is printed inside them."""

import cv2
import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Mask

Polygon = Float[Array, "corners 2"]
"""Convex, clockwise on the page, with pixel centres at whole numbers."""

Vector2 = Float[Array, "2"]

SIDE_SAMPLES = 64


def rectangle(x: float, y: float, width: float, height: float) -> Polygon:
    """The outline of a block of pixels."""
    left, top, right, bottom = x - 0.5, y - 0.5, x + width - 0.5, y + height - 0.5
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def box_round(points: Array) -> Polygon:
    return rectangle(*(points.min(axis=0) + 0.5), *np.ptp(points, axis=0))


def area(polygon: Polygon) -> float:
    return cv2.contourArea(polygon.astype(np.float32)) if len(polygon) > 2 else 0.0


def thickness(polygon: Polygon) -> float:
    """Its width in the direction in which it is narrowest."""
    return min(cv2.minAreaRect(polygon.astype(np.float32))[1]) if len(polygon) > 2 else 0.0


def clip(polygon: Polygon, point: Vector2, normal: Vector2) -> Polygon:
    """The part on the side of a line that its normal points to."""
    heights = (polygon - point) @ normal
    kept = []
    for i in range(len(polygon)):
        if heights[i - 1] * heights[i] < 0:
            share = heights[i - 1] / (heights[i - 1] - heights[i])
            kept.append(polygon[i - 1] + share * (polygon[i] - polygon[i - 1]))
        if heights[i] >= 0:
            kept.append(polygon[i])
    return np.reshape(kept, (-1, 2))


def crop(mask: Mask, polygon: Polygon) -> tuple[Mask, Int[Array, "2"]]:
    """The part of a mask inside a polygon, and the x and y at which that part starts."""
    start = np.maximum(np.ceil(polygon.min(axis=0)), 0).astype(int)
    end = np.floor(polygon.max(axis=0)).astype(int) + 1
    window = mask[start[1] : end[1], start[0] : end[0]]
    inside = np.zeros(window.shape, np.uint8)
    if inside.size:
        cv2.fillConvexPoly(inside, np.round(polygon - start).astype(np.int32), 1)
    return window & inside.view(bool), start


def shrink_to(content: Mask, polygon: Polygon) -> Polygon:
    """Trim a polygon to the bounding box of the content in it. It has no corners if empty."""
    if area(polygon) < 1:
        return polygon[:0]
    window, start = crop(content, polygon)
    if not window.any():
        return polygon[:0]
    x, y, width, height = cv2.boundingRect(window.view(np.uint8))
    top_left, _, bottom_right, _ = rectangle(x, y, width, height) + start
    for axis in np.eye(2):
        polygon = clip(clip(polygon, top_left, axis), bottom_right, -axis)
    return polygon


def inward_normals(polygon: Polygon) -> Float[Array, "corners 2"]:
    """One for the side that starts at each corner."""
    sides = np.roll(polygon, -1, axis=0) - polygon
    lengths = np.maximum(np.linalg.norm(sides, axis=1, keepdims=True), 1e-9)
    normals: Float[Array, "corners 2"] = sides[:, ::-1] * [-1, 1] / lengths
    return normals


def side_shares(mask: Mask, polygon: Polygon, depth: int) -> Float[Array, " corners"]:
    """How much of each side has the mask, or the page's edge, within `depth` pixels of it."""
    sides = np.roll(polygon, -1, axis=0) - polygon
    last = np.array(mask.shape[::-1]) - 1
    shares = []
    for corner, side, normal in zip(polygon, sides, inward_normals(polygon), strict=True):
        along = corner + np.linspace(0, 1, SIDE_SAMPLES)[:, None] * side
        points = np.round(along + np.arange(-2, depth)[:, None, None] * normal).astype(int)
        on_page = points.clip(0, last)
        hits = mask[on_page[..., 1], on_page[..., 0]] | (points != on_page).any(axis=2)
        shares.append(hits.any(axis=0).mean())
    return np.array(shares)


def side_lengths(polygon: Polygon) -> Float[Array, " corners"]:
    lengths: Float[Array, " corners"] = np.linalg.norm(np.roll(polygon, -1, 0) - polygon, axis=1)
    return lengths
