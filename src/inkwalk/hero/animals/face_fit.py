"""Laying an animal's head on its picture exactly, by the eyes and the nose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from jaxtyping import Float
from scipy.linalg import block_diag
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.medium import blur_within
from inkwalk.hero.surfaces.surface import MIRROR, BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.rig.clip import Bones, move_points
from inkwalk.splats import unit

# Every length here is in skull radii.
EYE_RADIUS = 0.13
EYE_SEARCH, NOSE_SEARCH = 0.17, 0.22
"""How far a sighting usually is from the thing itself."""
NOSE_SIZES = np.array([0.85, 1.05, 1.3])
"""Beside the template's."""
FARTHEST_SIGHTING = 0.9
FAR_EYE_HIDDEN = 0.8
"""The sine of the head's turn beyond which the far eye is behind the brow."""
HIDDEN_EYE = 0.68
"""In radians, the turn at which it begins to go."""
TURNED_AWAY = -0.35
"""The cosine of the head's turn beyond which neither eye nor nose shows."""
HEAD_TURN, HEAD_SHIFT = 0.2, 0.07
EYE_SLIDE, EYE_RISE = 0.16, 0.05
NOSE_SLIDE = (0.0, 0.12, 0.25)
"""These five say how wrong a fit usually is, and so which of them gives way."""
PLAIN_MARK = (0.02, 0.1)
"""The contrast from a guess to an unmistakable eye."""
FAINTER_EYE = (0.3, 0.65)
EYE_REACH, NOSE_REACH = 0.45, 0.75
"""How much of the face moves with them."""


@dataclass(frozen=True)
class Face:
    """Where the features lie on a surface, by vertex."""

    eyes: tuple[int, int]
    """Left, then right."""
    nose: int
    size: float
    """The skull's radius."""
    nose_radii: Vector
    axes: Float[Array, "3 3"]
    """The head's left, up and ahead, as columns."""
    hinge: Vector
    """Of the jaw."""
    feline: bool

    @classmethod
    def on(cls, surface: BodySurface, built: Posed, species: str) -> Self:
        body = surface.body
        chains = np.array([chain.name for chain in body.chains])[built.beads.chains]
        eye = built.landmarks[[mark.name for mark in body.landmarks].index("eye")]
        axes = built.joint_rotations[body.joint_names.index("head")]
        nose_radii = built.radii[chains == "nose"][0]
        tip = built.centres[chains == "nose"][0] + 0.8 * nose_radii[2] * axes[:, 2]
        elsewhere = surface.share("head") - surface.share("jaw") < 0.5
        left, nose = (
            int((np.linalg.norm(surface.vertices - place, axis=1) + elsewhere).argmin())
            for place in (eye, tip)
        )
        size = float(built.radii[chains == "skull"].mean())
        return cls(
            (left, int(surface.twins[left])),
            nose,
            size,
            nose_radii,
            axes,
            built.joint_positions[body.joint_names.index("jaw")],
            species == "cat",
        )

    def points(self, surface: BodySurface) -> Float[Array, "3 3"]:
        """The left eye, the right eye and the nose."""
        left, right, nose = surface.vertices[[*self.eyes, self.nose]]
        return np.array([left, right, nose * [0, 1, 1]])

    def nearness(self, surface: BodySurface, reach: float) -> Float[Array, " vertices"]:
        """One within `reach` skull radii of an eye or the nose, and zero at twice that."""
        gaps = np.linalg.norm(surface.vertices[:, None] - self.points(surface), axis=2)
        return ramp(gaps.min(axis=1) / self.size, 2 * reach, reach)


@dataclass(frozen=True)
class Marks:
    """The left eye, the right eye and the nose in one picture."""

    places: Float[Array, "3 2"]
    sureness: Float[Array, "3"]
    """Zero for one that is out of sight."""
    towards: Vector
    """The way to the viewer, in the head's axes."""
    nose_radius: float
    mouth: Mask | bool = False
    """The pixels of its inside, if it is open."""


