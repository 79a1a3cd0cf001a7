"""The coat pass: edits views of the hero, refits to them, and keeps what does no harm."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from jaxtyping import Bool

from inkwalk.arrays import Array
from inkwalk.fit.adam import Rates
from inkwalk.fit.recipe import Recipe
from inkwalk.fit.views import View
from inkwalk.hero.full.editors import Editor
from inkwalk.hero.full.form import Stance
from inkwalk.hero.full.free import Pupil
from inkwalk.hero.full.guard import Guard
from inkwalk.hero.full.reshape import is_outline
from inkwalk.hero.full.targets import ZOOMS, Target, Targets, orbit_camera
from inkwalk.rig.hero import Hero
from inkwalk.splats import Gaussians, concatenate, render
from inkwalk.splats.gaussians import even_directions

VIEWS = 20
STANDING = "standing"
RECIPE = Recipe(
    first_rates=Rates(0.05, 0.03, 0.03, colour=0.008, opacity=0.03, harmonics=1, fading=1e-6),
    last_rates=Rates(0.01, 0.008, 0.008, colour=0.001, opacity=0.01, harmonics=1, fading=1e-6),
)
ROUNDS = 4
"""Of judging. A region may look worse only once its neighbour has been put back."""


def groomed(
    hero: Hero,
    targets: Targets,
    editor: Editor,
    steps: int,
    holds: Callable[[Hero], bool],
    tick: Callable[[], None],
) -> tuple[Hero, float]:
    """The hero, and the share of its splats that changed. None does unless the result `holds`."""
    edited, guard = _refitted(hero, targets, editor, steps, tick), Guard(hero, targets)
    regions = guard.regions[hero.ties[:, 0]]
    kept, mixed = ~is_outline(hero) & ~_on_face(hero), hero
    for _ in range(ROUNDS):
        mixed = replace(hero, splats=_either(hero.splats, edited.splats, kept))
        spoilt = kept & guard.spoilt(mixed)[regions]
        if not spoilt.any():
            break
        kept &= ~spoilt
    else:
        return hero, 0.0
    return (mixed, float(kept.sum() / (~is_outline(hero)).sum())) if holds(mixed) else (hero, 0.0)


def _refitted(
    hero: Hero, targets: Targets, editor: Editor, steps: int, tick: Callable[[], None]
) -> Hero:
    splats, side = hero.splats[~is_outline(hero)], targets.validation[0].camera.size[0]
    bounds = np.quantile(hero.mesh.vertices, [0, 1], axis=0)
    edits = []
    for direction in even_directions(VIEWS):
        span = float(np.ptp(bounds, axis=0).max())
        camera = orbit_camera(bounds.mean(axis=0), span, direction, side, max(ZOOMS))
        view = View(STANDING, camera, render(splats, camera).rgba())
        edits.append(Target(replace(view, picture=np.ascontiguousarray(editor(view))), STANDING))
    targets = replace(targets, train=edits, stances={STANDING: Stance.at_rest(hero.skeleton)})
    pupil = Pupil(hero, targets)
    for done, target in zip(range(steps), targets.shuffled(), strict=False):
        pupil.learn(target, RECIPE.rates(done / steps))
        tick()
    return pupil.hero()


def _on_face(hero: Hero) -> Bool[Array, " splats"]:
    """It was trained from closer than any edited view is, and could only lose by them."""
    face = [joint for joint, name in enumerate(hero.skeleton.names) if name in ("head", "jaw")]
    return np.isin(hero.skin.joints[:, 0], face)


def _either(old: Gaussians, new: Gaussians, is_new: Bool[Array, " splats"]) -> Gaussians:
    return concatenate([old, new])[np.arange(len(old)) + len(old) * is_new]
