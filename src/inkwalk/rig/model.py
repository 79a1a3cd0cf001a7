"""A model: splats bound to a proxy mesh, which a rig may move."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.clip import Bones, Clip, clip_bones, move_points
from inkwalk.rig.deform import deform_shell
from inkwalk.rig.hero import Skin
from inkwalk.rig.shell import Proxy, Shell
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import blend_bones
from inkwalk.splats import Gaussians, unit

PROXY_WEIGHT = np.uint16
"""Splats follow differences between near vertices, which a byte's rounding would roughen."""


@dataclass(frozen=True)
class Rig:
    skeleton: Skeleton
    skin: Skin
    """Of the proxy's vertices."""
    clips: dict[str, Clip]


@dataclass(frozen=True)
class Model:
    shell: Shell
    rig: Rig | None = None
    world_from_source: Float[Array, "3 3"] | None = None
    """The rotation from the frame of the cameras that it was trained on."""


def pose_model(model: Model, action: str | None, seconds: float) -> Gaussians:
    """The model's splats at a moment of an action, or at rest."""
    if action is None:
        return model.shell.in_world()
    rig = model.rig
    if rig is None or not rig.clips:
        raise InkwalkError("This model has no actions. Give it one with `inkwalk animate`.")
    if action not in rig.clips:
        known = ", ".join(rig.clips)
        raise InkwalkError(f"This model has no action '{action}'. Choose one of: {known}.")
    bones = clip_bones(rig.skeleton, rig.clips[action], seconds)
    return deform_shell(model.shell, skin_proxy(model.shell.proxy, rig.skin, bones)).in_world()


def skin_proxy(proxy: Proxy, skin: Skin, bones: Bones) -> Proxy:
    maps = blend_bones(bones, skin)
    normals = unit(np.einsum("vij,vj->vi", maps[..., :3], proxy.normals))
    return replace(proxy, vertices=move_points(maps, proxy.vertices), normals=normals)
