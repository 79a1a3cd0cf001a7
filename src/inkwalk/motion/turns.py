"""Rotations, for every frame of a clip at once.

A clip is so short that NumPy's cost is all in its calls, so the common operations are compiled
as single, broadcasting ones.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from jaxtyping import Float
from numba import guvectorize, njit

from inkwalk.arrays import Array
from inkwalk.splats import triples
from inkwalk.splats.triples import Triple

Rotations = Float[Array, "frames 3 3"]
Path = Float[Array, "frames 3"]

STILL = np.eye(3)
X, Y, Z = STILL
LEVEL = X + Z
"""Multiplies a vector's height away."""


def broadcasting(types: str, layout: str) -> Callable[[Callable[..., None]], Callable[..., Array]]:
    """The function fills its last arguments, which callers leave out and are given."""
    return lambda function: guvectorize(types, layout, cache=True)(function).ufunc


@njit(cache=True, forceinline=True)
def _triple(vector: Array) -> Triple:
    return vector[0], vector[1], vector[2]


@njit(cache=True)
def _unit(vector: Triple) -> Triple:
    return triples.times(vector, 1 / max(np.sqrt(triples.dot(vector, vector)), 1e-20))


@njit(cache=True, forceinline=True)
def _set_turn(axis: Triple, angle: Any, rotation: Array) -> None:
    x, y, z = axis
    sin, fall = np.sin(angle), 1 - np.cos(angle)
    xy, yz, zx = fall * x * y, fall * y * z, fall * z * x
    triples.set_triple(rotation, 0, 0, (1 - fall * (y * y + z * z), xy - sin * z, zx + sin * y))
    triples.set_triple(rotation, 1, 0, (xy + sin * z, 1 - fall * (z * z + x * x), yz - sin * x))
    triples.set_triple(rotation, 2, 0, (zx - sin * y, yz + sin * x, 1 - fall * (x * x + y * y)))


@broadcasting("f8[:], f8, f8[:, :]", "(n),()->(n,n)")
def about(axis: Array, angle: float, rotation: Array) -> None:
    """about(axes, angles): rotations about unit axes."""
    _set_turn(_triple(axis), angle, rotation)


@broadcasting("f8[:], f8[:], f8[:]", "(n),(n)->(n)")
def cross(first: Array, second: Array, product: Array) -> None:
    product[0], product[1], product[2] = triples.cross(_triple(first), _triple(second))


@broadcasting("f8[:, :], f8[:], f8[:]", "(n,n),(n)->(n)")
def rotate(rotation: Array, vector: Array, rotated: Array) -> None:
    for row in range(3):
        rotated[row] = triples.dot(triples.triple_at(rotation, row, 0), _triple(vector))


@broadcasting("f8[:], f8[:], f8[:, :]", "(n),(n)->(n,n)")
def frames_along(along: Array, side: Array, frame: Array) -> None:
    """Right-handed frames whose first axis is `along`, and whose second is square to `side`."""
    first = _unit(_triple(along))
    second = _unit(triples.cross(first, _triple(side)))
    third = triples.cross(first, second)
    for row in range(3):
        triples.set_triple(frame, row, 0, (first[row], second[row], third[row]))


@broadcasting("f8[:, :], f8, f8[:, :]", "(n,n),()->(n,n)")
def _share_of(whole: Array, share: float, part: Array) -> None:
    """By its quaternion, found from the largest of four components, as a half turn needs."""
    trace = whole[0, 0] + whole[1, 1] + whole[2, 2]
    axis = whole[2, 1] - whole[1, 2], whole[0, 2] - whole[2, 0], whole[1, 0] - whole[0, 1]
    real, i = 1 + trace, int(whole[1, 1] > whole[0, 0])
    i = 2 if whole[2, 2] > whole[i, i] else i
    if whole[i, i] > trace:
        real = axis[i]
        axis = (
            whole[i, 0] + whole[0, i] + (i == 0) * (1 - trace),
            whole[i, 1] + whole[1, i] + (i == 1) * (1 - trace),
            whole[i, 2] + whole[2, i] + (i == 2) * (1 - trace),
        )
    angle = 2 * np.arctan2(np.sqrt(triples.dot(axis, axis)), abs(real))
    _set_turn(_unit(axis), share * (-angle if real < 0 else angle), part)


def part_way(
    start: Rotations, end: Rotations, share: Float[Array, "*#frames"] | float
) -> Rotations:
    return np.asarray(start @ _share_of(start.mT @ end, share))


def between(start: Float[Array, "*#frames 3"], end: Float[Array, "*#frames 3"]) -> Rotations:
    """The least rotations that turn one direction into another."""
    axis = cross(start, end)
    return about(direction(axis), np.arctan2(length(axis), np.vecdot(start, end)))


@broadcasting("f8[:], f8[:]", "(n)->(n)")
def direction(vector: Array, scaled: Array) -> None:
    """Vectors scaled to length one; zero vectors stay zero."""
    scaled[0], scaled[1], scaled[2] = _unit(_triple(vector))


def pitch_of(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    """The turn about X from straight down: backwards is positive."""
    pitch: Array = np.arctan2(-vectors[..., 2], -vectors[..., 1])
    return pitch


def yaw_of(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    """The turn about Y from straight ahead."""
    yaw: Array = np.arctan2(vectors[..., 0], vectors[..., 2])
    return yaw


def length(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    lengths: Array = np.sqrt(np.vecdot(vectors, vectors))
    return lengths
