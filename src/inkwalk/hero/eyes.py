"""Finding a second eye where the network saw only one."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.drawing import LUMA, Drawing, sample

STEP = 1 / 30
"""Every length here is in head radii."""
EYE_REACH = 0.17
STEEPEST = 0.4
"""The slope of the line between two eyes."""
ALIKE = 0.6
"""The correlation between an eye and its twin's mirror image."""


def with_twin(
    drawing: Drawing,
    eye: Float[Array, "1 2"],
    radius: float,
    roll: float,
    apart: tuple[float, float],
) -> Float[Array, "found 2"]:
    """The eye, and the mark beside it on the face that looks most like it, if any does."""
    half = round(EYE_REACH / STEP)
    across, down = np.meshgrid(np.arange(-40, 41) * STEP, np.arange(-18, 19) * STEP)
    cos, sin = np.cos(roll), np.sin(roll)
    places = eye + radius * np.column_stack([across.ravel(), down.ravel()]) @ [
        [cos, -sin],
        [sin, cos],
    ]
    grey, face, depth = (
        sample(image, places).reshape(across.shape)
        for image in (drawing.small @ LUMA, drawing.odds("face"), drawing.depth_inside)
    )
    row, column = np.array(grey.shape) // 2
    patch = grey[row - half : row + half + 1, column - half : column + half + 1]
    padded = np.pad(grey, half, "edge")
    likeness = cv2.matchTemplate(padded, np.ascontiguousarray(patch[:, ::-1]), cv2.TM_CCOEFF_NORMED)
    side = (2 * half + 1,) * 2
    as_bold = cv2.blur(grey**2, side) - cv2.blur(grey, side) ** 2 > 0.3 * patch.var()
    beside = (np.abs(across) > apart[0]) & (np.abs(across) < apart[1])
    likeness *= beside & (np.abs(down) < STEEPEST * np.abs(across)) & as_bold
    likeness *= (face > 0.6) & (depth > EYE_REACH * radius)
    return np.vstack([eye, places[likeness.argmax()]]) if likeness.max() > ALIKE else eye
