"""The bindings of the two stages, in the terms of `inkwalk.fit`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from jaxtyping import Float
from numba import prange

from inkwalk.arrays import Array, Vector
from inkwalk.fit.bindings import Free
from inkwalk.fit.cloud import Cloud
from inkwalk.rig.skinning import columns_at
from inkwalk.rig.tether import Maps
from inkwalk.splats import Gaussians, concatenate
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.drawing import Gradients
from inkwalk.splats.projection import D_AXES, D_COLOUR, D_MEAN, D_OPACITY, PULL
from inkwalk.splats.triples import (
    column_at,
    combine,
    dot,
    dots,
    heading,
    plus,
    set_column,
    set_triple,
    times,
    triple_at,
)

_f32 = np.float32

TURNED_AWAY = _f32(0.55)
"""The cosine beyond which a splat is on the far side of the figure."""


@dataclass
class Carried(Free):
    """Splats that reach one pose of the figure through the maps of their homes."""

    maps: Maps
    normals: Float[Array, "homes 3"]
    """In the pose."""
    gains: Float[Array, "homes 3"]
    """The light on each."""
    unit: float = 1.0
    outline: Gaussians | None = None
    """Drawn as it is, and not trained."""
    eye: Vector | None = None
    """With one, the far side is left out, so that the near side learns to be opaque alone."""
    weight: float = 1.0

    def in_world(self, cloud: Cloud) -> Gaussians:
        own = cloud.splats
        parts = own.means, own.axes, own.colours, own.opacities
        moved = [np.empty_like(part) for part in parts]
        eye = None if self.eye is None else self.eye.astype(_f32)[None]
        _carry(cloud.homes, *self.maps, self.normals, self.gains, eye, *parts, *moved)
        splats = Gaussians(*moved)
        return splats if self.outline is None else concatenate([splats, self.outline])

    def pull_back(self, cloud: Cloud, gradients: Gradients) -> None:
        homes = cloud.homes[gradients.shown]
        _carry_back(homes, *self.maps, self.gains, _f32(self.weight), gradients.rows)


@parallel_kernel(fastmath=True, error_model="numpy")
def _carry(
    homes: Array,
    of_centres: Array,
    of_axes: Array,
    normals: Array,
    gains: Array,
    eye: Array | None,
    means: Array,
    axes: Array,
    colours: Array,
    opacities: Array,
    new_means: Array,
    new_axes: Array,
    new_colours: Array,
    new_opacities: Array,
) -> None:
    for i in prange(len(homes)):
        home = homes[i]
        mean = combine(columns_at(of_centres, home), triple_at(means, i, 0))
        mean = plus(mean, column_at(of_centres, home, 3), _f32(1))
        set_triple(new_means, i, 0, mean)
        for k in range(3):
            set_column(new_axes, i, k, combine(columns_at(of_axes, home), column_at(axes, i, k)))
            new_colours[i, k] = colours[i, k] * gains[home, k]
        new_opacities[i] = opacities[i]
        if eye is not None:
            away = dot(heading(triple_at(eye, 0, 0), mean)[0], triple_at(normals, home, 0))
            new_opacities[i] *= away < TURNED_AWAY


@parallel_kernel(fastmath=True)
def _carry_back(
    homes: Array, of_centres: Array, of_axes: Array, gains: Array, weight: Any, rows: Array
) -> None:
    for row in prange(len(homes)):
        home = homes[row]
        d_mean = dots(columns_at(of_centres, home), triple_at(rows, row, D_MEAN))
        set_triple(rows, row, D_MEAN, times(d_mean, weight))
        for k in range(3):
            d_axis = dots(columns_at(of_axes, home), triple_at(rows, row, D_AXES + 3 * k))
            set_triple(rows, row, D_AXES + 3 * k, times(d_axis, weight))
            rows[row, D_COLOUR + k] *= weight * gains[home, k]
        rows[row, D_OPACITY] *= weight
        rows[row, PULL] *= weight
