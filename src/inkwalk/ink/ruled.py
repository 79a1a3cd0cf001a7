"""Painting things out of a line drawing: a plain wash, across which straight lines run on."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import Picture, as_picture, blur, grow, lightness, overlaid, resize, shrink

SHORTEST = 0.03
"""Of the picture's size. Shorter lines are detail, and end where they are hidden."""
HALF_WIDTH = 5
GAP = 12
"""Pixels between a line's end and the hole, within which it counts as running into it."""
FAINTEST = 0.08
MET = 0.5
"""A line comes out again where this share of its darkness lies on the far side."""
PLUMB = 0.06


def ruled_fill(image: Rgb, hole: Mask, source: Mask) -> Rgb:
    """`image` with `hole` filled from `source`, whose lines must lie on plain fills."""
    size = image.shape[1::-1]
    small = (max(1, size[0] // 6), max(1, size[1] // 6))
    picture = as_picture(image)
    unlined = cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    known = resize(shrink(source, 4), small) > 0.99
    fills = spread(resize(unlined, small), known if known.any() else resize(source, small) > 0)
    wash = resize(blur(as_picture(cv2.medianBlur(fills.round().astype(np.uint8), 9)), 1), size)
    grey = np.where(source, lightness(picture), lightness(wash))
    darkness = (1 - grey / lightness(wash).clip(0.05)).clip(0, 1)
    ink = _lines_run_on(darkness, hole, source)
    return overlaid(image, cv2.convertScaleAbs(wash * cv2.merge([1 - ink] * 3), alpha=255), hole)


def _lines_run_on(darkness: Picture, hole: Mask, source: Mask) -> Array:
    """Those that come out again are drawn first, and the others end where they meet one."""
    ink = np.zeros_like(darkness)
    found = cv2.createLineSegmentDetector().detect((255 * darkness).astype(np.uint8))[0]
    segments = np.empty((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    long = lengths > SHORTEST * np.sqrt(hole.size)
    shown, hidden, runs = darkness * source, grow(hole, 2).astype(np.float32), []
    for segment, length in zip(segments[long], lengths[long], strict=True):
        for start, end in (segment, segment[::-1]):
            way = (end - start) / length
            ahead = _strip(hidden, end, way, np.arange(max(hole.shape)), 0)[:, 0] > 0.5
            if not ahead[:GAP].any():
                continue
            first = int(ahead.argmax())
            reach = first + int(np.append(ahead[first:], False).argmin())
            profile = np.median(_strip(darkness, end, way, -np.arange(min(length, 60))), axis=0)
            # A neighbouring line, cut in half by the strip's edge, has a segment of its own.
            profile = (profile - profile.min()) * (profile > 0.25 * profile.max())
            profile[[0, -1]] = 0
            if profile.max() > FAINTEST:
                beyond = _strip(shown, end, way, reach + np.arange(3, 25))
                met = np.median(beyond.max(axis=1)) > MET * profile.max()
                runs.append((not met, -length, reach, end, way, profile))
    for ends_inside, shortness, reach, end, way, profile in sorted(runs, key=lambda run: run[:2]):
        if ends_inside:
            reach = reach if abs(way[0]) < PLUMB else min(reach, round(-0.6 * shortness))
            crossed = _strip(ink, end, way, np.arange(reach), 0)[:, 0] > FAINTEST
            reach = int(np.append(crossed[1:] & ~crossed[:-1] & ~crossed[0], True).argmax()) + 2
        strip = np.tile(profile.astype(np.float32), (reach + 2, 1))
        across = way[::-1] * [1, -1]
        ends = np.array([end, end + (reach + 2) * way])
        left, top = corner = (ends.min(axis=0) - 2 * HALF_WIDTH).clip(0).astype(int)
        right, bottom = (ends.max(axis=0) + 2 * HALF_WIDTH).astype(int)
        near = ink[top:bottom, left:right]
        placing = np.column_stack([across, way, end - HALF_WIDTH * across - corner])
        np.maximum(near, cv2.warpAffine(strip, placing, near.shape[::-1]), out=near)
    return ink


def _strip(values: Array, start: Array, way: Array, steps: Array, half: int = HALF_WIDTH) -> Array:
    """`values` along a line, a row for each step; zero outside the picture."""
    across = np.arange(-half, half + 1)[:, None] * way[::-1] * [1, -1]
    points = (start + steps[:, None, None] * way + across).astype(np.float32)
    return cv2.remap(values, points[..., 0], points[..., 1], cv2.INTER_LINEAR)
