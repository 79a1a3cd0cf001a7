"""The .splat files of antimatter15's viewer: 32 bytes a splat, with no header and no harmonics."""

import numpy as np

from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.rotations import axes_from, scales_and_quats
from inkwalk.splats.stored import Stored, quantise
from inkwalk.splats.unreadable import UnreadableError

RECORD = np.dtype(
    [("mean", "<f4", 3), ("scales", "<f4", 3), ("rgba", "u1", 4), ("quat_wxyz", "u1", 4)]
)
SAMPLE = 1024
LENGTH_TOLERANCE = 0.1
"""Rounding moves a quaternion's length by under 0.02; other data rarely come this close to 1."""


def encode_dot_splat(splats: Gaussians) -> bytes:
    scales, quats_wxyz = scales_and_quats(splats.axes)
    records = np.empty(len(splats), RECORD)
    records["mean"], records["scales"] = splats.means, scales
    records["rgba"] = quantise(np.column_stack([splats.colours, splats.opacities]) * 255)
    records["quat_wxyz"] = quantise(quats_wxyz * 128 + 128)
    return records.tobytes()


def decode_dot_splat(content: bytes) -> Stored:
    if len(content) % RECORD.itemsize:
        raise UnreadableError("it is cut short, or is no .splat file: it ends within a splat")
    records = np.frombuffer(content, RECORD)
    # With no header, only the numbers themselves can show that it is something else.
    sample = records[:: len(records) // SAMPLE + 1]
    lengths = np.linalg.norm(sample["quat_wxyz"] / 128 - 1, axis=1)
    if np.median(np.abs(lengths - 1)) > LENGTH_TOLERANCE:
        raise UnreadableError("its bytes are not those of a .splat file", "check what it is")

    def decode(rows: slice) -> Gaussians:
        block = records[rows]
        rgba = block["rgba"] / np.float32(255)
        axes = axes_from(block["scales"], block["quat_wxyz"] / np.float32(128) - 1)
        return Gaussians(block["mean"], axes, rgba[:, :3], rgba[:, 3])

    return Stored(len(records), decode)
