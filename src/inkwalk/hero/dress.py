"""From painted, skinned surfaces to a hero: splats, ink outline, stand-in mesh and clips."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Vector
from inkwalk.hero.body import Body, Posed
from inkwalk.hero.surface import Surface
from inkwalk.ink.rasters import ramp
from inkwalk.motion.actions import bake_actions
from inkwalk.rig.hero import Hero, Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import quantise_skin
from inkwalk.rig.stretch import cover_stretch
from inkwalk.splats import Gaussians, concatenate, unit

SPLAT_BUDGET = 70_000
"""Outline included: what a laptop's browser skins and sorts each frame beside a world."""
SPLATS_PER_SPLIT = 1.8
"""Cutting a face in four adds 1.5 vertices inside a detailed patch, and more along its edge."""
INVISIBLE_CONTRAST = 0.012
"""Faces whose colours differ by less than this gain nothing from smaller splats."""
OVERLAP = 0.72
"""A splat's variance over that of the edges around it: closed even where a joint stretches."""
STROKE_SHAPE = (1.35, 0.68)
"""How much longer and narrower a splat is on a drawn line."""
OUTLINE_WIDTH = 0.0032
"""As a share of the figure's longest side."""
SHADE = 0.12
"""How much darker an underside is. It makes flat colour read as solid from any direction."""


@dataclass(frozen=True)
class Painted:
    surface: Surface
    colours: Float[Array, "fine 3"]
    """sRGB from 0 to 1, at the points of `surface.topology.refine`."""
    attention: Float[Array, " vertices"] | float = 1.0
    """How much detail matters here; a face has several times that of a coat."""


def dress(
    pieces: Sequence[Painted], body: Body, standing: Posed, height: float, ink: Vector
) -> Hero:
    """A hero from pieces that lie round the body `standing`, outlined in the colour `ink`.

    `height` is in metres, to the top of the head.
    """
    pieces, skeleton = _on_the_ground(pieces, body, standing, height)
    corners = np.concatenate([piece.surface.vertices for piece in pieces])
    width = OUTLINE_WIDTH * float(np.ptp(corners, axis=0).max())
    splits = max(0, int((SPLAT_BUDGET - 2 * len(corners)) / SPLATS_PER_SPLIT))
    urges = [_urges_to_split(piece) for piece in pieces]
    ranked = np.sort(np.concatenate([urge for pair in urges for urge in pair]))[::-1]
    threshold = ranked[min(splits, len(ranked) - 1)]

    coats = [
        _coat(piece, _leaves(piece.surface, first > threshold, second > threshold))
        for piece, (first, second) in zip(pieces, urges, strict=True)
    ]
    outlines = [_outline(piece.surface, width, ink) for piece in pieces]
    splats = concatenate([cloud for cloud, _ in coats] + outlines)
    mesh = _stand_in(pieces)
    weights = [weights for _, weights in coats] + [piece.surface.weights for piece in pieces]
    normals = np.zeros((len(splats), 3), np.float32)
    normals[-len(corners) :] = np.concatenate([piece.surface.normals for piece in pieces])
    skin = quantise_skin(np.concatenate(weights))
    clips = bake_actions(skeleton, body.kind, mesh)
    return cover_stretch(Hero(body.kind, skeleton, splats, skin, normals, mesh, clips))


def _on_the_ground(
    pieces: Sequence[Painted], body: Body, standing: Posed, height: float
) -> tuple[list[Painted], Skeleton]:
    corners = np.concatenate([piece.surface.vertices for piece in pieces])
    joints = np.concatenate([piece.surface.weights.argmax(axis=1) for piece in pieces])
    feet = [body.joint_names.index(foot) for foot in body.template.feet]
    # A long tail or hem may hang lower than the soles.
    soles = corners[np.isin(joints, feet), 1].min(initial=standing.joint_positions[feet, 1].min())
    crown = corners[joints == body.joint_names.index("head"), 1].max(initial=0)
    origin = np.array([0, soles, standing.joint_positions[feet, 2].mean()])
    scale = height / (crown - soles)

    def placed(surface: Surface) -> Surface:
        vertices = np.maximum((surface.vertices - origin) * scale, [-np.inf, 0, -np.inf])
        return replace(surface, vertices=vertices)

    return (
        [replace(piece, surface=placed(piece.surface)) for piece in pieces],
        Skeleton(body.joint_names, body.parents, (standing.joint_positions - origin) * scale),
    )


def _urges_to_split(piece: Painted) -> tuple[Float[Array, " faces"], Float[Array, " halved"]]:
    """What cutting each face gains, and then what cutting each of its quarters does."""
    topology = piece.surface.topology
    halved = topology.split[0]
    fine_faces = halved.split[0].faces
    a, b, c = (piece.colours[corner] for corner in fine_faces[3::4].T)
    mean = (a + b + c) / 3
    contrast = np.maximum.reduce([np.abs(piece.colours[k] - mean) for k in halved.faces.T])
    contrast = np.maximum(contrast, np.abs(a - mean)).max(axis=1)
    # A large splat beside small ones would cover them, so detail spreads to its neighbours.
    around = np.zeros(halved.size, np.float32)
    np.maximum.at(around, halved.faces.ravel(), np.repeat(contrast, 3))
    contrast = np.maximum(around[halved.faces].mean(axis=1) - INVISIBLE_CONTRAST, 0)
    attention = np.broadcast_to(piece.attention, topology.size)[topology.faces[:, 0]]
    second = contrast.reshape(-1, 4) * (attention * piece.surface.spacing)[:, None]
    return 4 * second.max(axis=1), second.ravel()


