"""An animal's mouth: its inside, and the pixels of a picture that show it open."""

from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Mask
from inkwalk.hero.animals.face_fit import Face, Marks
from inkwalk.hero.animals.pigment import dyed
from inkwalk.hero.surfaces.colours import LUMA, mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import disc
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import connected_to, ramp
from inkwalk.rig.clip import Bones, composed, move_points
from inkwalk.splats import unit

LIP, GUM, THROAT = np.array([[0.13, 0.09, 0.09], [0.33, 0.13, 0.16], [0.17, 0.05, 0.07]])
TONGUE, TOOTH = np.array([[0.84, 0.42, 0.5], [0.93, 0.9, 0.82]])
# Lengths are in skull radii.
LIP_DEPTH = (-0.04, 0.015)
GUM_DEPTH = (0.05, 0.11)
"""How far inside the shut mouth pink begins. Any nearer, and it would show through the lips."""
SMALLEST_TONGUE = 0.02
"""An area."""
MOUTH_REACH = 1.0
CHIN = 0.06
FLOOR = 0.1
GAPES = np.linspace(0, 0.9, 13)
"""In radians."""
CAVITY = 0.55
"""Beside the muzzle's lightness, that of the dark round a tongue."""


def with_mouth(
    surface: BodySurface, face: Face, colours: Float[Array, "fine 3"]
) -> Float[Array, "fine 3"]:
    """`colours` with lips, gums, tongue and teeth wherever the shut jaws hide each other."""
    topology, jaw = surface.topology, surface.share("jaw") > 0.5
    upper = (surface.share("head") > 0.02) & ~jaw
    depths = np.full(topology.size, -1.0)
    for these, those in ((jaw, upper), (upper, jaw)):
        depths[these] = _depth_within(surface, these, those) / face.size
    local = (surface.vertices - surface.vertices[face.nose] * [0, 1, 1]) @ face.axes / face.size
    front, back = local[jaw, 2].max(), local[jaw, 2].min()
    along = (local[:, 2] - back) / (front - back)
    half_width = np.interp(along, *_widths(along[jaw], np.abs(local[jaw, 0])))
    rises = surface.normals @ face.axes[:, 1]
    # The jaw's root stays in the throat, where its seam must not show.
    parts = np.maximum(
        ramp(along, 0.3, 0.45), ramp(np.where(jaw, rises, -1), -0.2, 0.3) * ramp(depths, 0.05, 0.12)
    )
    parts = np.maximum(parts, ~jaw * ramp(depths, 0.06, 0.14))

    fine = topology.refine(np.column_stack([depths, parts, along, local[:, 0] / half_width, jaw]))
    near = np.flatnonzero(fine[:, 0] > LIP_DEPTH[0])
    depth, parted, ahead, across, lower = fine[near].T
    inside = mix(THROAT, GUM, ramp(ahead, 0.25, 0.7))
    tongue = lower * ramp(np.hypot(across / 0.62, ((ahead - 0.5) / 0.42).clip(0)), 1.1, 0.9)
    groove = 1 - 0.2 * ramp(np.abs(across), 0.15, 0.0)
    inside = mix(inside, mix(THROAT, TONGUE, ramp(ahead, 0.1, 0.6) * groove), tongue)
    rim = np.hypot(across, ((ahead - 0.8) / 0.19).clip(0))
    row = ramp(np.abs(rim - 0.76), 0.09, 0.04) * ramp(ahead, 0.45, 0.7)
    inside = mix(inside, TOOTH, row * ramp(np.cos(ahead * 90), -0.9, 0.2))
    inside = mix(LIP, inside, ramp(depth, *GUM_DEPTH))
    painted = colours.copy()
    painted[near] = mix(colours[near], inside, ramp(depth, *LIP_DEPTH) * parted)
    return painted


def with_flat_jaw(surface: BodySurface, face: Face) -> BodySurface:
    """The lower jaw cut down to a floor just inside the upper one, so that it opens on a gap."""
    jaw = surface.share("jaw") > 0.5
    upper = (surface.share("head") > 0.02) & ~jaw
    heights, ahead = (surface.vertices @ face.axes[:, 1:]).T
    # The lip line: where the jaw goes in under the upper lip.
    at_lips = np.flatnonzero(jaw)[np.abs(_depth_within(surface, jaw, upper)) < 0.04 * face.size]
    at_lips = at_lips[ahead[at_lips] > np.median(ahead[jaw])]
    if not len(at_lips):
        return surface
    floor = np.percentile(heights[at_lips], 75) + FLOOR * face.size
    excess = jaw * (heights - floor).clip(0)
    return replace(surface, vertices=surface.vertices - 0.75 * np.outer(excess, face.axes[:, 1]))


