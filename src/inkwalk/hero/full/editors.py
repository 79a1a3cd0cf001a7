"""What the coat pass does to a view: combs in fur, or cleans up line and colour."""

from typing import Protocol

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgba
from inkwalk.fit.views import View
from inkwalk.hero.animals.fur import fur_flow, fur_lengths
from inkwalk.hero.full.proportions import Proportions
from inkwalk.hero.surfaces.medium import blur_within, is_photo
from inkwalk.ink.rasters import blur, lightness, ramp, shrink
from inkwalk.rig.hero import Hero
from inkwalk.rig.triangles import area_vectors, interpolate, vertex_normals
from inkwalk.splats import Gaussians, patches, render, unit

STRANDS = 14_000
STRAND = (0.011, 0.0016)
"""Half its length and width, in spans."""
WAYWARD = 0.18
"""Radians by which a strand leaves the lie of the coat."""
GRAIN = 0.006
"""In spans. Finer changes of brightness are fur; broader ones are markings."""
STRONGEST_GRAIN = 0.05
MARKING = (0.16, 0.08)
"""Around a change of brightness this strong, nothing is combed or flattened."""

FLAT_COLOUR, FLAT_REACH, FLATTENINGS = 0.07, 0.008, 2
"""Colours this alike, within this share of the view, become one."""
LINE_REACH, CRISPNESS = 0.003, 0.6


class Editor(Protocol):
    """Edits views of the standing hero. Edits on which the views disagree cancel out."""

    def __call__(self, view: View) -> Rgba: ...


def local_editor(hero: Hero) -> Editor | None:
    """A photographed person has no coat to edit."""
    if hero.cutout is None or not is_photo(hero.cutout):
        return clean_drawing
    return FurEditor(hero, hero.cutout) if hero.body == "quadruped" else None


def clean_drawing(view: View) -> Rgba:
    """Flat colour in place of mottle, and crisp edges to lines and markings."""
    side, alpha = max(view.camera.size), view.picture[..., 3] / np.float32(255)
    colours = view.picture[..., :3] / np.float32(255)
    colours += (1 - alpha[..., None]) * (blur_within(colours, alpha, 3) - colours)
    flat = colours
    for _ in range(FLATTENINGS):
        flat = cv2.bilateralFilter(flat, -1, FLAT_COLOUR, FLAT_REACH * side / 2)
    # Sharpened only as far as the colours on either side, which leaves no halo.
    near = np.ones((2 * round(LINE_REACH * side) + 1,) * 2, np.uint8)
    crisp = flat + CRISPNESS * (flat - cv2.GaussianBlur(flat, (0, 0), LINE_REACH * side))
    return with_colours(view, crisp.clip(cv2.erode(flat, near), cv2.dilate(flat, near)))


class FurEditor:
    """Light and dark strands, fixed to the body, where a view is smoother than the photograph."""

    def __init__(self, hero: Hero, photograph: Rgba) -> None:
        self._span = float(np.ptp(hero.mesh.vertices, axis=0).max())
        self._strands, self._normals = _strands(hero, self._span)
        inside, sigma = photograph[..., 3] > 127, GRAIN * max(photograph.shape)
        grain = _grain(lightness(photograph[..., :3] / 255), inside, sigma)[shrink(inside, 2)]
        self._wanted = min(float(np.median(grain)), STRONGEST_GRAIN) if grain.size else 0.0

    def __call__(self, view: View) -> Rgba:
        camera, inside = view.camera, view.picture[..., 3] > 127
        colours = view.picture[..., :3] / np.float32(255)
        faces_us = np.vecdot(self._normals, camera.eye - self._strands.means) > 0
        strands = render(self._strands[faces_us], camera)
        streaks = strands.colour[..., 0] - strands.alpha / 2
        streaks /= streaks[inside].std() + 1e-6

        depth = np.median(camera.project(self._strands.means)[1])
        sigma, grey = GRAIN * self._span * camera.focal / depth, lightness(colours)
        lacking = np.sqrt((self._wanted**2 - _grain(grey, inside, sigma) ** 2).clip(0))
        broad, near = blur_within(grey, inside, sigma / 2), np.ones((2 * round(sigma) + 1,) * 2)
        plain = blur(ramp(cv2.morphologyEx(broad, cv2.MORPH_GRADIENT, near), *MARKING), sigma)
        change = streaks.clip(-2, 2) * lacking * plain / np.maximum(broad, 0.15)
        return with_colours(view, colours * (1 + change[..., None]))


def _strands(hero: Hero, span: float) -> tuple[Gaussians, Float[Array, "strands 3"]]:
    """Grey splats that lie along the coat, and the normals under them."""
    mesh, random = hero.mesh, np.random.default_rng(0)
    areas = np.linalg.norm(area_vectors(mesh.vertices[mesh.faces]), axis=1)
    place = (
        random.choice(mesh.faces, STRANDS, p=areas / areas.sum()),
        random.dirichlet(np.ones(3), STRANDS),
    )
    points = interpolate(mesh.vertices, *place)
    normals = unit(interpolate(vertex_normals(mesh.vertices, mesh.faces), *place))
    weights = interpolate(Proportions(hero.skeleton, mesh).weights, *place)
    flow = fur_flow(points, normals, weights, hero.skeleton)
    along = unit(flow + np.cross(normals, flow) * random.normal(0, WAYWARD, (STRANDS, 1)))
    lengths = fur_lengths(points, normals, weights, hero.skeleton)
    greys = 0.5 + random.uniform(-0.5, 0.5, STRANDS) * ramp(lengths, 0, 0.2)
    length, width = span * STRAND[0] * lengths.clip(0.5, 1)[:, None], span * STRAND[1]
    return patches(
        points, along * length, np.cross(normals, along) * width, greys[:, None]
    ), normals


def _grain(grey: Array, inside: Array, sigma: float) -> Array:
    """The strength of the fine changes of brightness around each pixel."""
    fine = grey - blur_within(grey, inside, sigma)
    return np.asarray(np.sqrt(blur_within(fine**2, inside, 3 * sigma).clip(0)))


def with_colours(view: View, colours: Float[Array, "height width 3"]) -> Rgba:
    return np.dstack([np.rint(colours.clip(0, 1) * 255).astype(np.uint8), view.picture[..., 3]])
