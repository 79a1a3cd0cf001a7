"""Every action, baked for one body."""

from collections.abc import Mapping
from dataclasses import replace

from inkwalk.motion.adopting import adopt
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.baking import bake, stoop_of
from inkwalk.motion.biped import BIPED_ACTIONS
from inkwalk.motion.graft import grafted
from inkwalk.motion.notation import Action
from inkwalk.motion.quadruped import QUADRUPED_ACTIONS
from inkwalk.rig.clip import Clip
from inkwalk.rig.hero import Hero, Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind

ACTIONS = {"quadruped": QUADRUPED_ACTIONS, "biped": BIPED_ACTIONS}


def bake_actions(skeleton: Skeleton, body: BodyKind, mesh: Mesh) -> dict[str, Clip]:
    """The actions for this kind of body. `mesh` shows where its soles, seat and tail end."""
    return _bake_all(ACTIONS[body], Anatomy(skeleton, body, mesh))


def with_actions(hero: Hero) -> Hero:
    """The hero with its own clips and every action that it lacks.

    Its role joints carry our names, as `identify` gives them. A foreign skeleton is rebuilt on our
    plan, so its joints may be numbered anew.
    """
    hero = grafted(hero)
    anatomy, actions = Anatomy(hero.skeleton, hero.body, hero.mesh), ACTIONS[hero.body]
    own = {name: adopt(clip, anatomy, actions.get(name)) for name, clip in hero.clips.items()}
    lacking = {name: action for name, action in actions.items() if name not in own}
    # An own `sit` may only show the figure seated, which leaves it no way to sit down.
    for name in sorted(own.keys() & actions.keys()):
        action, way = actions[name], f"{actions[name].starts}_to_{actions[name].ends}"
        served = (own[name].starts, own[name].ends) == (action.starts, action.ends)
        if action.starts != action.ends and not served and way not in own:
            lacking[way] = action
    return replace(hero, clips=own | _bake_all(lacking, anatomy))


def _bake_all(actions: Mapping[str, Action], anatomy: Anatomy) -> dict[str, Clip]:
    stoop = stoop_of(anatomy)
    return {name: bake(action, anatomy, stoop) for name, action in actions.items()}
