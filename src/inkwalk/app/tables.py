"""Splats laid out as the orbit view's textures, so that the browser only has to upload them.

A table is a run of planes. A plane has four numbers for each splat, and fills whole rows.
"""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.splats import Gaussians

WIDTH = 2048
"""Texels in a row: the most that every WebGL2 device allows."""
LARGEST_HALF = float(np.finfo(np.float16).max)


def splat_planes(splats: Gaussians, corners: Int[Array, "splats 3"] | None) -> Iterator[bytes]:
    """In floats: mean and opacity; each axis with a channel of the colour; any home's corners."""
    yield _plane("<f4", splats.means, splats.opacities)
    for k in range(3):
        yield _plane("<f4", splats.axes[:, :, k], splats.colours[:, k])
    if corners is not None:
        yield _plane("<f4", corners)


def harmonic_planes(splats: Gaussians) -> Iterator[bytes]:
    """In half floats: a plane for each coefficient."""
    for coefficient in splats.harmonics.swapaxes(0, 1):
        yield _plane("<f2", coefficient.clip(-LARGEST_HALF, LARGEST_HALF))


def _plane(dtype: str, triples: Array, fourths: Float[Array, " splats"] | float = 0.0) -> bytes:
    count = len(triples)
    texels = np.zeros((count + -count % WIDTH, 4), dtype)
    texels[:count, :3], texels[:count, 3] = triples, fourths
    return texels.tobytes()
