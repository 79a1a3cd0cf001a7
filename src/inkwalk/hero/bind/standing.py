"""A foreign rig in a hero's space: upright, facing +Z, on the ground, in metres, with our names."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from jaxtyping import Float
from scipy import sparse

from inkwalk.arrays import Array, Vector
from inkwalk.errors import InkwalkError
from inkwalk.motion.mapping import Identity, identify
from inkwalk.rig.asset import Asset, Rig, load_asset
from inkwalk.rig.asset_motion import distinct
from inkwalk.rig.clip import Clip, clip_bones, composed, move_points
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero, Mesh, Skin
from inkwalk.rig.influences import weight_matrix
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import blend_bones
from inkwalk.rig.source import AS_DRAWN
from inkwalk.schema import BodyKind

PLAUSIBLE = {"biped": (0.5, 2.5), "quadruped": (0.2, 2.5)}
"""A biped's height or a quadruped's length, in metres."""
USUAL = {"biped": 1.6, "quadruped": 1.1}
UNITS = (1.0, 0.01)
"""Metres, then centimetres."""
HOVERING = 0.03
"""Clips whose feet keep further from the ground than this share of the height are moved to it."""


@dataclass(frozen=True)
class Standing:
    asset: Asset
    rig: Rig
    body: BodyKind
    unmapped: str | None
    """Why it cannot take our actions, if it cannot."""

    @property
    def size(self) -> float:
        return float(np.ptp(self.asset.vertices, axis=0).max())

    @property
    def weights(self) -> sparse.csr_array:
        """A row for each vertex and a column for each joint."""
        return weight_matrix(self.rig.skin, len(self.rig.skeleton.names))

    def part(self, joint: str) -> Float[Array, " joints"]:
        """One for that joint and all that hang from it, and zero for the others."""
        skeleton = self.rig.skeleton
        inside = np.array([name == joint for name in skeleton.names], np.float32)
        for child, parent in enumerate(skeleton.parents[1:], 1):
            inside[child] = max(inside[child], inside[parent])
        return inside


def stand_up(path: Path) -> Standing:
    asset = load_asset(path)
    if (rig := asset.rig) is None:
        raise InkwalkError(
            f"{path} has no skin: nothing ties its mesh to a skeleton."
            " Export it with its armature and skin weights."
        )
    with suppress(InkwalkError):
        return _as_made(asset, load_hero(path))
    grey = np.full(asset.vertices.shape, 0.5)
    mesh = Mesh(asset.vertices, asset.faces.astype(np.uint32), grey, rig.skin)
    try:
        identity, unmapped = identify(rig.skeleton, mesh), None
    except InkwalkError as error:
        identity, unmapped = _as_it_is(asset, rig.skeleton), str(error)
    turned = asset.vertices @ identity.turn.T
    scale = _scale(identity.body, np.ptp(turned, axis=0))
    joints = (rig.skeleton.rest_positions @ identity.turn.T)[np.unique(rig.skin.joints[:, 0])]
    middle = np.median(joints, axis=0) * [1, 0, 1] + [0, turned[:, 1].min(), 0]
    placing = scale * np.column_stack([identity.turn, -middle])

    asset = replace(asset, vertices=move_points(placing, asset.vertices))
    rest = move_points(placing, rig.skeleton.rest_positions)
    back = np.column_stack([identity.turn.T / scale, middle @ identity.turn])
    rig = Rig(
        Skeleton(identity.names, rig.skeleton.parents, rest),
        rig.skin,
        {
            name: _moved(clip, scale, identity.turn, placing[:, 3])
            for name, clip in rig.clips.items()
        },
        composed(placing, composed(rig.shown, back)),
    )
    return Standing(asset, _grounded(rig, asset.vertices), identity.body, unmapped)


def _as_made(asset: Asset, hero: Hero) -> Standing:
    """A hero stands already, and its clips know their speeds and contacts."""
    clips = {name: clip for name, clip in hero.clips.items() if name != AS_DRAWN}
    rest = np.tile(np.eye(3, 4), (len(hero.skeleton.names), 1, 1))
    return Standing(asset, Rig(hero.skeleton, hero.mesh.skin, clips, rest), hero.body, None)


def _as_it_is(asset: Asset, skeleton: Skeleton) -> Identity:
    _, height, length = np.ptp(asset.vertices, axis=0)
    names = tuple(distinct(["hips", *skeleton.names[1:]]))
    return Identity("biped" if height > 1.5 * length else "quadruped", np.eye(3), names)


def _scale(body: BodyKind, extent: Vector) -> float:
    size = float(extent[1] if body == "biped" else extent.max())
    least, most = PLAUSIBLE[body]
    return next((unit for unit in UNITS if least <= size * unit <= most), USUAL[body] / size)


def _moved(clip: Clip, scale: float, turn: Float[Array, "3 3"], shift: Vector) -> Clip:
    rotations = clip.rotations_xyzw.copy()
    rotations[..., :3] = rotations[..., :3] @ turn.T
    return replace(
        clip,
        rotations_xyzw=rotations,
        root_positions=scale * clip.root_positions @ turn.T + shift,
        shifts=None if clip.shifts is None else scale * clip.shifts @ turn.T,
    )


def _grounded(rig: Rig, vertices: Array) -> Rig:
    """A bind pose need not stand on the ground that its clips walk on."""
    firsts = [clip_bones(rig.skeleton, clip, 0) for clip in rig.clips.values()]
    margin = HOVERING * vertices[:, 1].max()
    soles = vertices[:, 1] <= margin
    skin = Skin(rig.skin.joints[soles], rig.skin.weights[soles])
    lows = [move_points(blend_bones(bones, skin), vertices[soles])[:, 1].min() for bones in firsts]
    # Some clips begin in the air, and none begins underground.
    if not lows or abs(floor := np.quantile(lows, 0.25)) < margin:
        return rig
    clips = {
        name: replace(clip, root_positions=clip.root_positions - [0, floor, 0])
        for name, clip in rig.clips.items()
    }
    return replace(rig, clips=clips)
