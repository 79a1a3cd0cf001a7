"""Posed pictures, ready to train on."""

from dataclasses import dataclass

from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Rgba
from inkwalk.splats import Camera


@dataclass(frozen=True)
class View:
    name: str
    camera: Camera
    picture: Rgba
    """As the pinhole `camera` sees it, at its size. Straight alpha; every pixel is real."""
    ignored: Mask | None = None
    """Pixels that say nothing about the scene, such as a passer-by. They are not transparent."""


@dataclass(frozen=True)
class Views:
    """Cameras and points are in Inkwalk's upright space, in the source's own units."""

    train: list[View]
    test: list[View]
    points: Float[Array, "points 3"]
    """What structure from motion found. Often none."""
    point_colours: Float[Array, "points 3"]
    """sRGB, from 0 to 1."""
    world_from_source: Float[Array, "3 3"]
    """The rotation that stood the source's cameras upright."""