def _leaves(surface: Surface, split_once: Array, split_twice: Array) -> Int[Array, "leaves 3"]:
    halved = surface.topology.split[0]
    return np.concatenate(
        [
            surface.topology.faces[~split_once],
            halved.faces[np.repeat(split_once, 4) & ~split_twice],
            halved.split[0].faces[np.repeat(split_twice, 4)],
        ]
    )


def _coat(
    piece: Painted, leaves: Int[Array, "leaves 3"]
) -> tuple[Gaussians, Float[Array, "splats joints"]]:
    """One splat at each corner of the leaves, and its skin weights."""
    surface = piece.surface
    used, faces = np.unique(leaves.ravel(), return_inverse=True)
    means = surface.fine_points[used]
    light = 1 - SHADE * np.clip(0.25 - surface.fine_normals[used, 1], 0, 1)
    faces, colours = faces.reshape(-1, 3), piece.colours[used]
    splats = Gaussians(
        means,
        _along_strokes(means, faces, colours) @ _covering_axes(means, faces),
        np.clip(colours * light[:, None], 0, 1),
        np.ones(len(used)),
    )
    return splats, surface.topology.refine(surface.weights)[used]


def _covering_axes(
    points: Float[Array, "points 3"], faces: Int[Array, "faces 3"]
) -> Float[Array, "points 3 3"]:
    """Each point's splat takes the shape of the edges that leave it."""
    covariances = OVERLAP * _mean_outer(_steps(points, faces), faces, len(points))
    thickness = 0.005 * np.trace(covariances, axis1=1, axis2=2) + 1e-12
    return np.linalg.cholesky(covariances + thickness[:, None, None] * np.eye(3))


def _along_strokes(
    points: Float[Array, "points 3"],
    faces: Int[Array, "faces 3"],
    colours: Float[Array, "points 3"],
) -> Float[Array, "points 3 3"]:
    """Maps that draw splats out along a line or an edge, which round ones would make beaded."""
    edges, changes = _steps(points, faces), np.abs(_steps(colours, faces)).max(axis=1)
    slopes = _mean_outer(unit(edges) * changes[:, None], faces, len(points))
    slopes = _mean_at_corners(slopes[faces].mean(axis=1).repeat(3, axis=0), faces, len(points))
    contrast = np.trace(slopes, axis1=1, axis2=2)[:, None, None] + 1e-9
    across = slopes / contrast
    across = across @ across @ across
    across /= np.trace(across, axis1=1, axis2=2)[:, None, None] + 1e-9
    longer, narrower = STROKE_SHAPE
    stretch = (longer - 1) * np.eye(3) + (narrower - longer) * across
    return np.asarray(np.eye(3) + ramp(np.sqrt(contrast), 0.02, 0.08) * stretch)


def _steps(values: Float[Array, "points 3"], faces: Array) -> Float[Array, "corners 3"]:
    """From each corner of each face to the next."""
    return np.asarray((values[np.roll(faces, -1, axis=1)] - values[faces]).reshape(-1, 3))


def _mean_outer(vectors: Float[Array, "corners 3"], faces: Array, count: int) -> Array:
    return _mean_at_corners(vectors[:, :, None] * vectors[:, None], faces, count)


def _mean_at_corners(values: Float[Array, "corners 3 3"], faces: Array, count: int) -> Array:
    owners = faces.ravel()
    totals = [np.bincount(owners, entry, count) for entry in values.reshape(-1, 9).T]
    means = np.array(totals) / np.maximum(np.bincount(owners, minlength=count), 1)
    return np.asarray(means.T.reshape(-1, 3, 3))


def _outline(surface: Surface, width: float, ink: Vector) -> Gaussians:
    """A slightly larger shell, of which only the rim that faces away is ever drawn."""
    means = surface.vertices + width * surface.normals
    shell = _covering_axes(means, surface.topology.faces)
    return Gaussians(means, shell, np.tile(ink, (len(means), 1)), np.ones(len(means)))


def _stand_in(pieces: Sequence[Painted]) -> Mesh:
    surfaces = [piece.surface for piece in pieces]
    starts = np.cumsum([0] + [surface.topology.size for surface in surfaces])
    faces = [s.topology.faces + start for s, start in zip(surfaces, starts, strict=False)]
    colours = [piece.colours[: piece.surface.topology.size] for piece in pieces]
    return Mesh(
        np.concatenate([surface.vertices for surface in surfaces]).astype(np.float32),
        np.concatenate(faces).astype(np.uint32),
        np.clip(np.concatenate(colours), 0, 1).astype(np.float32),
        quantise_skin(np.concatenate([surface.weights for surface in surfaces])),
    )
