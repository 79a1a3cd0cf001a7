"""The splats of a hero that its picture shows, in that picture's pose, light and axes."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.drawing import LUMA, disc, distance_inside, sample
from inkwalk.ink.rasters import ramp
from inkwalk.rig.clip import composed, move_points
from inkwalk.rig.hero import OUTLINE_DEPTH, Hero, Skin
from inkwalk.rig.skinning import blend_bones, bones_at
from inkwalk.rig.source import AS_DRAWN, Source
from inkwalk.rig.source_picture import normals_as_drawn
from inkwalk.splats import Camera, Frame, Gaussians, concatenate, render, unit
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.rotations import axes_from, scales_and_quats

FACE = ("head", "jaw", "left_ear", "right_ear", "left_ear_tip", "right_ear_tip")
GRAZING = {True: (0.25, 0.55), False: (0.1, 0.4)}
"""Between these cosines the picture goes from smearing a surface to showing it."""
LEAST_LEEWAY = {True: 0.02, False: 0.07}
"""With and without ink: a smear shows more on flat colour than on fur."""
INK_LEEWAY = 0.15
FRINGE = (1.0, 9.0)
"""Pixels from a photograph's edge, within which its background tints the fur."""
DEPTH_STEP = 12.0
"""In pixels, from one limb to another behind it."""
WIDEST_OUTLINE = 0.025
"""As a share of the picture."""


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
    in_outline = rims.any(axis=1)
    posed = replace(
        hero.splats,
        means=move_points(maps, hero.splats.means),
        axes=maps[..., :3] @ hero.splats.axes,
    )
    shows = np.flatnonzero(~in_outline | ((rims[:, 2] > -OUTLINE_DEPTH) & (rims[:, 2] < 0)))
    drawing = Drawing(posed[shows], camera)
    models = np.sort(shows[drawing.backward(np.zeros_like(drawing.planes)).shown])

    splats, in_outline = posed[models], in_outline[models]
    normals = normals_as_drawn(hero, splats.means @ axes.T)
    gains, normals = (
        source.gains(splats.means @ axes.T, normals),
        (normals @ axes).astype(np.float32),
    )
    splats = replace(
        splats, axes=axes_from(*scales_and_quats(splats.axes)), colours=splats.colours * gains
    )
    inked = bool(in_outline.any())
    leeway = ramp(normals[:, 2], *GRAZING[inked]) * (1 - firm[models])
    on_face = face_shares(hero, hero.skin)[models]
    leeway *= 1 - on_face * ramp(normals[:, 2], *GRAZING[True][::-1])
    if inked:
        clear = _clear_of_contours(goal, render(splats, camera), camera)
    else:
        clear = ramp(distance_inside(goal[..., 3] > 0.5), *FRINGE)
    leeway *= sample(clear, camera.project(splats.means)[0] - 0.5)
    movable = (leeway > 0.5) & ~in_outline
    # Deep shadow says little about the colour under it.
    leeway *= gains.max(axis=1).clip(0, 1) ** 3
    leeway = np.where(
        in_outline, INK_LEEWAY, leeway.clip(LEAST_LEEWAY[inked] * gains.max(axis=1))
    ).astype(np.float32)
    return Sitter(
        splats,
        splats,
        models,
        normals,
        gains,
        rims[models],
        movable,
        leeway,
        on_face,
        firm[models],
        len(models),
    )


def _clear_of_contours(goal: Array, frame: Frame, camera: Camera) -> Float[Array, "height width"]:
    """Zero on the drawn outline and where one limb passes another: those lines are not paint."""
    depths = distance_inside(goal[..., 3] > 0.5)
    widest = round(WIDEST_OUTLINE * max(depths.shape))
    rings = np.minimum(depths, widest).astype(int).ravel()
    counts = np.bincount(rings, minlength=widest + 1)[1:widest]
    light = np.bincount(rings, (goal[..., :3] @ LUMA).ravel(), widest + 1)[1:widest]
    light /= np.maximum(counts, 1)
    darkest = int(light.argmin())
    fades = light[darkest:] >= 0.25 * light[darkest] + 0.75 * light[darkest:].max()
    width = 1 + darkest + int(fades.argmax()) if fades.mean() < 1 else 2
    steps = (
        cv2.morphologyEx(frame.depth, cv2.MORPH_GRADIENT, disc(1)) * camera.focal / camera.eye[2]
    )
    passing = (steps > DEPTH_STEP) & (cv2.erode(frame.alpha, disc(2)) > 0.5)
    return (
        ramp(np.minimum(depths, distance_inside(~passing) + width / 2), width + 1, width + 6) ** 2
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
