"""Niantic's SPZ. Reads versions 2 to 4; writes 3, the last that the player reads."""

import math
import struct
from itertools import accumulate, pairwise

import numpy as np
from jaxtyping import Float, UInt8

from inkwalk.arrays import Array
from inkwalk.splats.capture import MAKER, comment_for, rotation_in
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE, DEGREE_0
from inkwalk.splats.rotations import axes_from, scales_and_quats
from inkwalk.splats.spz_streams import (
    COMMENTED_GZIP,
    gunzip,
    gunzip_start,
    gzip_comment,
    gzip_with_comment,
    unpack_streams,
)
from inkwalk.splats.stored import (
    MOST_COEFFICIENTS,
    OTHER_COMPONENTS,
    STORED_COEFFICIENTS,
    Stored,
    check_claim,
    in_blocks,
    overclaimed,
    quantise,
    with_largest,
)
from inkwalk.splats.unreadable import UnreadableError

MAGIC = b"NGSP"
SIGNED = COMMENTED_GZIP + MAKER.encode()
HEADER = struct.Struct("<4sIIBBBx")
COLOUR_SCALE = 0.15 / DEGREE_0
COLOUR_REACH = 0.5 / COLOUR_SCALE
"""How far a stored colour can lie from mid-grey."""
USUAL_BITS, MOST_BITS = 12, 23
"""Of a position's 24, those after the point. Twelve give quarter-millimetre steps out to 2 km."""
STEPS_PER_SPLAT = 16
"""Positions this much finer than a typical splat look exact; finer ones only enlarge the file."""
SCALES = np.exp(np.arange(256, dtype=np.float32) / 16 - 10)
COMPONENT_SHIFTS = np.array([20, 10, 0], np.uint32)
COMPONENT_STEPS = 511 * 2**0.5


def encode_spz(splats: Gaussians, world_from_source: Array | None = None) -> bytes:
    """Clamps what the format cannot hold: see `beyond_spz`."""
    count, coefficients = splats.harmonics.shape[:2]
    scales, quats_wxyz = scales_and_quats(splats.axes)
    bits = _fractional_bits(splats, _typical_size(scales))
    sections = [np.empty((count, width), np.uint8) for width in _widths(3, coefficients)]

    def fill(rows: slice) -> None:
        block = splats[rows]
        fixed_point = np.rint(block.means * 2**bits).astype("<i4")
        parts = [
            fixed_point.reshape(-1, 1).view(np.uint8)[:, :3],
            quantise(block.opacities * 255),
            quantise(((block.colours - 0.5) * COLOUR_SCALE + 0.5) * 255),
            quantise((np.log(scales[rows]) + 10) * 16),
            _pack_smallest_three(np.roll(quats_wxyz[rows], -1, axis=1)).view(np.uint8),
            quantise(block.harmonics * 128 + 128),
        ]
        for section, part in zip(sections, parts, strict=True):
            section[rows] = part.reshape(section[rows].shape)

    in_blocks(fill, count)
    header = HEADER.pack(MAGIC, 3, count, COEFFICIENTS_BY_DEGREE.index(coefficients), bits, 0)
    raw = b"".join([header, *(section.data for section in sections)])
    return gzip_with_comment(raw, comment_for(world_from_source))


def beyond_spz(splats: Gaussians) -> str | None:
    """Why SPZ would spoil the places or sizes of these splats, if it would."""
    scales = np.sqrt(np.einsum("sij,sij->sj", splats.axes, splats.axes))
    typical, extent = _typical_size(scales), _extent(splats)
    if scales.max() > SCALES[-1]:
        return (
            f"a splat is {scales.max():.3g} units wide, and SPZ holds none above {SCALES[-1]:.0f}"
        )
    # A splat's thin axes are several times shorter than its longest, and must stay so.
    if typical < 4 * SCALES[0]:
        return f"the splats are about {typical:.2g} units wide, too small for SPZ"
    bits = _fractional_bits(splats, typical)
    if extent * 2**bits >= 2**MOST_BITS or 2.0**-bits > typical / 2:
        return (
            f"a splat lies {extent:.3g} units from the origin, too far for SPZ's 24-bit positions"
        )
    return None


