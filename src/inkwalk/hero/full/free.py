"""Stage two: splats that go free and grow in number, tethered to a mesh that follows them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from numba import prange

from inkwalk.arrays import Array
from inkwalk.fit.adam import Rates
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.growth import regrown
from inkwalk.fit.recipe import Recipe
from inkwalk.fit.stepper import Stepper
from inkwalk.hero.full.carried import Carried
from inkwalk.hero.full.form import Form
from inkwalk.hero.full.moulding import Moulder, distance_gradient
from inkwalk.hero.full.reshape import is_outline, only, reshaped, tied_like, wearing
from inkwalk.hero.full.targets import Target, Targets, source_psnr
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Hero, Tether
from inkwalk.rig.skinning import skin_hero, tether_maps
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.source_picture import normals_as_drawn
from inkwalk.rig.tether import tie_shares
from inkwalk.rig.triangles import area_vectors
from inkwalk.splats import unit
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.drawing import Gradients
from inkwalk.splats.projection import D_AXES, D_OPACITY
from inkwalk.splats.triples import column_at, dot

RECIPE = Recipe(
    first_rates=Rates(0.15, 0.035, 0.035, colour=0.01, opacity=0.08, harmonics=1, fading=2e-3),
    last_rates=Rates(0.01, 0.008, 0.008, colour=0.001, opacity=0.03, harmonics=1, fading=1e-4),
    growth_ends=0.6,
    growth_every=0.04,
)
RETIES = (0.15, 0.3, 0.45, 0.62, 0.8)
"""The shares of the stage at which the mesh follows the splats, and they are tied anew."""
MESH_STEPS = 4
WHOLE_FROM = 0.7
"""Until this share of the stage, the far side of the figure is left out."""
OPACITY_WEIGHT, SCALE_WEIGHT = 0.001, 300.0
CATCHING_UP, CATCH_UP_STEPS = 15, 24
"""The most rounds, and their steps, in which every other view is the source."""
LONGEST = 0.012
"""In spans, at one standard deviation. A longer splat would stick out of a bent leg."""


@dataclass(kw_only=True)
class Tethered(Carried):
    span: float

    def pull_back(self, cloud: Cloud, gradients: Gradients) -> None:
        super().pull_back(cloud, gradients)
        weights = np.array([OPACITY_WEIGHT, 2 * SCALE_WEIGHT / self.span**2]) / len(cloud)
        parts = cloud.splats.axes, cloud.splats.opacities
        _penalise(gradients.shown, *parts, weights, LONGEST * self.span, gradients.rows)

    def confine(self, cloud: Cloud) -> None:
        np.minimum(cloud.splats.colours, 1, out=cloud.splats.colours)


class Pupil:
    """Splats at rest, which learn from views of the hero in any pose."""

    def __init__(self, hero: Hero, targets: Targets) -> None:
        coat = only(hero, ~is_outline(hero))
        self._targets, self._step = targets, Stepper(targets.random)
        self._body = only(hero, is_outline(hero))
        self._span = float(np.ptp(hero.mesh.vertices, axis=0).max())
        self.cloud = Cloud.fresh(coat.splats)
        self._tie(coat.ties)

    def learn(self, target: Target, rates: Rates, whole: bool = True) -> None:
        if target.pose not in self._bindings:
            self._bindings[target.pose] = self._binding(target.pose)
        binding, camera = self._bindings[target.pose], target.view.camera
        seen = replace(binding, eye=None if whole else camera.eye, weight=target.weight)
        self._step(self.cloud, seen, target.view, camera.focal, rates)

    def follow(self, moulder: Moulder, form: Form) -> Form:
        """Moves the mesh towards the splats, and ties them to it anew."""
        splats, tether = self.cloud.splats, self._tether[self.cloud.homes]
        for _ in range(MESH_STEPS):
            gradient = distance_gradient(splats, tether, form.mesh, self._span)
            form = moulder.offset(form, gradient, rate=0.5)
        self._body = reshaped(self._body, form)
        self._tie(tied_like(splats.means, tether[:, 0], form.mesh))
        return form

    def hero(self) -> Hero:
        return wearing(self._body, self.cloud.splats, self._tether[self.cloud.homes])

    def _tie(self, tether: Tether) -> None:
        """Until the next time, a new splat goes through its parent's maps."""
        self._anchors = self.cloud.splats.means.copy()
        self._tether = tether
        self._normals = splat_normals(self._anchors, self._tether, self._body)
        self.cloud = replace(self.cloud, homes=np.arange(len(self.cloud), dtype=np.int32))
        self._bindings: dict[str, Tethered] = {}

    def _binding(self, pose: str) -> Tethered:
        body, bones = self._body, self._targets.bones(self._body, pose)
        maps = tether_maps(self._anchors, self._tether, body.mesh, bones)
        normals = unit(np.matvec(maps[1], self._normals))
        binding = Tethered(maps, normals, np.ones_like(normals), span=self._span)
        if pose == AS_DRAWN and (source := body.source):
            places = move_points(maps[0], self._anchors)
            binding.gains = source.gains(places, normals_as_drawn(body, places))
            binding.outline = skin_hero(body, bones, source.camera.eye)
        return binding


