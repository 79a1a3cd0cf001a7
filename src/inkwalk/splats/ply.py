"""The PLY files of 3D Gaussian Splatting. By custom their axes are right, down and forward."""

import numpy as np
from scipy.special import expit, logit

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE, DEGREE_0
from inkwalk.splats.rotations import axes_from, scales_and_quats

HALF_TURN_ABOUT_X = np.diag([1.0, -1.0, -1.0, 1.0])
END_OF_HEADER = b"end_header"
TYPES = {
    "float": "<f4", "float32": "<f4", "double": "<f8", "float64": "<f8",
    "char": "i1", "uchar": "u1", "uint8": "u1", "short": "<i2", "ushort": "<u2",
    "int": "<i4", "uint": "<u4",
}  # fmt: skip


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{index}" for index in range(count)]


def _names(coefficients: int) -> list[str]:
    colour = [*_numbered("f_dc", 3), *_numbered("f_rest", 3 * coefficients)]
    return ["x", "y", "z", *colour, "opacity", *_numbered("scale", 3), *_numbered("rot", 4)]


def encode_ply(splats: Gaussians) -> bytes:
    splats = splats.transformed(HALF_TURN_ABOUT_X)
    count, coefficients = splats.harmonics.shape[:2]
    scales, quats_wxyz = scales_and_quats(splats.axes)
    table = np.column_stack(
        [
            splats.means,
            (splats.colours - 0.5) / DEGREE_0,
            splats.harmonics.transpose(0, 2, 1).reshape(count, 3 * coefficients),
            logit(splats.opacities.clip(1e-6, 1 - 1e-6)),
            np.log(scales.clip(1e-12)),
            quats_wxyz,
        ]
    )
    properties = "".join(f"property float {name}\n" for name in _names(coefficients))
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}"
    return header.encode() + END_OF_HEADER + b"\n" + table.astype("<f4").tobytes()


def decode_ply(content: bytes) -> Gaussians:
    """Raises ValueError, saying why, for what is not a splat PLY."""
    vertices = _vertices(content)
    present = vertices.dtype.names or ()
    coefficients = sum(name.startswith("f_rest_") for name in present) // 3
    if coefficients not in COEFFICIENTS_BY_DEGREE or set(_names(coefficients)) - set(present):
        raise ValueError("it holds points or a mesh, not Gaussian splats")
    table = np.column_stack([vertices[name] for name in _names(coefficients)]).astype(np.float32)
    means, base, rest, opacities, scales, quats_wxyz = np.split(table, [3, 6, -8, -7, -4], axis=1)
    return Gaussians(
        means,
        axes_from(np.exp(scales), quats_wxyz),
        0.5 + DEGREE_0 * base,
        expit(opacities[:, 0]),
        rest.reshape(len(table), 3, coefficients).transpose(0, 2, 1),
    ).transformed(HALF_TURN_ABOUT_X)


def _vertices(content: bytes) -> Array:
    start = content.index(b"\n", content.index(END_OF_HEADER)) + 1
    lines = [
        line.split() for line in content[:start].decode("latin-1").splitlines() if line.strip()
    ]
    elements = [index for index, words in enumerate(lines) if words[0] == "element"]
    if ["format", "binary_little_endian", "1.0"] not in lines:
        raise ValueError("it is not binary and little-endian")
    if not elements or lines[elements[0]][1] != "vertex":
        raise ValueError("it is compressed, or holds no vertices")
    own = lines[elements[0] : [*elements, len(lines)][1]]
    layout = np.dtype([(words[2], TYPES[words[1]]) for words in own if words[0] == "property"])
    count = int(own[0][2])
    if len(content) - start < count * layout.itemsize:
        raise ValueError("it is cut short")
    return np.frombuffer(content, layout, count, start)
