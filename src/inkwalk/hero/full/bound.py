"""Stage one: flat splats in the faces of the mesh, while shape and colour improve together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.fit.adam import Rates
from inkwalk.fit.bindings import ACROSS_FACE, hold_in_triangles
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.recipe import Recipe
from inkwalk.fit.stepper import Stepper, coarser
from inkwalk.hero.full.carried import Carried
from inkwalk.hero.full.form import Form, Stance, Standing
from inkwalk.hero.full.moulding import Moulder, summed
from inkwalk.hero.full.reshape import is_outline, reshaped, tied_like, wearing
from inkwalk.hero.full.settle import grounded
from inkwalk.hero.full.targets import AS_REFERENCE, Targets
from inkwalk.rig.hero import Hero, Mesh
from inkwalk.rig.tether import face_frames
from inkwalk.rig.triangles import area_vectors, side_lines
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.drawing import Gradients
from inkwalk.splats.projection import D_AXES, D_MEAN, D_OPACITY

RECIPE = Recipe(
    first_rates=Rates(0.1, 0.03, 0.03, colour=0.04, opacity=0.1, harmonics=1, fading=1e-6),
    last_rates=Rates(0.05, 0.02, 0.02, colour=0.01, opacity=0.05, harmonics=1, fading=1e-6),
)
OPACITY_WEIGHT = 0.001
PLACES = np.array(
    [
        [(2, 2, 2)] * 4,
        [(3, 1, 2), (1, 3, 2)] * 2,
        [(4, 1, 1), (1, 4, 1), (1, 1, 4), (2, 2, 2)],
        [(4, 1, 1), (1, 4, 1), (1, 1, 4), (2, 2, 2)],
    ]
)
"""In sixths, the barycentric coordinates at which a face's one to four splats start."""
OVERLAP = 2.0
"""A first splat's size over that of the piece of face that it stands for."""
THICKNESS = 0.15
"""Of its width. A thinner splat would be slow to swell into fur once it is free."""
FIRST_OPACITY = 0.9
SMALLEST_FACE = 1e-4
"""Of the mean area. A smaller face has no splats."""
VIEWS_A_MOVE = 6
"""The body moves once in so many steps."""
HALVINGS = 1


class Faces:
    """Each face laid flat, in metres: the space of the splats in it."""

    def __init__(self, mesh: Mesh) -> None:
        areas = np.linalg.norm(area_vectors(mesh.vertices[mesh.faces]), axis=1)
        sound = areas > SMALLEST_FACE * areas.mean()
        self.numbers = np.flatnonzero(sound)
        self.faces, self.areas = mesh.faces[sound], areas[sound].astype(np.float64)
        corners = mesh.vertices[self.faces].astype(np.float64)
        self.flat = (corners - corners.mean(axis=1, keepdims=True)) @ face_frames(corners)[..., :2]
        self.shares = np.linalg.inv(np.dstack([self.flat, np.ones((len(corners), 3))]))
        """From (x, y, 1) in a face, on the left, to its corners' shares."""
        self.fences = side_lines(self.flat).astype(np.float32)

    def seeded(self, count: int) -> Cloud:
        """Grey splats, more in the larger faces. No face has none, even if that passes `count`."""
        widths = np.sqrt(self.areas)
        totals = np.rint(np.cumsum(widths) * max(count - len(widths), 0) / widths.sum())
        each = np.minimum(1 + np.diff(totals, prepend=0).astype(int), len(PLACES))
        homes = np.arange(len(each)).repeat(each)
        places = PLACES[each[homes] - 1, np.arange(len(homes)) - (np.cumsum(each) - each)[homes]]
        variances, ways = np.linalg.eigh(self.flat.mT @ self.flat / (12 * each[:, None, None]))
        sigmas, axes = OVERLAP * np.sqrt(variances.clip(1e-16)), np.zeros((len(each), 3, 3))
        axes[:, :2, :2], axes[:, 2, 2] = ways * sigmas[:, None], THICKNESS * sigmas[:, 0]
        means = np.pad(np.vecmat(places / 6, self.flat[homes]), ((0, 0), (0, 1)))
        greys, opacities = np.full(means.shape, 0.5), np.full(len(homes), FIRST_OPACITY)
        return Cloud.fresh(Gaussians(means, axes[homes], greys, opacities), homes)

    def at(self, vertices: Array) -> "OnMesh":
        corners = vertices[self.faces]
        x, y, middle = np.moveaxis(self.shares @ corners, 1, 0)
        normals = unit(area_vectors(corners)).astype(np.float32)
        maps = np.stack([x, y, normals, middle], axis=2, dtype=np.float32)
        pulls = np.zeros((len(corners), 3, 3), np.float32)
        of_axes = np.ascontiguousarray(maps[..., :3])
        return OnMesh((maps, of_axes), normals, np.ones_like(normals), faces=self, pulls=pulls)


