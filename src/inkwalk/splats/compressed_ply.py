"""SuperSplat's compressed PLY: four words a splat, within the bounds of its chunk. Read only."""

from collections.abc import Mapping, Sequence

import numpy as np
from jaxtyping import Float, UInt32
from numpy.lib.recfunctions import structured_to_unstructured

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.ply_elements import count_coefficients, numbered
from inkwalk.splats.rotations import axes_from
from inkwalk.splats.stored import MOST_COEFFICIENTS, Stored, with_largest
from inkwalk.splats.unreadable import UnreadableError

COMPRESSED_ELEMENTS = ("chunk", "vertex", "sh")
CHUNK = 256
LEAST_LOG_SCALE = -40
"""Stands for the bound of minus infinity that one perfectly flat splat gives its chunk."""


def decode_compressed(tables: Mapping[str, Array]) -> Stored:
    chunks, vertices = tables["chunk"], tables["vertex"]
    packed_harmonics = tables.get("sh")
    if len(chunks) * CHUNK < len(vertices) or len(tables.get("sh", vertices)) != len(vertices):
        raise UnreadableError("its tables hold different numbers of splats")
    places = _bounds(chunks, "xyz")
    log_scales = _bounds(chunks, ["scale_x", "scale_y", "scale_z"]).clip(LEAST_LOG_SCALE)
    has_colour_bounds = "min_r" in (chunks.dtype.names or ())
    colour_bounds = _bounds(chunks, "rgb") if has_colour_bounds else None

    def decode(rows: slice) -> Gaussians:
        words = vertices[rows]
        chunk = np.arange(rows.start, rows.stop) // CHUNK
        rgba = _shares(words["packed_color"], (8, 8, 8, 8))
        others = (_shares(words["packed_rotation"], (10, 10, 10)) - 0.5) * 2**0.5
        scales = np.exp(_within(log_scales[chunk], _shares(words["packed_scale"], (11, 10, 11))))
        return Gaussians(
            _within(places[chunk], _shares(words["packed_position"], (11, 10, 11))),
            axes_from(scales, with_largest(others, words["packed_rotation"] >> 30)),
            rgba[:, :3] if colour_bounds is None else _within(colour_bounds[chunk], rgba[:, :3]),
            rgba[:, 3],
            np.empty((0, 0, 3)) if packed_harmonics is None else _harmonics(packed_harmonics[rows]),
        )

    return Stored(len(vertices), decode)


def _bounds(chunks: Array, names: Sequence[str]) -> Float[Array, "chunks 2 3"]:
    columns = [chunks[f"{end}_{name}"] for end in ("min", "max") for name in names]
    return np.column_stack(columns).astype(np.float32).reshape(-1, 2, 3)


def _within(bounds: Float[Array, "splats 2 3"], shares: Array) -> Float[Array, "splats 3"]:
    values: Array = bounds[:, 0] + shares * (bounds[:, 1] - bounds[:, 0])
    return values


def _shares(words: UInt32[Array, " splats"], bits: Sequence[int]) -> Float[Array, "splats fields"]:
    """The fields in the low bits of each word, highest first, each from 0 to 1."""
    shifts = (sum(bits) - np.cumsum(bits)).astype(np.uint32)
    masks = np.array([2**width - 1 for width in bits], np.uint32)
    shares: Array = np.divide((words[:, None] >> shifts) & masks, masks, dtype=np.float32)
    return shares


def _harmonics(packed: Array) -> Float[Array, "splats coefficients 3"]:
    held = count_coefficients(packed.dtype.names or ())
    levels = structured_to_unstructured(packed[numbered("f_rest", 3 * held)], np.float32)
    by_channel: Array = ((levels + 0.5) / 32 - 4).reshape(len(packed), 3, held)
    return by_channel.transpose(0, 2, 1)[:, :MOST_COEFFICIENTS]