def find_marks(surface: BodySurface, face: Face, to_drawn: Bones, drawing: Drawing) -> Marks:
    head = to_drawn[surface.body.joint_names.index("head")]
    places = drawing.pixels(move_points(head[None], face.points(surface)))[:, :2].astype(float)
    towards = unit(head[2, :3] @ face.axes)
    size = face.size * drawing.pixels_per_unit
    eyes = [0, 1] if towards[0] > 0 else [1, 0]
    eyes = eyes[: 1 if abs(towards[0]) > FAR_EYE_HIDDEN else 2]
    sureness, nose_radius = np.zeros(3), float(face.nose_radii[0])
    if towards[2] < TURNED_AWAY:
        return Marks(places, sureness, towards, nose_radius)

    radius = EYE_RADIUS * size
    # The edge of a brow is dark too.
    contrast = _spottiness(drawing, radius, face.feline) * ramp(
        drawing.depth_inside / size, 0.1, 0.25
    )
    search = EYE_SEARCH * size * (1 + 0.6 * float(ramp(abs(towards[0]), 0.6, 0.9)))
    guesses = _sighted(places[eyes], drawing.landmarks("eye"), FARTHEST_SIGHTING * size)
    for index, guess in zip(eyes, guesses, strict=True):
        places[index], sureness[index] = _nearest_spot(contrast, guess, search)

    guess = _sighted(places[2:], drawing.landmarks("nose"), FARTHEST_SIGHTING * size)[0]
    spots = [
        _nearest_spot(_spottiness(drawing, radius, False), guess, NOSE_SEARCH * size)
        for radius in NOSE_SIZES * nose_radius * drawing.pixels_per_unit
    ]
    ahead = unit(head[:, :3] @ face.axes[:, 2])[:2] * [1, -1]
    best = int(np.argmax([plainness for _, plainness in spots] / NOSE_SIZES**0.3))
    sureness[2] = spots[best][1]
    nose_radius *= float(
        NOSE_SIZES[best] ** (ramp(sureness[2], *PLAIN_MARK) * ramp(towards[2], 0.2, 0.7))
    )
    places[2] = spots[best][0] + 0.55 * nose_radius * drawing.pixels_per_unit * ahead
    # Eyes are alike, so a spot much fainter than the other is not one.
    alike = np.append(ramp(sureness[:2] / sureness[:2].max(), *FAINTER_EYE), 1)
    sureness = (sureness > 0) * (0.1 + 0.9 * alike * ramp(sureness, *PLAIN_MARK))
    # A far eye is a sliver at the edge of the brow, and easily mistaken.
    sureness[:2] *= 1 - 0.8 * ramp(towards[0] * np.array([-1, 1]), 0.2, 0.5)
    return Marks(places, sureness, towards, nose_radius)


def meet_marks(
    surface: BodySurface, face: Face, to_drawn: Bones, drawing: Drawing, marks: Marks
) -> tuple[BodySurface, Bones]:
    """The head turned, and its eyes and nose moved alike on both sides, to lie on the marks."""
    names = surface.body.joint_names
    head = to_drawn[names.index("head")]
    points = face.points(surface)
    drawn = move_points(head[None], points)
    size, pivot = (
        face.size,
        drawn[:2].mean(axis=0) - 0.7 * face.size * head[:, :3] @ face.axes[:, 2],
    )
    misses = (marks.places - drawing.pixels(drawn)[:, :2]) * [1, -1] / drawing.pixels_per_unit
    # How each mark moves with the head's turn and shift, the left eye and the nose.
    effects = np.zeros((3, 3, 12))
    effects[:, :, :3] = np.cross(np.eye(3), (drawn - pivot)[:, None]).mT
    effects[:, :, 3:6] = np.eye(3)
    effects[0, :, 6:9], effects[1, :, 6:9] = head[:, :3], head[:, :3] * MIRROR
    effects[2, :, 9:] = head[:, :3]
    outwards = np.outer(*[surface.normals[face.eyes[0]]] * 2)
    doubts = block_diag(
        HEAD_TURN**2 * np.eye(3),
        (HEAD_SHIFT * size) ** 2 * np.diag([1, 1, 0]),
        size**2 * (EYE_SLIDE**2 * (np.eye(3) - outwards) + EYE_RISE**2 * outwards),
        np.diag(np.square(NOSE_SLIDE)) * size**2,
    )
    seen = effects[:, :2].reshape(6, 12)
    noise = np.diag(np.repeat(0.015 * size / (marks.sureness + 1e-4), 2) ** 2)
    change = doubts @ seen.T @ np.linalg.solve(seen @ doubts @ seen.T + noise, misses.ravel())

    reaches = size * np.array([EYE_REACH, EYE_REACH, NOSE_REACH])
    pulls, mutual = (
        np.exp(-0.5 * (np.linalg.norm(some[:, None] - points, axis=2) / reaches) ** 2)
        for some in (surface.vertices, points)
    )
    moves = np.array([change[6:9], change[6:9] * MIRROR, change[9:]])
    shifts = pulls @ np.linalg.solve(mutual + 0.02 * np.eye(3), moves)
    return replace(surface, vertices=surface.vertices + shifts), _head_moved(
        names, to_drawn, pivot, change[:3], change[3:6]
    )


