"""Niantic's SPZ, whose axes are ours. Reads versions 2 and 3; writes 3, as the player needs."""

import gzip
import struct

import numpy as np
from jaxtyping import Float, UInt8

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE, DEGREE_0
from inkwalk.splats.rotations import axes_from, scales_and_quats

MAGIC = b"NGSP"
HEADER = struct.Struct("<4sIIBBBx")
COLOUR_SCALE = 0.15 / DEGREE_0
FRACTIONAL_BITS = 12
"""Quarter-millimetre steps out to 2 km. Larger clouds take fewer bits."""
OTHER_COMPONENTS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
COMPONENT_SHIFTS = np.array([20, 10, 0], np.uint32)
COMPONENT_STEPS = 511 * np.sqrt(2)
GZIP_LEVEL = 4
"""Higher levels take several times as long, and save a few percent."""


def encode_spz(splats: Gaussians) -> bytes:
    scales, quats_wxyz = scales_and_quats(splats.axes)
    extent = float(np.abs(splats.means).max(initial=1.0))
    bits = int(np.clip(22 - np.floor(np.log2(extent * 1.0001)), 0, FRACTIONAL_BITS))
    positions = np.rint(splats.means * 2**bits).astype("<i4").reshape(-1, 1).view(np.uint8)[:, :3]
    degree = COEFFICIENTS_BY_DEGREE.index(splats.harmonics.shape[1])
    sections = [
        positions,
        _quantise(splats.opacities * 255),
        _quantise(((splats.colours - 0.5) * COLOUR_SCALE + 0.5) * 255),
        _quantise((np.log(scales.clip(1e-12)) + 10) * 16),
        _pack_smallest_three(np.roll(quats_wxyz, -1, axis=1)),
        _quantise(splats.harmonics * 128 + 128),
    ]
    header = HEADER.pack(MAGIC, 3, len(splats), degree, bits, 0)
    return gzip.compress(header + b"".join(s.tobytes() for s in sections), GZIP_LEVEL, mtime=0)


def decode_spz(content: bytes) -> Gaussians:
    """Raises ValueError, saying why, for what is not a readable SPZ."""
    raw = content if content.startswith(MAGIC) else gzip.decompress(content)
    magic, version, count, degree, bits, _ = HEADER.unpack_from(raw)
    if magic != MAGIC:
        raise ValueError("it is not an SPZ file")
    if version not in (2, 3) or degree >= len(COEFFICIENTS_BY_DEGREE):
        raise ValueError(f"it is SPZ version {version}, degree {degree}; save it as version 3")
    coefficients = COEFFICIENTS_BY_DEGREE[degree]
    widths = [9, 1, 3, 3, 3 if version == 2 else 4, 3 * coefficients]
    if len(raw) < HEADER.size + count * sum(widths):
        raise ValueError("it is cut short")
    body = np.frombuffer(raw, np.uint8, count * sum(widths), HEADER.size)
    positions, opacities, colours, scales, rotations, harmonics = (
        section.reshape(count, width)
        for section, width in zip(
            np.split(body, count * np.cumsum(widths[:-1])), widths, strict=True
        )
    )
    # A leading zero byte makes 32-bit numbers, which keep the sign.
    fixed_point = np.pad(positions.reshape(-1, 3), ((0, 0), (1, 0))).view("<i4").reshape(count, 3)
    quats_xyzw = (
        _unpack_first_three(rotations) if version == 2 else _unpack_smallest_three(rotations)
    )
    return Gaussians(
        fixed_point / 2 ** (bits + 8),
        axes_from(np.exp(scales / np.float32(16) - 10), np.roll(quats_xyzw, 1, axis=1)),
        (colours / np.float32(255) - 0.5) / COLOUR_SCALE + 0.5,
        opacities[:, 0] / np.float32(255),
        harmonics.reshape(count, coefficients, 3) / np.float32(128) - 1,
    )


def _quantise(values: Array) -> UInt8[Array, "..."]:
    quantised: Array = np.rint(values).clip(0, 255).astype(np.uint8)
    return quantised


def _pack_smallest_three(quats_xyzw: Float[Array, "splats 4"]) -> Array:
    largest = np.abs(quats_xyzw).argmax(axis=1)
    sign = np.sign(np.take_along_axis(quats_xyzw, largest[:, None], axis=1))
    others = np.take_along_axis(quats_xyzw, OTHER_COMPONENTS[largest], axis=1) * sign
    codes = np.rint(np.abs(others) * COMPONENT_STEPS).clip(0, 511).astype(np.uint32)
    codes |= (others < 0).astype(np.uint32) << 9
    packed: Array = (largest.astype(np.uint32) << 30) | (codes << COMPONENT_SHIFTS).sum(axis=1)
    return packed.astype("<u4")


def _unpack_smallest_three(packed: UInt8[Array, "splats 4"]) -> Float[Array, "splats 4"]:
    words = packed.copy().view("<u4")
    largest, codes = words >> 30, words >> COMPONENT_SHIFTS
    others = (np.where(codes & 512, -1, 1) * (codes & 511) / COMPONENT_STEPS).astype(np.float32)
    quats_xyzw = np.empty((len(packed), 4), np.float32)
    np.put_along_axis(quats_xyzw, OTHER_COMPONENTS[largest[:, 0]], others, axis=1)
    np.put_along_axis(quats_xyzw, largest, _remainder(others), axis=1)
    return quats_xyzw


def _unpack_first_three(packed: UInt8[Array, "splats 3"]) -> Float[Array, "splats 4"]:
    xyz = packed / np.float32(127.5) - 1
    return np.hstack([xyz, _remainder(xyz)])


def _remainder(three: Float[Array, "splats 3"]) -> Float[Array, "splats 1"]:
    remainder: Array = np.sqrt((1 - (three**2).sum(axis=1, keepdims=True)).clip(0))
    return remainder
