"""Chooses few keys for a clip's channels, on few sets of times."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float
from numba import njit

from inkwalk.arrays import Array

Keys = Bool[Array, " frames"]

TIMES_BYTES = 120
"""The JSON that describes one more set of times."""
TIME_BYTES, VALUE_BYTES = 4, 8


def choose_keys(
    channels: Sequence[Float[Array, "frames width"]], tolerances: Sequence[float]
) -> list[Keys]:
    """For each channel, frames between which straight lines stay within its tolerance.

    A channel shares the keys of others where that takes fewer bytes than keys of its own.
    """
    if not channels:
        return []
    values = [np.ascontiguousarray(channel, np.float64) for channel in channels]
    ends = np.zeros(len(values[0]), np.bool_)
    ends[[0, -1]] = True
    alone = [_refined(v, ends, tolerance) for v, tolerance in zip(values, tolerances, strict=True)]
    shared: list[Keys] = []
    members: list[list[int]] = []
    for index in sorted(range(len(values)), key=lambda index: -np.count_nonzero(alone[index])):
        options = [_refined(values[index], keys, tolerances[index]) for keys in shared]
        costs = [
            VALUE_BYTES * (count := np.count_nonzero(more))
            + (TIME_BYTES + VALUE_BYTES * len(group)) * (count - np.count_nonzero(keys))
            for more, keys, group in zip(options, shared, members, strict=True)
        ]
        own = TIMES_BYTES + (TIME_BYTES + VALUE_BYTES) * np.count_nonzero(alone[index])
        if min(costs, default=own) >= own:
            shared.append(alone[index])
            members.append([index])
        else:
            best = int(np.argmin(costs))
            shared[best] = options[best]
            members[best].append(index)
    chosen = {index: keys for keys, group in zip(shared, members, strict=True) for index in group}
    return [chosen[index] for index in range(len(values))]


@njit(cache=True)
def _refined(values: Array, keys: Array, tolerance: float) -> Array:
    """`keys`, and between them as few more as a greedy walk needs."""
    keys = keys.copy()
    start = 0
    while start < len(values) - 1:
        end = start + 1
        while not keys[end]:
            end += 1
        if not _is_straight(values, start, end, tolerance):
            end = start + 1
            while _is_straight(values, start, end + 1, tolerance):
                end += 1
        keys[end] = True
        start = end
    return keys


@njit(cache=True)
def _is_straight(values: Array, start: int, end: int, tolerance: float) -> bool:
    for frame in range(start + 1, end):
        share, error = (frame - start) / (end - start), 0.0
        for k in range(values.shape[1]):
            line = values[start, k] + share * (values[end, k] - values[start, k])
            error += (line - values[frame, k]) ** 2
        if error > tolerance**2:
            return False
    return True
