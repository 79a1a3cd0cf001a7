"""Splats as a glTF primitive with KHR_gaussian_splatting."""

from collections.abc import Mapping

import numpy as np
import pygltflib as gl

from inkwalk.arrays import Array
from inkwalk.splats.accessors import Packer
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE, DEGREE_0
from inkwalk.splats.rotations import axes_from, scales_and_quats

SPLATTING = "KHR_gaussian_splatting"
ROTATION = f"{SPLATTING}:ROTATION"
SCALE = f"{SPLATTING}:SCALE"
OPACITY = f"{SPLATTING}:OPACITY"
COLOUR = f"{SPLATTING}:SH_DEGREE_0_COEF_0"
HARMONICS = [
    f"{SPLATTING}:SH_DEGREE_{degree}_COEF_{order}"
    for degree in (1, 2, 3)
    for order in range(2 * degree + 1)
]


def pack_splats(packer: Packer, splats: Gaussians, *, compact: bool = False) -> gl.Primitive:
    """`compact` stores rotations and scales in 16 bits, which holds no scale above 1.

    The document must list `SPLATTING` in `extensionsUsed`.
    """
    scales, quats_wxyz = scales_and_quats(splats.axes)
    quats_xyzw = np.roll(quats_wxyz, -1, axis=1)
    attributes = {
        "POSITION": packer.attribute(splats.means, bounds=True),
        ROTATION: packer.attribute(quats_xyzw, np.int16 if compact else np.float32),
        SCALE: packer.attribute(scales, np.uint16 if compact else np.float32),
        OPACITY: packer.attribute(splats.opacities),
        COLOUR: packer.attribute((splats.colours - 0.5) / DEGREE_0),
    }
    for index in range(splats.harmonics.shape[1]):
        attributes[HARMONICS[index]] = packer.attribute(splats.harmonics[:, index])
    return gl.Primitive(
        attributes=gl.Attributes(**attributes),
        mode=gl.POINTS,
        extensions={SPLATTING: {"kernel": "ellipse", "colorSpace": "srgb_rec709_display"}},
    )


def unpack_splats(attributes: Mapping[str, Array]) -> Gaussians:
    """From a primitive's attributes by name. Raises KeyError if one is missing."""
    harmonics = np.empty((len(attributes["POSITION"]), count_harmonics(attributes), 3), np.float32)
    for index in range(harmonics.shape[1]):
        harmonics[:, index] = attributes[HARMONICS[index]]
    return Gaussians(
        attributes["POSITION"],
        axes_from(attributes[SCALE], np.roll(attributes[ROTATION], 1, axis=1)),
        0.5 + DEGREE_0 * attributes[COLOUR],
        attributes[OPACITY][:, 0],
        harmonics,
    )


def count_harmonics(attributes: Mapping[str, object]) -> int:
    """The coefficients of the whole degrees that are present."""
    return max(
        count
        for count in COEFFICIENTS_BY_DEGREE
        if all(name in attributes for name in HARMONICS[:count])
    )
