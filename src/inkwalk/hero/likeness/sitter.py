"""The splats of a hero that its picture shows, in that picture's pose, light and axes."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.likeness.leeway import on_drawing, on_photo
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.rig.clip import Bones, composed, move_points
from inkwalk.rig.hero import OUTLINE_DEPTH, Hero, Skin
from inkwalk.rig.skinning import blend_bones, bones_at, move_splats
from inkwalk.rig.source import AS_DRAWN, Source
from inkwalk.rig.source_picture import normals_as_drawn
from inkwalk.splats import Camera, Gaussians, concatenate, unit
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.projection import D_COLOUR
from inkwalk.splats.rotations import axes_from, scales_and_quats

FACE = ("head", "jaw", "left_ear", "right_ear", "left_ear_tip", "right_ear_tip")
GLIMPSED = 0.015
"""Pixels. A splat that colours fewer is behind others, and would only slow the polishing."""
RIM = 6
"""Pixels from the edge, within which all are kept: new strokes take their depth from them."""
FLATTENED = 0.2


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


@dataclass(frozen=True)
class InPose:
    """The same splats before the picture's light is known."""

    splats: Gaussians
    models: Int[Array, " splats"]
    rims: Float[Array, "splats 3"]
    places_in_world: Float[Array, "splats 3"]
    normals_in_world: Float[Array, "splats 3"]

    def gains(self, source: Source) -> Float[Array, "splats 3"]:
        return source.gains(self.places_in_world, self.normals_in_world)


def studio_camera(source: Source) -> Camera:
    """The source's camera, in a space with its own axes."""
    world_from_camera = np.eye(4)
    world_from_camera[:3, 3] = source.camera.eye @ source.camera.world_from_camera[:3, :3]
    return replace(source.drawing_camera, world_from_camera=world_from_camera)


def face_shares(hero: Hero, skin: Skin) -> Float[Array, " points"]:
    face = [joint for joint, name in enumerate(hero.skeleton.names) if name in FACE]
    return np.asarray((skin.shares * np.isin(skin.joints, face)).sum(axis=1))


def pixel_shares(
    drawing: Drawing, pixels: Float[Array, "height width"], count: int
) -> Float[Array, " splats"]:
    """How many of these pixels each of the drawing's `count` splats colours, unless black."""
    ones = np.zeros_like(drawing.planes)
    ones[0, : pixels.shape[0], : pixels.shape[1]] = pixels
    seen, shares = drawing.backward(ones, with_depth=False), np.zeros(count, np.float32)
    shares[seen.shown] = seen.rows[:, D_COLOUR]
    return shares


def pose_as_drawn(hero: Hero, source: Source) -> InPose:
    axes, camera = source.camera.world_from_camera[:3, :3], studio_camera(source)
    posed, rims = move_splats(hero, _studio_bones(hero, source))
    shows = np.flatnonzero(~rims.any(axis=1) | ((rims[:, 2] > -OUTLINE_DEPTH) & (rims[:, 2] < 0)))
    white = replace(posed[shows], colours=np.ones((len(shows), 3), np.float32))
    drawing = Drawing(white, camera)
    shares = pixel_shares(drawing, np.ones(camera.size[::-1]), len(shows))
    inwards = sample(distance_inside(drawing.planes[4] < 0.5), camera.project(white.means)[0])
    models = shows[shares > GLIMPSED * (inwards > RIM)]
    splats = posed[models]
    splats = replace(splats, axes=axes_from(*scales_and_quats(splats.axes)))
    in_world = splats.means @ axes.T
    return InPose(splats, models, rims[models], in_world, normals_as_drawn(hero, in_world))


def seat(
    hero: Hero, posed: InPose, source: Source, firm: Float[Array, " splats"], goal: Array
) -> Sitter:
    camera, models, gains = studio_camera(source), posed.models, posed.gains(source)
    normals = (posed.normals_in_world @ source.camera.world_from_camera[:3, :3]).astype(np.float32)
    splats = replace(posed.splats, colours=posed.splats.colours * gains)
    in_outline = np.asarray(posed.rims.any(axis=1))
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
        posed.rims,
        trust > 0.5,
        leeway,
        on_face,
        firm,
        len(models),
    )


def stand_up(hero: Hero, source: Source, sitter: Sitter) -> Hero:
    """The hero with the sitter's changes, and its new splats."""
    skin = Skin(hero.skin.joints[sitter.models], hero.skin.weights[sitter.models])
    maps, posed = blend_bones(_studio_bones(hero, source), skin), sitter.splats
    back = _inverses(maps[..., :3])
    resting = hero.splats.means[sitter.models]
    means = resting + np.matvec(back, posed.means - move_points(maps, resting))
    splats = Gaussians(
        means, back @ posed.axes, (posed.colours / sitter.gains).clip(0, 1), posed.opacities
    )
    unseen = np.delete(np.arange(len(hero.splats)), sitter.models[: sitter.known])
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


def _inverses(maps: Float[Array, "splats 3 3"]) -> Float[Array, "splats 3 3"]:
    """A blend of opposed bones all but flattens space. What it loses is not brought back."""
    adjugates = np.cross(maps[:, [1, 2, 0]], maps[:, [2, 0, 1]]).mT
    volumes = np.vecdot(maps[:, 0], adjugates[..., 0])
    # The least stretch over the greatest is at least this volume over 0.385 of the norm's cube.
    flat = np.abs(volumes) <= FLATTENED * 0.385 * np.einsum("sij,sij->s", maps, maps) ** 1.5
    inverses = adjugates / np.where(flat, 1, volumes)[:, None, None]
    inverses[flat] = np.linalg.pinv(maps[flat], rtol=FLATTENED)
    return np.asarray(inverses)


def _studio_bones(hero: Hero, source: Source) -> Bones:
    to_studio = np.pad(source.camera.world_from_camera[:3, :3].T, ((0, 0), (0, 1)))
    return composed(to_studio, bones_at(hero, AS_DRAWN, 0)).astype(np.float32)
