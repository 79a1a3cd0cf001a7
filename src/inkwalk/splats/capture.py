"""Splats with the frame of their cameras, and the comment that carries it through a file."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.unreadable import UnreadableError

MAKER = "Inkwalk"
"""Begins the comment in every file of ours, so that no other is ever replaced."""
SOURCE_KEY = "world_from_source"


@dataclass(frozen=True)
class Capture:
    splats: Gaussians
    """Upright: +Y is up."""
    world_from_source: Float[Array, "3 3"] | None = None
    """Turns the frame of the cameras that trained them upright. None means a PLY's usual frame."""


def comment_for(world_from_source: Float[Array, "3 3"] | None) -> str:
    if world_from_source is None:
        return MAKER
    return " ".join([MAKER, SOURCE_KEY, *(f"{value:.9g}" for value in world_from_source.flat)])


def rotation_in(comment: str) -> Float[Array, "3 3"] | None:
    """What `comment_for` was given."""
    words = comment.split()
    return checked_rotation(words[2:]) if words[:2] == [MAKER, SOURCE_KEY] else None


def checked_rotation(values: ArrayLike) -> Float[Array, "3 3"]:
    rotation = np.asarray(values, np.float64).reshape(3, 3)
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-3):
        raise UnreadableError(f"its {SOURCE_KEY} is not a rotation")
    return rotation