def turned_further(surface: BodySurface, face: Face, to_drawn: Bones, marks: Marks) -> Bones:
    """A far eye that is not where a slightly turned head would show it is round the corner."""
    names, aside = surface.body.joint_names, marks.towards[0]
    far, near = marks.sureness[:2] if aside < 0 else marks.sureness[1::-1]
    missing = ramp(far / (near + 1e-6), 0.65, 0.35) * ramp(near, 0.3, 0.6)
    angle = missing * ramp(abs(aside), 0.1, 0.2) * max(HIDDEN_EYE - np.arcsin(abs(aside)), 0)
    head = to_drawn[names.index("head")]
    eyes = face.points(surface)[:2].mean(axis=0)
    pivot = move_points(head[None], (eyes - 0.7 * face.size * face.axes[:, 2])[None])[0]
    turn = -np.sign(aside) * angle * unit(head[:, :3] @ face.axes[:, 1])
    return _head_moved(names, to_drawn, pivot, turn, np.zeros(3))


def _head_moved(
    names: Sequence[str], to_drawn: Bones, pivot: Vector, turn: Vector, shift: Vector
) -> Bones:
    matrix = Rotation.from_rotvec(turn).as_matrix()
    carried = [name in ("head", "jaw", "nose", "chin") or "_ear" in name for name in names]
    bones = to_drawn.copy()
    bones[carried] = matrix @ bones[carried]
    bones[carried, :, 3] += pivot - matrix @ pivot + shift
    return bones


def _sighted(expected: Array, sightings: Array, reach: float) -> Float[Array, "marks 2"]:
    """Each expected place, or the sighting that is its own. An unsighted eye follows the other."""
    gaps = np.linalg.norm(expected[:, None] - sightings, axis=2)
    if gaps.shape == (2, 2):
        order = [0, 1] if np.trace(gaps**2) < np.trace(gaps[::-1] ** 2) else [1, 0]
        apart = np.linalg.norm(np.diff(sightings, axis=0)) / np.linalg.norm(
            np.diff(expected, axis=0)
        )
        if gaps[[0, 1], order].max() < reach and apart > 0.5:
            return sightings[order]
    if gaps.min(initial=reach) >= reach:
        return expected
    mark, sighting = np.unravel_index(gaps.argmin(), gaps.shape)
    return np.asarray(expected + sightings[sighting] - expected[mark])


def _spottiness(drawing: Drawing, radius: float, or_light: bool) -> Float[Array, "height width"]:
    """How much a spot of this radius stands out at each pixel: by being dark, or by its hue."""
    inner, outer = (
        np.sqrt(blur_within(drawing.small, drawing.mask, share * max(radius, 1)).clip(0))
        for share in (0.55, 1.4)
    )
    darker = (outer - inner) @ LUMA
    hue = np.linalg.norm(outer - inner - darker[..., None], axis=2)
    return np.asarray((np.maximum(darker, -(1 if or_light else 0.3) * darker) + hue) * drawing.mask)


def _nearest_spot(contrast: Array, guess: Array, search: float) -> tuple[Array, float]:
    rows, columns = np.indices(contrast.shape)
    gaps = np.hypot(columns - guess[0], rows - guess[1]) / max(search, 1.0)
    merit = (contrast + 0.005) * ramp(gaps, 2.0, 0.0)
    if merit.max() < 1e-3:
        return guess, 1e-3
    best = (merit - 0.85 * merit.max()).clip(0)
    place = np.array([(best * columns).sum(), (best * rows).sum()]) / best.sum()
    return place, float(merit.max())
