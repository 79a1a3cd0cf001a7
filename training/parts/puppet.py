"""A posed template with extra ellipsoids (hair, hats, horns), and its ray-cast picture."""

from dataclasses import dataclass

import numba
import numpy as np
from jaxtyping import Float, Int
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Mask
from inkwalk.hero.bodies.body import Body, Pose, Shape
from inkwalk.hero.bodies.kinematics import rotation_matrices
from inkwalk.hero.fitting.fitted import View

LONG_SIDE = 400
FAR = -1e4
BEADS_PER_EXTRA = 12


class Dice:
    """Seeded random choices, in few words."""

    def __init__(self, *seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def __call__(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def chance(self, probability: float) -> bool:
        return self(0, 1) < probability

    def near(self, mean: float, spread: float) -> float:
        return float(self.rng.normal(mean, spread))

    def pick(self, **odds: float) -> str:
        weights = np.array(list(odds.values()))
        return str(self.rng.choice(list(odds), p=weights / weights.sum()))


@dataclass(frozen=True)
class Surface:
    """What each pixel shows of a puppet."""

    view: View
    mask: Mask
    nearness: Float[Array, "height width"]
    points: Float[Array, "hits 3"]
    """In camera space, for the pixels of `mask`."""
    names: Array
    """For the same pixels, the chain or the extra, without its side."""
    parts: Int[Array, " hits"]

    def on(self, *names: str) -> Array:
        return np.isin(self.names, names)


class Puppet:
    def __init__(
        self,
        body: Body,
        shape: Shape,
        pose: Pose,
        yaw: float,
        dice: Dice,
        without: tuple[str, ...],
        steepest_view: float = 0.35,
    ) -> None:
        tilt = rotation_matrices(np.array([dice(-0.1, steepest_view), 0, dice.near(0, 0.09)]))
        self.body = body
        self.turn = tilt @ rotation_matrices(np.array([0, yaw, 0]))
        self.posed = posed = body.pose(shape, pose, self.turn, density=6)
        sideless = [c.name.removeprefix("left_").removeprefix("right_") for c in body.chains]
        names = np.array(sideless)[posed.beads.chains]
        skull = np.flatnonzero(names == "skull")[0]
        self.head_centre, self.head_radius = posed.centres[skull], posed.radii[skull, 0]
        self.head_axes = posed.rotations[skull]
        columns = (posed.centres, posed.rotations, posed.radii, names, posed.beads.parts)
        self._rows = [tuple(column[~np.isin(names, without)] for column in columns)]
        marks = np.array([mark.name for mark in body.landmarks])
        self.landmarks = {str(name): posed.landmarks[marks == name] for name in marks}

    def in_joint(self, name: str, points: Array) -> Array:
        joint = self.body.joint_names.index(name)
        return (points - self.posed.joint_positions[joint]) @ self.posed.joint_rotations[joint]

    def in_head(self, points: Array) -> Array:
        """In head radii from the skull's centre."""
        return (points - self.head_centre) @ self.head_axes / self.head_radius

    def from_head(self, points: ArrayLike) -> Array:
        return self.head_centre + np.asarray(points) @ self.head_axes.T * self.head_radius

    def add(self, name: str, part: str, centres: Array, radii: Array, axes: Array) -> None:
        count = len(centres)
        self._rows.append(
            (
                centres,
                np.broadcast_to(axes, (count, 3, 3)),
                np.broadcast_to(radii, (count, 3)),
                np.full(count, name),
                np.full(count, self.body.parts.index(part)),
            )
        )

    def add_to_head(self, name: str, part: str, *knots: tuple[ArrayLike, ArrayLike]) -> None:
        """Ellipsoids through `knots`, each a centre and radii in head radii."""
        table = np.array([[*np.asarray(at), *np.broadcast_to(size, 3)] for at, size in knots])
        steps = np.linspace(0, len(knots) - 1, (len(knots) - 1) * BEADS_PER_EXTRA + 1)
        rows = np.stack([np.interp(steps, range(len(knots)), column) for column in table.T], 1)
        radii = rows[:, 3:] * self.head_radius
        self.add(name, part, self.from_head(rows[:, :3]), radii, self.head_axes)

    def photograph(self, window_low: ArrayLike, window_high: ArrayLike) -> Surface:
        """The part of the puppet between two corners (x, y) of camera space."""
        centres, axes, radii, names, parts = map(np.concatenate, zip(*self._rows, strict=True))
        reach = radii.max(1, keepdims=True) * 1.2 + 0.03
        low = np.maximum((centres[:, :2] - reach).min(0), window_low)
        high = np.minimum((centres[:, :2] + reach).max(0), window_high)
        scale = LONG_SIDE / (high - low).max()
        width, height = np.ceil((high - low) * scale).astype(int)
        view = View(self.turn, scale, np.array([-low[0], high[1]]) * scale)
        nearness, beads = cast_rays(view, centres, axes, radii, height, width)
        mask = beads >= 0
        rows, columns = np.nonzero(mask)
        pixels = np.stack([columns - view.root_xy[0], view.root_xy[1] - rows, nearness[mask]], 1)
        return Surface(view, mask, nearness, pixels / scale, names[beads[mask]], parts[beads[mask]])


def cast_rays(
    view: View, centres: Array, axes: Array, radii: Array, height: int, width: int
) -> tuple[Float[Array, "height width"], Int[Array, "height width"]]:
    """For each pixel the nearness and the index of the nearest ellipsoid, or -1."""
    sizes = radii * view.pixels_per_unit
    scaled = axes * np.array([1, -1, 1])[:, None] / sizes[:, None]
    quadrics = scaled @ scaled.transpose(0, 2, 1)
    return _cast(view.pixels(centres), quadrics, sizes.max(1), height, width)


@numba.njit(cache=True)
def _cast(centres, quadrics, reach, height, width):
    nearness = np.full((height, width), FAR)
    beads = np.full((height, width), -1)
    for bead in range(len(centres)):
        (cx, cy, cz), q, r = centres[bead], quadrics[bead], reach[bead]
        for y in range(max(0, int(cy - r)), min(height, int(cy + r) + 2)):
            for x in range(max(0, int(cx - r)), min(width, int(cx + r) + 2)):
                u, v = x - cx, y - cy
                b = q[0, 2] * u + q[1, 2] * v
                c = q[0, 0] * u * u + 2 * q[0, 1] * u * v + q[1, 1] * v * v - 1
                if b * b > q[2, 2] * c:
                    z = cz + (np.sqrt(b * b - q[2, 2] * c) - b) / q[2, 2]
                    if z > nearness[y, x]:
                        nearness[y, x], beads[y, x] = z, bead
    return nearness, beads