def train_free(
    hero: Hero,
    targets: Targets,
    budget: int,
    steps: int,
    tick: Callable[[], None],
) -> Hero:
    pupil, form = Pupil(hero, targets), Form.of(hero.skeleton, hero.mesh)
    moulder, grown_at = Moulder(form), 0
    reties = {round(share * steps) for share in RETIES}
    for done, target in zip(range(steps), targets.shuffled(), strict=False):
        share, since = done / steps, done - grown_at
        if grown_at / steps < RECIPE.growth_ends and RECIPE.grows(share, since / steps, since):
            count = RECIPE.count(share, grown_at / steps, len(pupil.cloud), budget)
            # What no view shows is inside the mouth, or between parts that will move apart.
            pupil.cloud, grown_at = regrown(pupil.cloud, count, RECIPE, prune_unseen=False), done
        if done in reties:
            form = pupil.follow(moulder, form)
        pupil.learn(target, RECIPE.rates(share), whole=share >= WHOLE_FROM)
        tick()
    return pupil.hero()


def catch_up(hero: Hero, targets: Targets, least_psnr: float) -> Hero:
    """Trains on, with ever more of the source picture, until it is matched at least so well."""
    if not targets.source or (source_psnr(hero) or np.inf) >= least_psnr:
        return hero
    source = replace(targets.source, weight=4 * targets.source.weight)
    targets = replace(targets, source=source, source_every=2)
    pupil = Pupil(hero, targets)
    for rounds in range(CATCHING_UP):
        for target in islice(targets.shuffled(), CATCH_UP_STEPS):
            pupil.learn(source if rounds >= CATCHING_UP // 2 else target, RECIPE.rates(0.7))
        if (source_psnr(hero := pupil.hero()) or np.inf) >= least_psnr:
            break
    return hero


def splat_normals(points: Array, tether: Tether, hero: Hero) -> Array:
    of_faces = unit(area_vectors(hero.mesh.vertices[hero.mesh.faces]))
    return unit(tie_shares(points, tether, hero.mesh) @ of_faces).astype(np.float32)


@parallel_kernel(fastmath=True)
def _penalise(
    shown: Array, axes: Array, opacities: Array, weights: Array, longest: Any, rows: Array
) -> None:
    """Adds the gradients of opacity's entropy, and of the squared excess of each axis."""
    for row in prange(len(shown)):
        i = shown[row]
        rows[row, D_OPACITY] -= weights[0] * (np.log(opacities[i]) + 1)
        for k in range(3):
            axis = column_at(axes, i, k)
            excess = weights[1] * max(1 - longest / np.sqrt(dot(axis, axis) + 1e-20), 0)
            for c in range(3):
                rows[row, D_AXES + 3 * k + c] += excess * axes[i, c, k]
