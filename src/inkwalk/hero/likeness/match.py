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
from inkwalk.hero.likeness.sitter import pose_as_drawn, seat, stand_up, studio_camera
from inkwalk.rig.hero import Hero
from inkwalk.rig.source import Source

DETAILS = 10_000
"""Of the splat budget, kept for what the picture has and the painted surface lacks."""
STEPS_BEFORE_DETAILS, STEPS_AFTER = 3, 16
"""Of polishing. Colour goes first: a splat that moved for a mere shade would leave a hole."""


def dress_to_match(figurine: Figurine) -> Hero:
    hero, firm = as_splats(figurine, SPLAT_BUDGET - DETAILS)
    inked = figurine.ink is not None
    if hero.source is None or hero.cutout is None:
        return animated(hero)
    goal = goal_of(hero.cutout, hero.source.drawing_camera.size, inked)
    hero = animated(register(hero, hero.source, goal))
    return _polished(hero, hero.source, firm, goal, inked) if hero.source else hero


def _polished(hero: Hero, source: Source, firm: Array, goal: Array, inked: bool) -> Hero:
    camera, posed = studio_camera(source), pose_as_drawn(hero, source)
    if not inked:
        source = replace(
            source, light=fit_light(posed.splats, posed.normals_in_world, camera, goal)
        )
        lit = replace(posed.splats, colours=posed.splats.colours * posed.gains(source))
        source = replace(source, shade=fit_shade(lit, camera, goal))
    sitter = seat(hero, posed, source, firm, goal)
    errors = Errors(goal, sitter, camera, source.camera.size)
    sitter = polish(sitter, camera, errors, STEPS_BEFORE_DETAILS, moves_coat=False)
    sitter = with_details(sitter, camera, errors, max(SPLAT_BUDGET - len(hero.splats), 0))
    sitter = polish(sitter, camera, errors, STEPS_AFTER, moves_coat=True)
    return replace(stand_up(hero, source, sitter), source=source)
