"""What a camera file says about a scene, before any picture is decoded."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Transform
from inkwalk.errors import InkwalkError
from inkwalk.fit.lens import Lens
from inkwalk.splats.unreadable import is_sound

MAX_SKEW = 0.05
"""How far a pose's axes may differ in length. Rounding to two decimals stays under it."""


@dataclass(frozen=True)
class Shot:
    picture: Path
    lens: Lens
    source_from_camera: Transform
    mask: Path | None = None


@dataclass(frozen=True)
class Points:
    positions: Float[Array, "points 3"]
    colours: Float[Array, "points 3"]


NO_POINTS = Points(np.empty((0, 3)), np.empty((0, 3)))


@dataclass(frozen=True)
class Survey:
    train: list[Shot]
    test: list[Shot]
    points: Points
    claims_z_up: bool


def without(shots: Sequence[Shot], pictures: Collection[Path]) -> list[Shot]:
    """Leaves pictures out, however their paths are spelled."""
    unwanted = {path.resolve() for path in pictures}
    return [shot for shot in shots if not unwanted or shot.picture.resolve() not in unwanted]


def among(shots: Sequence[Shot], pictures: Collection[Path]) -> list[Shot]:
    """Those that `without` leaves out."""
    wanted = {path.resolve() for path in pictures}
    return [shot for shot in shots if wanted and shot.picture.resolve() in wanted]


def rigid_pose(matrix: Float[Array, "rows 4"], owner: str) -> Transform:
    """A camera's matrix without its rounding errors and overall scale."""
    if fault := _fault(matrix):
        raise InkwalkError(
            f"The camera of {owner} {fault}. Remove that frame, or export the cameras again."
        )
    left, _, right = np.linalg.svd(matrix[:3, :3])
    pose = np.eye(4)
    pose[:3] = np.column_stack([left @ right, matrix[:3, 3]])
    return pose


def _fault(matrix: Float[Array, "rows 4"]) -> str | None:
    if not is_sound(matrix):
        return "has a number that is NaN, infinite or far too large"
    longest, _, shortest = np.linalg.svd(matrix[:3, :3], compute_uv=False)
    if shortest <= longest * (1 - MAX_SKEW):
        return "is singular or skewed: its matrix holds no rotation"
    if np.linalg.det(matrix[:3, :3]) < 0:
        return "is mirrored"
    if not np.allclose(matrix[3:], [0, 0, 0, 1], atol=1e-3):
        return "is singular or transposed: its matrix does not end in the row 0, 0, 0, 1"
    return None
