"""Biscuit's face. Lengths are in skull radii from the skull's centre."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.features import oval, stroke
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.brush import paint
from inkwalk.ink.rasters import ramp

INK, BLUSH, MOUTH, TONGUE = paint("#2a1c34", "#ffb8b8", "#70203a", "#ff7f96")


@dataclass(frozen=True)
class Head:
    centre: Vector
    radius: float

    def local(self, points: Float[Array, "... 3"]) -> Float[Array, "... 3"]:
        return np.asarray((points - self.centre) / self.radius)

    def tip(self, points: Float[Array, "points 3"]) -> Vector:
        """Of the nose, given the points of the body."""
        local = self.local(points)
        return np.asarray(local[(local @ [0, 0.3, 1]).argmax()] * [0, 1, 1])


def paint_face(
    dog: BodySurface, head: Head, coat: Float[Array, "fine 3"]
) -> Float[Array, "fine 3"]:
    """A wide, open smile and rosy cheeks. The eyes are behind his glasses."""
    on_head = dog.topology.refine(dog.share("head")) > 0.4
    points = head.local(dog.fine_points[on_head])
    x, y, z = (points - head.tip(dog.vertices)).T
    x = np.abs(x)
    # Measured round the muzzle, the smile rises towards the cheeks.
    around = np.arctan2(x, z + 0.75)
    lip = -0.28 - 0.07 * np.sin(np.pi * np.minimum(around / 0.7, 1)) + 0.12 * around**2
    below_lip = ramp(lip - y, -0.008, 0.008)
    mouth = oval(x, y + 0.28, 0.3, 0.29) * below_lip
    tongue = mouth * oval(x, y + 0.52, 0.2, 0.16)
    colours = coat[on_head]
    for colour, cover in (
        (BLUSH, 0.8 * ramp(np.hypot((x - 0.68) / 0.24, (y + 0.14) / 0.14), 1.1, 0.3)),
        (INK, oval(x, y + 0.28, 0.33, 0.32) * below_lip),
        (MOUTH, mouth),
        (TONGUE, tongue),
        (MOUTH, 0.5 * tongue * stroke(x, 0.01) * (y > -0.5)),
        (INK, stroke(y - lip, 0.018) * ramp(around, 1.16, 1.12)),
        (INK, stroke(x, 0.014) * (y < 0) * (y > lip)),
        (INK, oval(x - 0.42, points[:, 1] - 0.25, 0.13, 0.15)),
    ):
        colours = mix(colours, colour, cover * (points[:, 2] > 0.2))
    painted = coat.copy()
    painted[on_head] = colours
    return painted
