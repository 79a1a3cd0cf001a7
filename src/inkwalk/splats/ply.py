"""The PLY files of 3D Gaussian Splatting."""

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from inkwalk.arrays import Array
from inkwalk.splats.capture import MAKER, comment_for, rotation_in
from inkwalk.splats.compressed_ply import COMPRESSED_ELEMENTS, decode_compressed
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import DEGREE_0
from inkwalk.splats.ply_elements import count_coefficients, numbered, read_header, read_tables
from inkwalk.splats.rotations import axes_from, scales_and_quats
from inkwalk.splats.stored import MOST_COEFFICIENTS, Stored, check_claim, in_blocks
from inkwalk.splats.unreadable import UnreadableError

OPENING = "ply\nformat binary_little_endian 1.0\ncomment "
SIGNED = (OPENING + MAKER).encode()
THIRD_SCALE = "scale_2"
"""The flat splats of 2D Gaussian Splatting have none."""


def encode_ply(splats: Gaussians, world_from_source: Array | None = None) -> bytes:
    """With the properties of the original trainer, in its order: some readers go by position."""
    coefficients = splats.harmonics.shape[1]
    scales, quats_wxyz = scales_and_quats(splats.axes)
    names = ["x", "y", "z", "nx", "ny", "nz", *numbered("f_dc", 3)]
    names += [*numbered("f_rest", 3 * coefficients), "opacity"]
    names += [*numbered("scale", 3), *numbered("rot", 4)]
    table = np.zeros((len(splats), len(names)), "<f4")

    def fill(rows: slice) -> None:
        block, part = splats[rows], table[rows]
        part[:, :3] = block.means
        part[:, 6:9] = (block.colours - 0.5) / DEGREE_0
        part[:, 9:-8] = block.harmonics.transpose(0, 2, 1).reshape(len(block), 3 * coefficients)
        opacities = block.opacities.clip(1e-6, 1 - 1e-6)
        part[:, -8] = np.log(opacities / (1 - opacities))
        part[:, -7:-4] = np.log(scales[rows].clip(1e-18))
        part[:, -4:] = quats_wxyz[rows]

    in_blocks(fill, len(splats))
    lines = [OPENING + comment_for(world_from_source), f"element vertex {len(splats)}"]
    lines += [*(f"property float {name}" for name in names), "end_header\n"]
    return b"".join(["\n".join(lines).encode(), table.data])


def decode_ply(content: bytes) -> Stored:
    """Plain or compressed."""
    header = read_header(content)
    element = header.elements.get("vertex")
    present = element.types if element else {}
    needed = ["x", "y", "z", *numbered("f_dc", 3), "opacity", *numbered("rot", 4)]
    needed += numbered("scale", 3 if THIRD_SCALE in present else 2)
    is_compressed = "packed_position" in present
    missing = [name for name in needed if name not in present]
    if element is None or (missing and not is_compressed):
        raise UnreadableError(
            f"it has no {missing[0]}, so holds points or a mesh, not Gaussian splats",
            "choose the PLY that a splat trainer wrote",
        )
    check_claim(element.count, 0, len(content))
    if is_compressed:
        return decode_compressed(read_tables(content, header, COMPRESSED_ELEMENTS))

    vertices = read_tables(content, header, ["vertex"])["vertex"]
    held = count_coefficients(present)
    kept = min(held, MOST_COEFFICIENTS)
    rest = [f"f_rest_{channel * held + index}" for index in range(kept) for channel in range(3)]
    columns = [list(present).index(name) for name in [*rest, *needed]]

    def decode(rows: slice) -> Gaussians:
        table = structured_to_unstructured(vertices[rows], np.float32).take(columns, axis=1)
        harmonics, means, base, opacities, quats_wxyz, log_scales = np.split(
            table, len(rest) + np.array([0, 3, 6, 7, 11]), axis=1
        )
        scales = np.zeros((len(table), 3), np.float32)
        scales[:, : log_scales.shape[1]] = np.exp(log_scales)
        return Gaussians(
            means,
            axes_from(scales, quats_wxyz),
            0.5 + DEGREE_0 * base,
            1 / (1 + np.exp(-opacities[:, 0])),
            harmonics.reshape(len(table), kept, 3),
        )

    return Stored(len(vertices), decode, rotation_in(next(iter(header.comments), "")))
