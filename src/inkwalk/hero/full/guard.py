"""Judges a change to a hero's coat, one region of the body at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array, Rgba
from inkwalk.hero.full.proportions import twin_joints
from inkwalk.hero.full.reshape import turned_over
from inkwalk.hero.full.targets import AS_REFERENCE, Targets, bare, on_white
from inkwalk.hero.surfaces.maps import run_outwards
from inkwalk.rig.hero import Hero
from inkwalk.rig.mesh_picture import cast_rays
from inkwalk.rig.skinning import posed_vertices, skin_mesh
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.source_picture import draw_cutout
from inkwalk.rig.tether import face_weights
from inkwalk.rig.triangles import area_vectors
from inkwalk.splats import Camera, render, unit

SIDEWAYS = 0.6
"""The cosine beyond which a face is on a flank, and not on the back or the belly."""
SECTORS = 4
GRAIN = 0.008
"""Of the figure in a picture. Finer detail is the coat's own, and is not held against a change."""
EDGE = 0.2
"""A step of brightness that is a marking, a line or an eye, and must stay as sharp."""
FEWEST_PIXELS = 40
NOISE = 0.02
"""The share by which a fault may rise, as it does when splats are trained on with no edit."""
UNSEEN = 0.008
"""The difference in colour from the reference that goes unnoticed."""
REFERENCE_VIEWS = 8


@dataclass(frozen=True)
class Witness:
    """One picture that the hero should look like."""

    draw: Callable[[Hero], Rgba]
    wanted: Rgba
    regions: Int[Array, "height width"]

    def faults(self, hero: Hero, count: int) -> Float[Array, "2 regions"]:
        """The summed squares of wrong colour and of lost sharpness, and the pixels summed."""
        inside = self.wanted[..., 3] > 127
        drawn, wanted = on_white(self.draw(hero)), on_white(self.wanted)
        sigma = max(GRAIN * np.sqrt(inside.sum()), 0.5)
        wrong = cv2.GaussianBlur((drawn - wanted) * inside[..., None], (0, 0), sigma)
        steps = _steps(wanted)
        blurred = (steps - _steps(drawn)).clip(0) * (steps > EDGE)
        squares = (np.square(wrong).mean(axis=2) + blurred**2 / 4)[inside]
        return np.array([np.bincount(self.regions[inside], w, count) for w in (squares, None)])


class Guard:
    def __init__(self, hero: Hero, targets: Targets) -> None:
        self.regions, twins = body_regions(hero)
        """Of each face."""
        self.count, mesh = len(twins), hero.mesh
        bones = targets.bones(hero, AS_REFERENCE)
        views = [each.view for each in targets.train if each.pose == AS_REFERENCE]
        posed = skin_mesh(mesh, bones)

        def seen_by(camera: Camera, figure: Hero) -> Rgba:
            return render(bare(figure, bones), camera).rgba()

        self._panels = {
            "reference": [
                Witness(
                    partial(seen_by, view.camera),
                    view.picture,
                    self.regions[_faces_seen(posed, mesh.faces, view.camera)],
                )
                for view in views[:: len(views) // REFERENCE_VIEWS]
            ]
        }
        if (source := hero.source) and hero.cutout is not None:
            faces = _faces_seen(posed_vertices(hero, AS_DRAWN, 0), mesh.faces, source.camera)
            draw = partial(draw_cutout, source=source, size=source.camera.size)
            self._panels["source"] = [Witness(draw, hero.cutout, self.regions[faces])]
            self._panels["mirror"] = [
                Witness(lambda h: draw(turned_over(h)), hero.cutout, twins[self.regions[faces]])
            ]
        self._before = self._faults(hero)

    def spoilt(self, changed: Hero) -> Bool[Array, " regions"]:
        """By the source; where it shows nothing, by the mirror image; and by the reference."""
        before, after = self._before, self._faults(changed)
        spoilt = after["reference"] > before["reference"] * (1 + NOISE) + UNSEEN**2
        if "source" in before:
            fell = {name: after[name] > before[name] * (1 + NOISE) for name in ("source", "mirror")}
            spoilt |= np.where(np.isnan(before["source"]), fell["mirror"], fell["source"])
        # A change that no picture can vouch for is not kept.
        return np.asarray(spoilt | np.isnan(list(before.values())).all(axis=0))

    def _faults(self, hero: Hero) -> dict[str, Array]:
        """Mean squares by region, or NaN where a panel sees too little of one."""
        faults = {}
        for name, panel in self._panels.items():
            squares, pixels = np.sum(
                [witness.faults(hero, self.count) for witness in panel], axis=0
            )
            faults[name] = squares / np.where(pixels >= FEWEST_PIXELS, pixels, np.nan)
        return faults


def body_regions(hero: Hero) -> tuple[Int[Array, " faces"], Int[Array, " regions"]]:
    """Each face's region, one side of one unbranched limb; and each region's mirror image."""
    names, parents = hero.skeleton.names, hero.skeleton.parents
    limbs, children = np.arange(len(names)), np.bincount(parents[1:], minlength=len(names))
    for joint, parent in enumerate(parents[1:], start=1):
        if children[parent] == 1 and names[joint] != "head":
            limbs[joint] = limbs[parent]
    x, y, z = unit(area_vectors(hero.mesh.vertices[hero.mesh.faces])).T
    sectors = np.where(np.abs(x) > SIDEWAYS, x > 0, 2 + (y > z))
    regions = SECTORS * limbs[face_weights(hero.mesh).argmax(axis=1)] + sectors
    return regions, (SECTORS * twin_joints(hero.skeleton)[:, None] + [1, 0, 2, 3]).ravel()


def _faces_seen(vertices: Array, faces: Array, camera: Camera) -> Int[Array, "height width"]:
    """The face at each pixel, or the nearest one."""
    hits, seen = cast_rays(vertices, faces, camera), np.full(camera.size[::-1], -1)
    seen.flat[hits.pixels] = hits.faces
    return run_outwards(seen, seen >= 0)


def _steps(picture: Float[Array, "height width 3"]) -> Float[Array, "height width"]:
    near = np.ones((3, 3), np.uint8)
    return np.asarray(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, near).mean(axis=2))
