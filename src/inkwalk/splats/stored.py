"""What the file formats share: splats not yet decoded, and the limit on what a file may claim."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields

import numpy as np
from jaxtyping import Float, Int, UInt8

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE
from inkwalk.splats.unreadable import UnreadableError, is_plausible

BLOCK = 8192
"""Splats coded at a time: few enough that every step on them stays in the processor's cache."""
MOST_THREADS = 4
"""NumPy holds the interpreter's lock between steps, so more only queue."""
STORED_COEFFICIENTS = (*COEFFICIENTS_BY_DEGREE, 24)
"""By degree. Files may reach degree 4, which is left out on reading."""
MOST_COEFFICIENTS = COEFFICIENTS_BY_DEGREE[-1]
OTHER_COMPONENTS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
"""For the index of a quaternion's largest component, those of the rest."""


@dataclass(frozen=True)
class Stored:
    """Splats in their file's own frame, decoded a block at a time."""

    count: int
    decode: Callable[[slice], Gaussians]
    world_from_source: Float[Array, "3 3"] | None = None

    @classmethod
    def of(cls, splats: Gaussians, world_from_source: Array | None = None) -> "Stored":
        return cls(len(splats), splats.__getitem__, world_from_source)

    def turned(self, rotation: Float[Array, "3 3"]) -> Gaussians:
        """All of them."""
        turn = np.eye(4)
        turn[:3, :3] = rotation
        first = self.decode(slice(0, 1))
        shapes = {part.name: getattr(first, part.name).shape[1:] for part in fields(first)}
        parts = {name: np.empty((self.count, *shape), np.float32) for name, shape in shapes.items()}
        # The usual half turns only change signs, which is far faster than the general way.
        flips_only = np.array_equal(np.abs(rotation), np.eye(3))
        ones = Gaussians(**{name: np.ones((1, *shape)) for name, shape in shapes.items()})
        signs = ones.transformed(turn) if flips_only else ones

        def fill(rows: slice) -> None:
            block = self.decode(rows) if flips_only else self.decode(rows).transformed(turn)
            for name, values in parts.items():
                np.multiply(getattr(block, name), np.sign(getattr(signs, name)), out=values[rows])

        in_blocks(fill, self.count)
        return Gaussians(**parts)


def in_blocks(work: Callable[[slice], None], count: int) -> None:
    """Calls `work` in threads on each block of `count` rows. Overflow there makes no warning."""

    def quietly(start: int) -> None:
        with np.errstate(all="ignore"):
            work(slice(start, min(start + BLOCK, count)))

    with thread_pool() as pool:
        list(pool.map(quietly, range(0, count, BLOCK)))


def thread_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))


def check_claim(count: int, coefficients: int, file_bytes: int) -> None:
    """Refuses a count that no honest file of this size reaches, before anything is unpacked."""
    if count == 0:
        raise UnreadableError("it holds no splats", "choose another file")
    if count < 0 or not is_plausible(4 * count * (16 + 3 * coefficients), file_bytes):
        raise overclaimed(count, file_bytes)


def overclaimed(count: int, file_bytes: int) -> UnreadableError:
    return UnreadableError(
        f"it is cut short or damaged: its header claims {count:,} splats,"
        f" more than its {file_bytes:,} bytes hold"
    )


def quantise(values: Array) -> UInt8[Array, "..."]:
    quantised: Array = np.rint(values).clip(0, 255).astype(np.uint8)
    return quantised


def with_largest(
    others: Float[Array, "splats 3"], largest: Int[Array, " splats"]
) -> Float[Array, "splats 4"]:
    """Unit quaternions from three components, and the index of the one left out."""
    quats = np.empty((len(others), 4), np.float32)
    rows = np.arange(len(others))
    quats[rows[:, None], OTHER_COMPONENTS[largest]] = others
    quats[rows, largest] = np.sqrt((1 - np.einsum("si,si->s", others, others)).clip(0))
    return quats
