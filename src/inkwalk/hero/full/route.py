"""From a quick hero to a full one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

from inkwalk.arrays import Array, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.hero.full.bound import train_bound
from inkwalk.hero.full.coat import groomed
from inkwalk.hero.full.editors import Editor, local_editor
from inkwalk.hero.full.form import Stance
from inkwalk.hero.full.free import catch_up, train_free
from inkwalk.hero.full.matching import match_reference
from inkwalk.hero.full.mending import mended
from inkwalk.hero.full.picture_pose import seated
from inkwalk.hero.full.presets import PRESETS, Preset
from inkwalk.hero.full.reference import Reference, load_reference, scan
from inkwalk.hero.full.reshape import is_outline, only, repainted, reshaped, tethered
from inkwalk.hero.full.targets import (
    AS_REFERENCE,
    Targets,
    bare,
    source_psnr,
    source_target,
    view_reference,
)
from inkwalk.motion.actions import bake_actions
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.hero import Hero
from inkwalk.rig.tether import MOST_FACES
from inkwalk.splats import Camera, Gaussians, render

LARGEST_FILE = 4_950_000
"""In bytes: 5 MB, less what the clips may grow by when they are baked again."""
SPLAT_BYTES = 76
OUTLINE_LIFT = 0.0012
"""In spans. Free splats stand a little off the surface, and would cover part of the ink line."""
REHEARSED = {"quadruped": ("walk", "run", "sit", "bark"), "biped": ("run", "sit", "cheer")}
"""The quick hero is also shown in these, which open its armpits, groin and mouth."""
SOURCE_EVERY = {"own": 5, "supplied": 24}
SOURCE_WEIGHT = {"own": 0.3, "supplied": 0.12}
"""A supplied reference never quite agrees with the picture, and knows every side."""


@dataclass(frozen=True)
class Scores:
    validation_psnr: float
    """On the eight views of the reference that were not trained on."""
    source_psnr: float | None
    splats: int
    """Without the ink outline."""
    steps: int
    groomed: float
    """The share of the splats on which the coat pass was kept."""


@dataclass(frozen=True)
class Refined:
    hero: Hero
    scores: Scores
    targets: Targets


def refine(
    hero: Hero,
    reference: Path | None = None,
    preset: str | Preset = "default",
    coat: bool | Editor = True,
    progress: Callable[[float], None] | None = None,
) -> tuple[Hero, Scores]:
    """`progress` is told the share that is done after each step, and may raise to cancel."""
    refined = train_hero(hero, reference, preset, coat, progress)
    return refined.hero, refined.scores


def train_hero(
    quick: Hero,
    reference: Path | None = None,
    preset: str | Preset = "default",
    coat: bool | Editor = True,
    progress: Callable[[float], None] | None = None,
) -> Refined:
    """As `refine`, with the views that the hero was trained on and judged by."""
    plan = PRESETS[preset] if isinstance(preset, str) else preset
    if len(quick.mesh.faces) > MOST_FACES:
        raise InkwalkError("This hero's mesh has too many faces. Make it again from its picture.")
    supplied = None if reference is None else load_reference(reference)
    steps, done = plan.steps + plan.coat_steps * bool(coat), count(1)

    def tick() -> None:
        if progress:
            progress(next(done) / steps)

    hero, targets = _own(quick, plan) if supplied is None else _supplied(quick, supplied, plan)
    hero = _outline_lifted(hero)
    room = LARGEST_FILE - len(encode_hero(only(hero, is_outline(hero) | _first(hero))))
    budget = min(plan.splats, room // SPLAT_BYTES)

    bound = round(plan.bound_share * budget)
    hero, stance = train_bound(hero, targets, bound, plan.bound_steps, bool(supplied), tick)
    if supplied and hero.source:
        hero = seated(hero, quick, stance)
    kind = "supplied" if supplied else "own"
    targets = replace(
        targets,
        stances={**targets.stances, AS_REFERENCE: stance},
        source=source_target(hero, SOURCE_WEIGHT[kind], None if supplied else quick),
        source_every=SOURCE_EVERY[kind],
    )
    hero = train_free(hero, targets, budget, plan.free_steps, tick)
    least = None if supplied else source_psnr(quick)
    hero, share = hero if least is None else catch_up(hero, targets, least), 0.0
    if editor := local_editor(hero) if coat is True else coat:
        score = targets.validation_psnr if supplied else lambda each: source_psnr(each) or 0
        floor = min(score(hero), least or np.inf)
        hero, share = groomed(
            hero, targets, editor, plan.coat_steps, lambda each: score(each) >= floor, tick
        )

    hero = repainted(hero)
    hero = replace(hero, clips=hero.clips | bake_actions(hero.skeleton, hero.body, hero.mesh))
    if progress:
        progress(1.0)
    trained = np.count_nonzero(~is_outline(hero))
    scores = Scores(targets.validation_psnr(hero), source_psnr(hero), int(trained), steps, share)
    return Refined(hero, scores, targets)


def _own(quick: Hero, plan: Preset) -> tuple[Hero, Targets]:
    hero = mended(tethered(quick))
    stances = {AS_REFERENCE: Stance.at_rest(hero.skeleton)}
    stances |= {
        name: Stance.of(hero.skeleton, hero.clips[name])
        for name in REHEARSED[hero.body]
        if name in hero.clips
    }

    @cache
    def posed(pose: str) -> Gaussians:
        # By its joints, for which its splats were lengthened to close the gaps at a bend.
        return bare(replace(hero, tether=None), stances[pose].bones(hero.skeleton))

    def picture(pose: str, camera: Camera, rough: bool) -> Rgba:
        return render(posed(pose), camera).rgba()

    bounds = np.quantile(hero.mesh.vertices, [0, 1], axis=0)
    return hero, view_reference(hero, stances, bounds, picture, plan.side, nearness=0.0)


def _supplied(quick: Hero, reference: Reference, plan: Preset) -> tuple[Hero, Targets]:
    match = match_reference(quick, scan(reference))
    hero = reshaped(tethered(quick), match.standing.form)
    placed = reference.transformed(match.hero_from_reference)
    stances = {AS_REFERENCE: match.standing.stance}
    return hero, view_reference(
        hero, stances, placed.bounds(), lambda _, *shot: placed.picture(*shot), plan.side
    )


def _outline_lifted(hero: Hero) -> Hero:
    lift = OUTLINE_LIFT * np.ptp(hero.mesh.vertices, axis=0).max() * hero.outline_normals
    return replace(hero, splats=replace(hero.splats, means=hero.splats.means + lift))


def _first(hero: Hero) -> Array:
    """A file must have one splat."""
    return np.asarray(np.arange(len(hero.splats)) == 0)
