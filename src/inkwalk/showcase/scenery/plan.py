"""Where everything stands, in metres. The reader starts at the origin and looks along -Z."""

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points
from inkwalk.ink.shapes import curve
from inkwalk.schema import Stance
from inkwalk.splats import world_from_stance

YARD_MIDDLE, YARD_RADIUS = np.array([0.5, -6.5]), 9.4
CABIN = Stance(position=(2.3, 0, -9.2), yaw=-0.6)
"""The middle of its doorway. Its own +Z leads out of the door."""
HALF_WIDTH, DEPTH, CEILING = 2.6, 4.6, 2.5
PORCH_HALF_WIDTH, PORCH_DEPTH = 2.0, 1.7
WOODSHED = Stance(position=(-3.6, 0, -12.4), yaw=0.55)
OAK = np.array([-5.2, -6.6])
BURIED_KEY = np.array([-3.7, -5.7])
LAMP_POST = np.array([3.1, -3.5])
SUNSET = np.pi + 0.2
"""The bearing of the last light, from +Z towards +X. The forest leaves a gap there."""
PUDDLES = ((0.55, -3.7, 0.62), (-0.15, -5.3, 0.42), (0.35, -0.9, 0.45), (-1.7, -9.4, 0.6))
"""Each one's x, z and radius."""

_TRACKS = (
    (0.72, [(0.9, 9), (0.3, 2.9), (0.3, -1), (-0.05, -3.6), (0.35, -6), (1.4, -7.9)]),
    (0.42, [(0.2, -6), (-1.1, -8.2), (-2.0, -10), (-3.2, -11.7)]),
)
TRACKS = [(half_width, curve(knots, 240)) for half_width, knots in _TRACKS]


def to_world(stance: Stance, points: ArrayLike) -> Float[Array, "... 3"]:
    transform = world_from_stance(stance)
    return np.asarray(np.asarray(points) @ transform[:3, :3].T + transform[:3, 3])


def on_ground(points: Float[Array, "... 2"], height: ArrayLike = 0.0) -> Float[Array, "... 3"]:
    return np.insert(np.asarray(points, float), 1, height, axis=-1)


def from_middle(points: Points) -> Float[Array, " points"]:
    return np.asarray(np.linalg.norm(points - YARD_MIDDLE, axis=-1))


def off_path(points: Points) -> Float[Array, " points"]:
    """Metres from the nearest path's edge; negative on it."""
    return np.asarray(np.min([KDTree(line).query(points)[0] - half for half, line in TRACKS], 0))


def off_cabin(points: Points) -> Float[Array, " points"]:
    """Metres from the cabin and its porch; negative within."""
    turn = world_from_stance(CABIN)[:3, :3]
    x, _, z = ((on_ground(points) - CABIN.position) @ turn).T
    walls = np.maximum(np.abs(x) - HALF_WIDTH, np.abs(z + DEPTH / 2) - DEPTH / 2)
    porch = np.maximum(np.abs(x) - PORCH_HALF_WIDTH, np.abs(z) - PORCH_DEPTH)
    return np.asarray(np.minimum(walls, porch))


def open_ground(points: Points) -> Float[Array, " points"]:
    """Metres from anything that plants do not grow on."""
    bare = [*PUDDLES, (*BURIED_KEY, 0.55), (*WOODSHED.position[::2], 1.0), (*OAK, 0.6)]
    gaps = [np.linalg.norm(points - (x, z), axis=1) - radius for x, z, radius in bare]
    return np.asarray(np.min([off_path(points), off_cabin(points) - 0.12, *gaps], axis=0))


def scattered(rng: np.random.Generator, count: int, inner: float, outer: float) -> Points:
    """Evenly at random, between two distances from the yard's middle."""
    radii, turns = np.sqrt(rng.uniform(inner**2, outer**2, count)), rng.uniform(0, 2 * np.pi, count)
    return np.asarray(
        YARD_MIDDLE + radii[:, None] * np.column_stack([np.sin(turns), np.cos(turns)])
    )
