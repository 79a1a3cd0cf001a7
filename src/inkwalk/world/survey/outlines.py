"""What a cutout's outline says about how it stands."""

import numpy as np

from inkwalk.arrays import Mask

LARGEST_SHARE = 0.5


def row_range(mask: Mask) -> tuple[int, int]:
    rows = np.flatnonzero(mask.any(axis=1))
    return int(rows[0]), int(rows[-1]) + 1


def rests_on(mask: Mask, below: Mask) -> bool:
    """Whether `mask` ends in a wide cut against `below`, rather than in feet of its own."""
    top, bottom = row_range(mask)
    reach = max(3, round(0.025 * np.sqrt(mask.size)))
    columns = np.flatnonzero(mask.any(axis=0))
    lowest = mask.shape[0] - 1 - mask[::-1, columns].argmax(axis=0)
    under = np.pad(below, ((0, reach), (0, 0)), "edge")[lowest + reach, columns]
    cut = under & (lowest > bottom - 0.12 * (bottom - top))
    return bool(cut.mean() > 0.3)


def can_stand(mask: Mask, inside: Mask) -> bool:
    """False for a cutout that is the picture itself, rather than something in it."""
    (top, bottom), (left, right) = row_range(mask), row_range(mask.T)
    (first, last), (start, end) = row_range(inside), row_range(inside.T)
    tall, wide = (bottom - top) / (last - first), (right - left) / (end - start)
    fills = mask.sum() / inside.sum()
    if bottom < last - 0.03 * (last - first):
        return bool(fills < 1.3 * LARGEST_SHARE)
    return bool(wide < 0.92 and fills < LARGEST_SHARE and (tall < 0.98 or fills < 0.25))


def beyond_frame(inside: Mask) -> Mask:
    outside = ~inside
    outside[-1] = True
    return outside
