"""The pictures that a full hero is trained on and judged by."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, cycle

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgba
from inkwalk.fit.scores import decibels, mean_psnr
from inkwalk.fit.views import View
from inkwalk.hero.full.form import Stance
from inkwalk.hero.full.reshape import is_outline
from inkwalk.hero.likeness.goal import goal_of
from inkwalk.ink.rasters import blur, ramp
from inkwalk.rig.clip import Bones
from inkwalk.rig.hero import Hero
from inkwalk.rig.mesh_picture import cast_rays
from inkwalk.rig.skinning import move_splats, posed_vertices, skin_mesh
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.source_picture import draw_cutout
from inkwalk.splats import Camera, Gaussians, unit
from inkwalk.splats.gaussians import even_directions

BODY_VIEWS, FACE_VIEWS, HELD_OUT = 80, 16, slice(5, None, 10)
DISTANCE, FOV_DEGREES = 2.0, 40.0
"""As published, for a figure one unit long. The validation views keep to them."""
ZOOMS = (1.0, 1.0, 1.5)
"""Of the training views, so that the hero holds up from close by."""
FACE_FILL = 0.8
AHEAD = np.array([0, 0.1, 0.85])
"""Added to even directions, it gathers the close-ups round the face."""
WHITE = np.ones(3)
AS_REFERENCE = "as_reference"
FEATURE, REBUILT = 0.004, (0.04, 0.07)
"""Over this share of the picture, a face that differs this much from it does so on purpose."""
HIDDEN = 0.012
"""Of the picture: where this wide a piece of the hero lies outside its cut-out, it is hidden."""


@dataclass(frozen=True)
class Target:
    view: View
    pose: str = AS_REFERENCE
    weight: float = 1.0


@dataclass(frozen=True)
class Targets:
    train: list[Target]
    validation: list[View]
    stances: dict[str, Stance]
    """For every pose but the source picture's, which is the hero's own `as_drawn`."""
    source: Target | None = None
    source_every: int = 0
    """Steps."""
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def bones(self, hero: Hero, pose: str) -> Bones:
        skeleton = hero.skeleton
        stance = self.stances.get(pose) or Stance.of(skeleton, hero.clips[pose])
        return stance.bones(skeleton)

    def shuffled(self) -> Iterator[Target]:
        """Without end."""
        order: list[int] = []
        for step in count(1):
            if self.source and step % self.source_every == 0:
                yield self.source
            else:
                order = order or self.random.permutation(len(self.train)).tolist()
                yield self.train[order.pop()]

    def validation_psnr(self, hero: Hero) -> float:
        """Over white, as published."""
        return mean_psnr(bare(hero, self.bones(hero, AS_REFERENCE)), self.validation, WHITE)


def bare(hero: Hero, bones: Bones) -> Gaussians:
    """Posed, and without the outline."""
    return move_splats(hero, bones)[0][~is_outline(hero)]


def view_reference(
    hero: Hero,
    stances: dict[str, Stance],
    bounds: Float[Array, "2 3"],
    picture: Callable[[str, Camera, bool], Rgba],
    side: int,
    nearness: float = -2.0,
) -> Targets:
    """96 views of a reference that lies in `bounds`. A third share out any further stances.

    `picture` is told whether a view may be rough, since training evens out its noise.
    A view weighs as its zoom to the power `nearness`. At -2 a patch of the body counts alike in all
    views; at 0 the close-ups decide it, and the rasteriser's blur swells it in the far ones.
    """
    further = cycle([pose for pose in stances if pose != AS_REFERENCE] or [AS_REFERENCE])
    posed = {pose: skin_mesh(hero.mesh, s.bones(hero.skeleton)) for pose, s in stances.items()}
    span = float(np.ptp(bounds, axis=0).max())

    def target(
        pose: str, centre: Array, direction: Array, zoom: float, rough: bool = True
    ) -> Target:
        camera = orbit_camera(centre, span, direction, side, zoom)
        return Target(View(pose, camera, picture(pose, camera, rough)), pose, zoom**nearness)

    directions, middle = even_directions(BODY_VIEWS), bounds.mean(axis=0)
    validation = [
        target(AS_REFERENCE, middle, each, 1, False).view for each in directions[HELD_OUT]
    ]
    train = []
    for index, direction in enumerate(np.delete(directions, HELD_OUT, axis=0)):
        pose = next(further) if index % 3 == 1 else AS_REFERENCE
        centre = middle if pose == AS_REFERENCE else _bounds(posed[pose]).mean(axis=0)
        train.append(target(pose, centre, direction, ZOOMS[index % len(ZOOMS)]))

    head = hero.skeleton.names.index("head")
    for index, direction in enumerate(even_directions(FACE_VIEWS)):
        pose = "bark" if "bark" in stances and index % 4 == 1 else AS_REFERENCE
        low, high = _bounds(posed[pose][hero.mesh.skin.joints[:, 0] == head])
        ahead = stances[pose].bones(hero.skeleton)[head, :, :3] @ (direction + AHEAD)
        width = 2 * DISTANCE * span * np.tan(np.radians(FOV_DEGREES) / 2)
        zoom = FACE_FILL * width / np.linalg.norm(high - low)
        train.append(target(pose, (low + high) / 2, unit(ahead), max(zoom, 1)))
    return Targets(train, validation, stances)


def orbit_camera(centre: Array, span: float, direction: Array, side: int, zoom: float) -> Camera:
    eye = centre + DISTANCE * span * direction
    camera = Camera.looking_at(eye, centre, (side, side), FOV_DEGREES)
    return replace(camera, focal=camera.focal * zoom)


def source_target(hero: Hero, weight: float, painter: Hero | None = None) -> Target | None:
    """Where the face of `painter` departs from the picture, as a rebuilt eye does, it stays."""
    if hero.source is None or hero.cutout is None:
        return None
    camera = hero.source.drawing_camera
    goal = goal_of(hero.cutout, camera.size, bool(is_outline(hero).any()))
    beyond = (draw_cutout(hero, hero.source, camera.size)[..., 3] > 127) & (goal[..., 3] < 0.5)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(HIDDEN * max(camera.size)) | 1,) * 2)
    hidden = cv2.dilate(cv2.erode(beyond.astype(np.uint8), disc), disc, iterations=2) > 0
    if painter:
        goal = _with_rebuilt_features(goal, painter)
    picture = np.rint(goal * 255).astype(np.uint8)
    return Target(View(AS_DRAWN, camera, picture, hidden & (goal[..., 3] < 0.5)), AS_DRAWN, weight)


def _with_rebuilt_features(goal: Array, hero: Hero) -> Array:
    source, _ = hero.picture
    camera, mesh = source.drawing_camera, hero.mesh
    painted = draw_cutout(hero, source, camera.size) / np.float32(255)
    hits = cast_rays(posed_vertices(hero, AS_DRAWN, 0), mesh.faces, camera)
    on_head = np.zeros(goal.shape[:2], np.float32)
    carriers = mesh.skin.joints[mesh.faces[hits.faces, 0], 0]
    on_head.flat[hits.pixels] = carriers == hero.skeleton.names.index("head")
    change = (painted - goal)[..., :3] * (on_head * painted[..., 3])[..., None]
    unlike = blur(np.abs(change).max(axis=2), FEATURE * max(camera.size))
    return np.dstack([goal[..., :3] + change * ramp(unlike, *REBUILT)[..., None], goal[..., 3]])


def source_psnr(hero: Hero) -> float | None:
    """Of `source.png` against the cut-out, inside it, with both over white."""
    if hero.source is None or hero.cutout is None:
        return None
    height, width = hero.cutout.shape[:2]
    errors = on_white(draw_cutout(hero, hero.source, (width, height))) - on_white(hero.cutout)
    return decibels(float(np.square(errors[hero.cutout[..., 3] > 127]).mean()))


def on_white(picture: Rgba) -> Float[Array, "height width 3"]:
    levels = picture.astype(np.float32) / 255
    return np.asarray(1 + (levels[..., :3] - 1) * levels[..., 3:])


def _bounds(points: Array) -> Float[Array, "2 3"]:
    return np.quantile(points, [0, 1], axis=0)
