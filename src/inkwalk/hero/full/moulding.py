"""Descends a body's parameters in training, under the geometric penalties."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy import sparse

from inkwalk.arrays import Array
from inkwalk.hero.full.form import Form, Stance, Standing
from inkwalk.hero.full.settle import spreads
from inkwalk.rig.hero import Mesh, Tether
from inkwalk.rig.tether import face_frames
from inkwalk.rig.triangles import held_inside, interpolate
from inkwalk.splats import Gaussians, unit

EDGE, LAPLACIAN, OFFSET, DISTANCE = 300.0, 600.0, 30.0, 10.0
"""The penalties' weights, with lengths in spans. Only the last is published."""
POSE = 2e-4
"""For a parameter that is one spread from where it began."""
POSE_RATE, SHAPE_RATE, OFFSET_RATE = 8e-4, 4e-3, 2e-4
"""In spreads, and for offsets in spans."""
SMOOTHING = 4
"""Passes over the offsets' gradient, which one view gives too noisily to follow as it is."""
SOLE = 0.004
"""In spans. Vertices this near the ground keep their height."""


class _Adam:
    def __init__(self, shared: bool) -> None:
        """With one `shared` running square, a step keeps the gradient's shape."""
        self._shared, self._steps = shared, 0
        self._mean = self._square = np.zeros(())

    def __call__(self, gradient: Array) -> Array:
        squares = np.square(gradient)
        self._steps += 1
        self._mean = 0.8 * self._mean + 0.2 * gradient
        self._square = 0.99 * self._square + 0.01 * (squares.mean() if self._shared else squares)
        size = np.sqrt(self._square / (1 - 0.99**self._steps)) + 1e-20
        return np.asarray(-self._mean / (1 - 0.8**self._steps) / size)


class Moulder:
    def __init__(self, form: Form) -> None:
        self._first, self._topology = form, form.proportions.topology
        self._edges = sparse.triu(self._topology.neighbours).nonzero()
        self._lengths = np.linalg.norm(self._sides(form), axis=1)
        around = self._topology.neighbours.sum(axis=1).clip(1)
        mean = sparse.diags_array(1 / around) @ self._topology.neighbours
        self._laplacian = sparse.eye_array(len(around)) - mean
        self._of_offsets, self._of_pose = _Adam(shared=True), _Adam(shared=False)

    def offset(self, form: Form, gradient: Float[Array, "vertices 3"], rate: float) -> Form:
        """One step down a gradient by the vertices at rest. `rate` is a share of the first."""
        span = form.proportions.span
        smooth = self._topology.blur(gradient + self.penalties(form), SMOOTHING)
        change = self._of_offsets(smooth).clip(-3, 3) * rate * OFFSET_RATE * span
        change[self._first.mesh.vertices[:, 1] < SOLE * span, 1] = 0
        return replace(form, offsets=form.offsets + change)

    def pose(self, standing: Standing, gradient: Array, home: Stance, rate: float) -> Standing:
        """One step of stance and shape, down a gradient by the posed vertices."""
        pulled, spread = np.flatnonzero(gradient.any(axis=1)), spreads(standing.form, shape=1)
        slopes = standing.slopes(pulled, gradient[pulled]).sum(axis=0)
        departure = standing.departure(home)
        departure[-len(self._first.shape) :] -= self._first.shape
        slopes = slopes + 2 * POSE * departure / np.where(spread > 0, spread, np.inf) ** 2
        rates = rate * POSE_RATE * spread
        rates[-len(self._first.shape) :] = rate * SHAPE_RATE
        return standing.changed(self._of_pose(slopes) * rates)

    def penalties(self, form: Form) -> Float[Array, "vertices 3"]:
        """The gradient of those on edges, on the Laplacian and on offsets."""
        moves, sides = form.offsets - self._first.offsets, self._sides(form)
        strains = (np.linalg.norm(sides, axis=1) - self._lengths)[:, None] * unit(sides)
        gradient = LAPLACIAN * (self._laplacian.T @ (self._laplacian @ moves)) + OFFSET * moves
        gradient /= len(moves)
        for ends, way in zip(self._edges, (-1, 1), strict=True):
            gradient += way * EDGE / len(sides) * summed(ends, strains, len(moves))
        return np.asarray(2 * gradient / form.proportions.span**2)

    def _sides(self, form: Form) -> Float[Array, "edges 3"]:
        starts, ends = self._edges
        return np.asarray(form.mesh.vertices[ends] - form.mesh.vertices[starts])


def distance_gradient(
    splats: Gaussians, tether: Tether, mesh: Mesh, span: float
) -> Float[Array, "vertices 3"]:
    """Of the mean distance from each splat to its nearest face, which moves only the mesh."""
    nearest = tether[:, 0]
    corners = mesh.vertices[mesh.faces]
    normals, middles = face_frames(corners)[..., 2], corners.mean(axis=1)
    opposite = np.roll(corners, 1, axis=1) - np.roll(corners, -1, axis=1)
    doubled = np.vecdot(np.cross(opposite[:, 0], opposite[:, 1]), normals).clip(1e-20)
    inwards = np.cross(normals[:, None], opposite) / doubled[:, None, None]
    shares = held_inside(1 / 3 + np.matvec(inwards[nearest], splats.means - middles[nearest]), 1e-6)
    gaps = interpolate(mesh.vertices, mesh.faces[nearest], shares) - splats.means
    slopes = unit(gaps) * (splats.opacities * DISTANCE / span / len(splats))[:, None]
    by_corner = (shares[..., None] * slopes[:, None]).reshape(-1, 3)
    return summed(mesh.faces[nearest].ravel(), by_corner, len(mesh.vertices))


def summed(owners: Array, values: Float[Array, "values columns"], count: int) -> Array:
    return np.column_stack([np.bincount(owners, column, count) for column in values.T])