def decode_spz(content: bytes) -> Stored:
    is_gzip = not content.startswith(MAGIC)
    start = gunzip_start(content, HEADER.size) if is_gzip else content[: HEADER.size]
    if not MAGIC.startswith(start[:4]):
        raise UnreadableError("it is a gzip archive, but not SPZ", "unpack it first")
    _, version, count, degree, bits, _ = HEADER.unpack(start)
    if version not in ((2, 3) if is_gzip else (4,)):
        raise UnreadableError(f"it is SPZ version {version}", "export it as version 2, 3 or 4")
    held = STORED_COEFFICIENTS[degree]
    check_claim(count, held, len(content))
    widths = _widths(version, held)
    sizes = [count * width for width in widths]
    if is_gzip:
        ends = list(accumulate(sizes, initial=HEADER.size))
        raw = memoryview(gunzip(content, ends[-1]))
        sections = [raw[first:last] for first, last in pairwise(ends)]
    else:
        sections = [memoryview(section) for section in unpack_streams(content, sizes)]
    if [len(section) for section in sections] != sizes:
        raise overclaimed(count, len(content))
    tables = [
        np.frombuffer(section, np.uint8).reshape(count, width)
        for section, width in zip(sections, widths, strict=True)
    ]

    def decode(rows: slice) -> Gaussians:
        positions, opacities, colours, scales, rotations, harmonics = (t[rows] for t in tables)
        # A leading zero byte makes 32-bit numbers, which keep the sign.
        fixed_point = np.pad(positions.reshape(-1, 3), ((0, 0), (1, 0))).view("<i4").reshape(-1, 3)
        unpack = _unpack_first_three if version == 2 else _unpack_smallest_three
        return Gaussians(
            fixed_point * 2.0 ** -(bits + 8),
            axes_from(SCALES[scales], np.roll(unpack(rotations), 1, axis=1)),
            (colours / np.float32(255) - 0.5) / COLOUR_SCALE + 0.5,
            opacities[:, 0] / np.float32(255),
            harmonics.reshape(len(colours), held, 3)[:, :MOST_COEFFICIENTS] / np.float32(128) - 1,
        )

    return Stored(count, decode, rotation_in(gzip_comment(content)))


def _widths(version: int, coefficients: int) -> list[int]:
    """The bytes of a splat's position, opacity, colour, scales, rotation and harmonics."""
    return [9, 1, 3, 3, 3 if version == 2 else 4, 3 * coefficients]


def _typical_size(scales: Float[Array, "splats 3"]) -> float:
    longest = np.maximum(np.maximum(scales[:, 0], scales[:, 1]), scales[:, 2])
    return float(np.median(longest)) if len(scales) else 1.0


def _extent(splats: Gaussians) -> float:
    return float(np.abs(splats.means).max(initial=1e-9))


def _fractional_bits(splats: Gaussians, typical_size: float) -> int:
    wanted = max(USUAL_BITS, math.ceil(math.log2(STEPS_PER_SPLAT / max(typical_size, 1e-9))))
    room = MOST_BITS - 1 - math.floor(math.log2(_extent(splats) * 1.0001))
    return max(0, min(wanted, room, MOST_BITS))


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
    codes = words >> COMPONENT_SHIFTS
    sizes = (codes & 511).astype(np.float32) / COMPONENT_STEPS
    return with_largest(np.where(codes & 512, -sizes, sizes), words[:, 0] >> 30)


def _unpack_first_three(packed: UInt8[Array, "splats 3"]) -> Float[Array, "splats 4"]:
    return with_largest(packed / np.float32(127.5) - 1, np.full(len(packed), 3))
