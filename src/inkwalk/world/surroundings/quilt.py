"""Lengthening a strip of scenery into a ring, from pieces of itself joined along quiet seams."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture, blur, mix, resize

CANDIDATES = 40
PIECE_SHARES = (0.22, 0.65)
GUESS_COST = 7.0
"""Stretches that the artist drew are much preferred to those that were painted in."""
REPEAT_COST = 0.8
"""For each time more than the average that a stretch has been used."""
MIRROR_COST = 1.25
"""Mirrored pieces give variety, but must fit this much better."""


def quilt(start: Picture, source: Picture, guessed: Array, length: int, margin: int) -> Picture:
    """`start`, then pieces of `source`, up to `length` columns, after which `start` follows again.

    Seams keep within `margin` columns of the ends of `start`.
    """
    rng = np.random.default_rng(0)
    width = source.shape[1]
    overlap = max(2, min(margin, width // 14))
    ring, last_end, last_flip = start.copy(), width, False
    used = np.zeros(width)
    while ring.shape[1] < length + overlap:
        options = []
        for _ in range(CANDIDATES):
            span = max(2 * overlap + 1, round(rng.uniform(*PIECE_SHARES) * width))
            left, flip = int(rng.integers(0, width - span + 1)), bool(rng.integers(2))
            first, end = (left + span, left) if flip else (left, left + span)
            piece = source[:, left : left + span][:, :: -1 if flip else 1]
            cost = np.square(ring[::4, -overlap::2] - piece[::4, :overlap:2]).mean()
            wear = max(-0.5, used[left : left + span].mean() - used.mean())
            cost *= (1 + REPEAT_COST * wear) * np.exp(
                GUESS_COST * guessed[left : left + span].mean()
            )
            # Turning back where the last piece ended would show as a mirror.
            mirror = flip != last_flip and abs(first - last_end) < 0.3 * width
            options.append(
                (cost * (MIRROR_COST if flip else 1) + 1e3 * mirror, first, end, flip, piece)
            )
        _, first, last_end, last_flip, piece = min(options, key=lambda option: option[0])
        used[min(first, last_end) : max(first, last_end)] += 1
        ring[:, -overlap:] = _join(ring[:, -overlap:], piece[:, :overlap])
        ring = np.concatenate([ring, piece[:, overlap:]], axis=1)
    ring[:, :overlap] = _join(ring[:, length : length + overlap], ring[:, :overlap])
    return ring[:, :length]


def _join(left: Picture, right: Picture) -> Picture:
    """Detail changes over along the cheapest seam; broad colour fades across the whole overlap."""
    height, width = left.shape[:2]
    seam = _cheapest_seam(resize(np.square(left - right).sum(2), (width, max(1, height // 3))))
    side = blur(resize(np.arange(width) > seam[:, None], (width, height)), 1)[..., None]
    fade = np.linspace(0, 1, width, dtype=np.float32)[None, :, None]
    return np.asarray(mix(left, right, side) + blur(right - left, width / 3) * (fade - side))


def _cheapest_seam(costs: Array) -> Array:
    totals = np.pad(costs, ((0, 0), (1, 1)), constant_values=np.inf)
    for above, row in pairwise(totals):
        row[1:-1] += np.minimum(np.minimum(above[:-2], above[2:]), above[1:-1])
    columns = [int(totals[-1].argmin())]
    for row in totals[-2::-1]:
        columns.append(columns[-1] - 1 + int(row[columns[-1] - 1 : columns[-1] + 2].argmin()))
    return np.array([column - 1 for column in reversed(columns)])