@dataclass(kw_only=True)
class OnMesh(Carried):
    faces: Faces
    pulls: Array
    """The summed gradient by each face's x, y and middle."""

    def pull_back(self, cloud: Cloud, gradients: Gradients) -> None:
        splats, rows = cloud.splats, gradients.rows
        _pull_faces(gradients.shown, cloud.homes, splats.means, splats.axes, rows, self.pulls)
        super().pull_back(cloud, gradients)
        rows[:, ACROSS_FACE] = 0
        rows[:, D_OPACITY] -= OPACITY_WEIGHT / len(cloud)

    def confine(self, cloud: Cloud) -> None:
        middles = np.zeros((len(self.normals), 2))
        hold_in_triangles(self.faces.fences, middles, cloud.homes, cloud.splats.means)
        np.minimum(cloud.splats.colours, 1, out=cloud.splats.colours)

    def vertex_gradient(self, vertices: int) -> Array:
        by_corner = (self.faces.shares.mT @ self.pulls).reshape(-1, 3)
        return summed(self.faces.faces.ravel(), by_corner / VIEWS_A_MOVE, vertices)


def train_bound(
    hero: Hero, targets: Targets, count: int, steps: int, poses: bool, tick: Callable[[], None]
) -> tuple[Hero, Stance]:
    """The hero in new splats, and how it stands. Its stance and limbs change only if it `poses`."""
    home, faces = targets.stances[AS_REFERENCE], Faces(hero.mesh)
    standing, cloud = Standing(Form.of(hero.skeleton, hero.mesh), home), faces.seeded(count)
    painted = hero.splats[~is_outline(hero)]
    nearest = KDTree(painted.means).query(faces.at(hero.mesh.vertices).in_world(cloud).means)[1]
    cloud.splats.colours[:] = painted.colours[nearest].clip(0.01, 1)

    small = [replace(each, view=coarser(each.view, HALVINGS)) for each in targets.train]
    targets = replace(targets, train=[each for each in small if each.pose == AS_REFERENCE])
    step, moulder = Stepper(targets.random), Moulder(standing.form)
    binding = faces.at(standing.vertices)
    for done, target in enumerate(islice(targets.shuffled(), steps), start=1):
        camera, share = target.view.camera, done / steps
        seen = replace(binding, eye=camera.eye, weight=target.weight)
        step(cloud, seen, target.view, camera.focal, RECIPE.rates(share))
        if done % VIEWS_A_MOVE == 0:
            gradient, rate = binding.vertex_gradient(len(standing.vertices)), 1 - 0.9 * share
            if poses:
                standing = moulder.pose(standing, gradient, home, rate)
            at_rest = np.vecmat(gradient, standing.maps[..., :3])
            standing = Standing(moulder.offset(standing.form, at_rest, rate), standing.stance)
            binding = faces.at(standing.vertices)
        tick()
    standing = grounded(standing) if poses else standing
    hero = reshaped(hero, standing.form)
    splats = faces.at(hero.mesh.vertices).in_world(cloud)
    tether = tied_like(splats.means, faces.numbers[cloud.homes], hero.mesh)
    return wearing(hero, splats, tether), standing.stance


@njit(cache=True, fastmath=True)
def _pull_faces(
    shown: Array, homes: Array, means: Array, axes: Array, rows: Array, pulls: Array
) -> None:
    for row, i in enumerate(shown):
        for c in range(3):
            d_mean = rows[row, D_MEAN + c]
            pulls[homes[i], 2, c] += d_mean
            for k in range(2):
                pulls[homes[i], k, c] += (
                    d_mean * means[i, k]
                    + rows[row, D_AXES + c] * axes[i, k, 0]
                    + rows[row, D_AXES + 3 + c] * axes[i, k, 1]
                )
