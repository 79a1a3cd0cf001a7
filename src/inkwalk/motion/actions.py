"""Every action, baked for one body."""

from collections.abc import Collection

from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.baking import bake, stoop_of
from inkwalk.motion.biped import BIPED_ACTIONS
from inkwalk.motion.quadruped import QUADRUPED_ACTIONS
from inkwalk.rig.clip import Clip
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind

ACTIONS = {"quadruped": QUADRUPED_ACTIONS, "biped": BIPED_ACTIONS}


def bake_actions(
    skeleton: Skeleton, body: BodyKind, mesh: Mesh, without: Collection[str] = ()
) -> dict[str, Clip]:
    """The actions for this kind of body. `mesh` shows where its soles, seat and tail end."""
    anatomy = Anatomy(skeleton, body, mesh)
    stoop = stoop_of(anatomy)
    wanted = {name: action for name, action in ACTIONS[body].items() if name not in without}
    return {name: bake(action, anatomy, stoop) for name, action in wanted.items()}