def with_jaw_following(shaped: BodySurface, before: BodySurface) -> BodySurface:
    """The lower jaw moved as the lips above it were, or the mouth would no longer shut."""
    jaw = before.share("jaw") > 0.5
    moves = shaped.vertices - before.vertices
    moves[jaw] = moves[~jaw][KDTree(before.vertices[~jaw]).query(before.vertices[jaw])[1]]
    moves[jaw] = before.topology.blur(moves, 8)[jaw]
    return replace(shaped, vertices=before.vertices + moves)


def opened_to_fit(
    surface: BodySurface, face: Face, to_drawn: Bones, drawing: Drawing, marks: Marks
) -> tuple[Bones, Mask]:
    """The pixels of an open mouth, and bones that drop the jaw until they lie inside it."""
    names = surface.body.joint_names
    jaw, head = names.index("jaw"), to_drawn[names.index("head")]
    points = surface.vertices[surface.share("jaw") > 0.5]
    hinge = face.hinge
    turns = Rotation.from_rotvec(np.outer(GAPES, face.axes[:, 0])).as_matrix()
    dropped = composed(head, np.dstack([turns, hinge - turns @ hinge]))
    places = np.array([drawing.pixels(move_points(bone[None], points))[:, :2] for bone in dropped])
    nose, brow = marks.places[2], marks.places[:2].mean(axis=0)
    down = unit(unit(places[len(GAPES) // 2].mean(axis=0) - brow) + 0.5 * np.eye(2)[1])
    mouth = _open_mouth(drawing, face, nose, down, places[: len(GAPES) // 2].reshape(-1, 2))
    if not (mouth.any() and marks.sureness[2]):
        return to_drawn, np.zeros_like(mouth)
    lowest = (np.argwhere(mouth)[:, ::-1] @ down).max() + CHIN * face.size * drawing.pixels_per_unit
    bones = to_drawn.copy()
    bones[jaw] = dropped[np.abs((places @ down).max(axis=1) - lowest).argmin()]
    return bones, mouth


def _open_mouth(drawing: Drawing, face: Face, nose: Array, down: Array, jaw: Array) -> Mask:
    """A tongue or a ball at the `jaw`'s pixels, and the dark of the mouth round it."""
    size = face.size * drawing.pixels_per_unit
    red, green, blue = np.moveaxis(drawing.flat, 2, 0)
    pink = (red - green > 0.14) & (blue - green > -0.02)
    rows, columns = np.indices(drawing.mask.shape)
    offsets = np.dstack([columns, rows]) - nose
    radius = face.nose_radii[0] * drawing.pixels_per_unit
    below = (offsets @ down > 0.3 * radius) & (np.linalg.norm(offsets, axis=2) > 1.1 * radius)
    at_jaw = np.zeros(drawing.mask.shape, np.uint8)
    cv2.fillConvexPoly(at_jaw, cv2.convexHull(np.rint([*jaw, nose]).astype(np.int32)), 1)
    around = (cv2.dilate(at_jaw, disc(min(MOUTH_REACH * size, 80))) > 0) & below & drawing.mask
    held = (pink | (dyed(drawing.flat) > 0.5)) & around
    # A collar passes behind the chin, but what is in the mouth comes close under the nose.
    lips = (np.linalg.norm(offsets, axis=2) < radius + 0.5 * size) & (drawing.depth_inside > 4)
    held = connected_to(_opened(held, 0.04 * size), lips & (at_jaw > 0))
    tones = drawing.flat @ LUMA
    if held.sum() < SMALLEST_TONGUE * size**2 or held[around].mean() > 0.6:
        return np.zeros_like(held)
    dark = (tones < CAVITY * np.median(tones[around])) & around & (drawing.odds("head") > 0.3)
    gape = connected_to(
        _opened(dark, 0.025 * size) | (cv2.dilate(held.view(np.uint8), disc(2)) > 0), held
    )
    closed = cv2.morphologyEx(gape.view(np.uint8), cv2.MORPH_CLOSE, disc(min(0.2 * size, 20)))
    return np.asarray((cv2.dilate(closed, disc(0.05 * size + 1)) > 0) & below)


def _opened(mask: Mask, radius: float) -> Mask:
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc(radius)) > 0)


def _depth_within(surface: BodySurface, these: Array, those: Array) -> Float[Array, " these"]:
    """How far some vertices lie behind the surface that others make."""
    points = surface.vertices[these]
    nearest = np.flatnonzero(those)[KDTree(surface.vertices[those]).query(points, 4)[1]]
    behind = (surface.vertices[nearest] - points[:, None]) * surface.normals[nearest]
    return np.asarray(behind.sum(axis=2).mean(axis=1))


def _widths(along: Array, across: Array) -> tuple[Array, Array]:
    stations = np.linspace(0.1, 0.85, 6)
    return stations, np.array(
        [across[np.abs(along - at) < 0.12].max(initial=0.05) for at in stations]
    )
