"""The splats of a hero that its picture shows, in that picture's pose, light and axes."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.likeness.leeway import on_drawing, on_photo
from inkwalk.rig.clip import composed, move_points
from inkwalk.rig.hero import OUTLINE_DEPTH, Hero, Skin
from inkwalk.rig.skinning import blend_bones, bones_at
from inkwalk.rig.source import AS_DRAWN, Source
from inkwalk.rig.source_picture import normals_as_drawn
from inkwalk.splats import Camera, Gaussians, concatenate, unit
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.rotations import axes_from, scales_and_quats

FACE = ("head", "jaw", "left_ear", "right_ear", "left_ear_tip", "right_ear_tip")


@dataclass(frozen=True)
class Sitter:
    splats: Gaussians
    first: Gaussians
    """As they were before any polishing."""
    models: Int[Array, " splats"]
    """Which of the hero's splats each is, or, if it is new, moves with."""
    normals: Float[Array, "splats 3"]
    gains: Float[Array, "splats 3"]
    rims: Float[Array, "splats 3"]
    """Normals for the splats of the outline, and zero for the others."""
    movable: Bool[Array, " splats"]
    leeway: Float[Array, " splats"]
    """How far each may change its colour."""
    on_face: Float[Array, " splats"]
    firm: Float[Array, " splats"]
    known: int
    """The splats from here on are new."""

    def with_copies(self, chosen: Int[Array, " some"]) -> "Sitter":
        order = np.r_[np.arange(len(self.splats)), chosen]
        each = {name: values[order] for name, values in vars(self).items() if name != "known"}
        return Sitter(**each, known=self.known)


def studio_camera(source: Source) -> Camera:
    """The source's camera, in a space with its own axes."""
    world_from_camera = np.eye(4)
    world_from_camera[:3, 3] = source.camera.eye @ source.camera.world_from_camera[:3, :3]
    return replace(source.drawing_camera, world_from_camera=world_from_camera)


def face_shares(hero: Hero, skin: Skin) -> Float[Array, " points"]:
    face = [joint for joint, name in enumerate(hero.skeleton.names) if name in FACE]
    return np.asarray((skin.shares * np.isin(skin.joints, face)).sum(axis=1))


def seat(hero: Hero, source: Source, firm: Float[Array, " splats"], goal: Array) -> Sitter:
    axes, camera = source.camera.world_from_camera[:3, :3], studio_camera(source)
    maps = _maps(hero.skin, hero, source)
    rims = unit(np.matvec(maps[..., :3], hero.outline_normals))
    in_outline = np.asarray(rims.any(axis=1))
    posed = replace(
        hero.splats,
        means=move_points(maps, hero.splats.means),
        axes=maps[..., :3] @ hero.splats.axes,
    )
    shows = np.flatnonzero(~in_outline | ((rims[:, 2] > -OUTLINE_DEPTH) & (rims[:, 2] < 0)))
    drawing = Drawing(posed[shows], camera)
    models = np.sort(shows[drawing.backward(np.zeros_like(drawing.planes)).shown])

    splats, in_outline = posed[models], in_outline[models]
    in_world = splats.means @ axes.T
    normals = normals_as_drawn(hero, in_world)
    gains, normals = source.gains(in_world, normals), (normals @ axes).astype(np.float32)
    upright = axes_from(*scales_and_quats(splats.axes))
    splats = replace(splats, axes=upright, colours=splats.colours * gains)
    on_face, firm = face_shares(hero, hero.skin)[models], firm[models]
    if in_outline.any():
        trust, leeway = on_drawing(splats, camera, goal, normals[:, 2], in_outline, 1 - firm)
    else:
        trust, leeway = on_photo(splats, camera, goal, normals[:, 2], on_face, 1 - firm, gains)
    return Sitter(
        splats,
        splats,
        models,
        normals,
        gains,
        rims[models],
        trust > 0.5,
        leeway,
        on_face,
        firm,
        len(models),
    )


def stand_up(hero: Hero, source: Source, sitter: Sitter) -> Hero:
    """The hero with the sitter's changes, and its new splats."""
    skin = Skin(hero.skin.joints[sitter.models], hero.skin.weights[sitter.models])
    maps, posed = _maps(skin, hero, source), sitter.splats
    back = np.linalg.pinv(maps[..., :3], rtol=0.2)
    resting = hero.splats.means[sitter.models]
    means = resting + np.matvec(back, posed.means - move_points(maps, resting))
    splats = Gaussians(
        means, back @ posed.axes, (posed.colours / sitter.gains).clip(0, 1), posed.opacities
    )
    unseen = np.setdiff1d(np.arange(len(hero.splats)), sitter.models[: sitter.known])
    return replace(
        hero,
        splats=concatenate([hero.splats[unseen], splats]),
        skin=Skin(
            np.vstack([hero.skin.joints[unseen], skin.joints]),
            np.vstack([hero.skin.weights[unseen], skin.weights]),
        ),
        outline_normals=np.vstack(
            [hero.outline_normals[unseen], unit(np.matvec(back, sitter.rims))]
        ).astype(np.float32),
    )


def _maps(skin: Skin, hero: Hero, source: Source) -> Float[Array, "splats 3 4"]:
    to_studio = np.pad(source.camera.world_from_camera[:3, :3].T, ((0, 0), (0, 1)))
    return blend_bones(composed(to_studio, bones_at(hero, AS_DRAWN, 0)).astype(np.float32), skin)
