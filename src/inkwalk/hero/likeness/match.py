"""From a figurine to a hero that, posed as in its picture, looks like that picture."""

from dataclasses import replace

from inkwalk.arrays import Array
from inkwalk.hero.dress import SPLAT_BUDGET, animated, as_splats
from inkwalk.hero.figurine import Figurine
from inkwalk.hero.likeness.details import with_details
from inkwalk.hero.likeness.errors import Errors
from inkwalk.hero.likeness.goal import goal_of
from inkwalk.hero.likeness.light import fit_light, fit_shade
from inkwalk.hero.likeness.polish import polish
from inkwalk.hero.likeness.register import register
from inkwalk.hero.likeness.sitter import seat, stand_up, studio_camera
from inkwalk.rig.hero import Hero
from inkwalk.rig.source import Source

DETAILS = 10_000
"""Of the splat budget, kept for what the picture has and the painted surface lacks."""
STEPS = (8, 12, 20)
"""Of polishing. Details are added between one run and the next."""


def dress_to_match(figurine: Figurine) -> Hero:
    hero, firm = as_splats(figurine, SPLAT_BUDGET - DETAILS)
    inked = figurine.ink is not None
    if hero.source is None or hero.cutout is None:
        return animated(hero)
    goal = goal_of(hero.cutout, hero.source.drawing_camera.size, inked)
    hero = animated(register(hero, hero.source, goal))
    return _polished(hero, hero.source, firm, goal, inked) if hero.source else hero


def _polished(hero: Hero, source: Source, firm: Array, goal: Array, inked: bool) -> Hero:
    camera, sitter = studio_camera(source), seat(hero, source, firm, goal)
    if not inked:
        normals = sitter.normals @ source.camera.world_from_camera[:3, :3].T
        source = replace(source, light=fit_light(sitter.splats, normals, camera, goal))
        lit = seat(hero, source, firm, goal).splats
        source = replace(source, shade=fit_shade(lit, camera, goal))
        sitter = seat(hero, source, firm, goal)
    room = (SPLAT_BUDGET - len(hero.splats)) // (len(STEPS) - 1)
    errors = Errors(goal, sitter, camera, source.camera.size)
    sitter = polish(sitter, camera, errors, STEPS[0])
    for steps in STEPS[1:]:
        sitter = polish(with_details(sitter, camera, errors, max(room, 0)), camera, errors, steps)
    return replace(stand_up(hero, source, sitter), source=source)
