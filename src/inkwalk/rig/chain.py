"""A chain of bones through a proxy, and the weights that tie the proxy to it."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from numpy.polynomial import polynomial
from scipy.interpolate import BSpline
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array
from inkwalk.rig.hero import Skin
from inkwalk.rig.model import PROXY_WEIGHT
from inkwalk.rig.shell import Proxy
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import quantise_skin
from inkwalk.rig.triangles import spread_points

SURFACE_POINTS = 20_000
SCENE = 3.0
"""A proxy this many times the size of its subject is mostly surroundings."""
STRAYS = 0.002
"""The share of the surface at each end that the chain need not reach."""
CURVE_DEGREE = 3
"""A centre line may be an arc or an S, but must not chase every lump."""
STATIONS_A_BONE = 8
SOFTNESS = 0.5
"""A vertex heeds a stretch of the chain this long, as a share of its distance from the chain."""


@dataclass(frozen=True)
class Chain:
    points: Float[Array, "bones_and_tip 3"]
    """Where each bone starts, then where the last one ends."""

    @property
    def skeleton(self) -> Skeleton:
        bones = len(self.points) - 1
        names = tuple(f"bone_{number + 1}" for number in range(bones))
        return Skeleton(names, np.arange(bones) - 1, self.points[:-1].astype(np.float32))


def centre_chain(proxy: Proxy, subject: Float[Array, "points 3"], bones: int) -> Chain:
    """Along the middle of the proxy, the long way. It starts at the lower end.

    In a scene it keeps to the `subject`, which these points outline.
    """
    points = spread_points(proxy, SURFACE_POINTS)[0]
    if np.ptp(points, axis=0).max() > SCENE * np.ptp(subject, axis=0).max():
        points = subject
    middle = points.mean(axis=0)
    spreads, directions = np.linalg.eigh(np.cov(points.T))
    along = directions[:, -1]
    start, end = np.quantile((points - middle) @ along, [STRAYS, 1 - STRAYS])
    places = (((points - middle) @ along - start) / (end - start)).clip(0, 1)
    stations = np.linspace(0, 1, bones + 1)
    curve = polynomial.polyval(stations, polynomial.polyfit(places, points, CURVE_DEGREE)).T
    # Only a slender thing has a centre line; through a stout one, a straight chain bends best.
    slenderness = 1 - spreads[1] / spreads[2]
    straight = middle + np.outer(start + stations * (end - start), along)
    chain = straight + slenderness**2 * (curve - straight)
    return Chain(chain if curve[0, 1] <= curve[-1, 1] else chain[::-1])


def is_upright(direction: Float[Array, "3"]) -> bool:
    return bool(abs(direction[1]) > np.hypot(direction[0], direction[2]))


def weigh_chain(chain: Chain, vertices: Float[Array, "vertices 3"]) -> Skin:
    """Weights that are smooth in space, so that seams and loose parts cannot come apart."""
    bones = len(chain.points) - 1
    # A quadratic B-spline hands over from bone to bone at each joint, with no crease. Its outer
    # two functions fall to the end bones.
    knots = np.arange(-2.0, bones + 3)
    weights = BSpline.design_matrix(_places_along(chain, vertices), knots, 2).toarray()
    weights[:, 1] += weights[:, 0]
    weights[:, -2] += weights[:, -1]
    return quantise_skin(weights[:, 1:-1], PROXY_WEIGHT)


def _places_along(chain: Chain, vertices: Float[Array, "vertices 3"]) -> Float[Array, " vertices"]:
    """In bones from the root. The nearest place would jump on the inside of a corner."""
    bones = len(chain.points) - 1
    places = np.linspace(0, bones, STATIONS_A_BONE * bones + 1)
    stations = np.column_stack([np.interp(places, range(bones + 1), c) for c in chain.points.T])
    gaps = np.linalg.norm(np.diff(stations, axis=0), axis=1)
    lengths = np.convolve(gaps, [0.5, 0.5])
    found = []
    for some in np.array_split(vertices, 1 + len(vertices) * len(places) // 4_000_000):
        squares = cdist(some, stations, "sqeuclidean")
        least = squares.min(axis=1, keepdims=True)
        variances = SOFTNESS**2 * least + gaps.max() ** 2
        pulls = lengths * np.exp((least - squares) / (2 * variances))
        found.append(pulls @ places / pulls.sum(axis=1))
    return np.concatenate(found).clip(0, bones)
