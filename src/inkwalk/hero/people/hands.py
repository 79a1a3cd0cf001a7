"""A person's hands, each a finer piece than the body: a palm, a thumb and four fingers."""

from functools import cache

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.bodies.body import Body, Posed
from inkwalk.hero.figurine import Painted
from inkwalk.hero.surfaces.coat import OTHER_COLOUR
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, commonest_colour, mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.mesh import Topology, contour
from inkwalk.hero.surfaces.surface import MIRROR, Ellipsoids, Surface, grid_points
from inkwalk.ink.rasters import ramp

VOXEL = 0.0066
"""Lengths here are of an average left hand, which hangs from its wrist with the thumb ahead."""
PALM_LENGTH = 0.042
"""The long radius of the template's mitten, by which the hand is scaled."""
FINGERS = ((0.025, 0.058, 0.2), (0.008, 0.064, 0.05), (-0.009, 0.059, -0.1), (-0.025, 0.046, -0.27))
"""From first to little: how far ahead each starts, its length and its splay."""
FINGER_RADII = (0.0098, 0.0082)
CURL = 0.75
"""Radians by which a resting finger turns towards the palm."""
KNUCKLES = -0.068
LEAST_GLOVE = 0.008
"""Of the figure. A smaller hand is mostly outline and sleeve."""
GLOVE_CONTRAST = 1.8 * OTHER_COLOUR


def hand_colour(drawing: Drawing, skin: Vector) -> Vector:
    """The skin's, unless the picture plainly shows gloves."""
    seen = (drawing.odds("hand") > 0.7) & (drawing.within_outline > 0.5)
    if seen.sum() < LEAST_GLOVE * drawing.mask.sum():
        return skin
    colours = drawing.small[seen]
    drawn = commonest_colour(colours, (0.1 + colours @ LUMA) ** 2)  # Shadow and ink are not gloves.
    return drawn if colour_gap(drawn, skin) > GLOVE_CONTRAST else skin


def hands(body: Body, posed: Posed, colour: Vector, line: Vector) -> list[Painted]:
    """One at each wrist."""
    pieces = []
    shape, topology, creases = _left_hand()
    palms = posed.beads.chains == [chain.name for chain in body.chains].index("left_palm")
    size = posed.radii[palms][-1, 1] / PALM_LENGTH
    colours = mix(np.tile(colour, (len(creases), 1)), line, creases)
    for side, flip in (("left", np.ones(3)), ("right", MIRROR)):
        wrist, forearm = (body.joint_names.index(side + part) for part in ("Hand", "LowerArm"))
        place, turn = posed.joint_positions[wrist], posed.joint_rotations[wrist]
        weights = np.zeros((topology.size, len(body.joints)))
        weights[:, forearm] = ramp(shape[:, 1], -0.012, 0.02)
        weights[:, wrist] = 1 - weights[:, forearm]
        joined = topology if side == "left" else Topology(topology.faces[:, ::-1], topology.size)
        hand = Surface((size * shape * flip) @ turn.T + place, joined, weights)
        pieces.append(Painted(hand, colours))
    return pieces


@cache
def _left_hand() -> tuple[Float[Array, "vertices 3"], Topology, Float[Array, " fine"]]:
    """Its mesh, and the creases between its fingers."""
    palm = np.linspace(
        [0, 0.02, 0, 0.019, 0.02, 0.022], [0.001, -0.052, 0, 0.0135, 0.024, 0.035], 9
    )
    digits = [_finger(*finger) for finger in FINGERS]
    thumb = np.linspace([-0.004, -0.02, 0.016, 0.0145], [-0.018, -0.068, 0.055, 0.0095], 10)
    digits.append(thumb[:, [0, 1, 2, 3, 3, 3]])
    solids = [_solid(rows) for rows in (palm, *digits)]
    grid = grid_points(*_solid(np.vstack([palm, *digits])).bounds(2 * VOXEL), VOXEL)
    distances = np.min([solid.distances(grid) for solid in solids], axis=0)
    vertices, topology = contour(distances, grid[0, 0, 0], VOXEL)
    vertices = topology.relax(vertices)
    fine = topology.refine(vertices)
    nearest, second = np.sort([solid.distances(fine) for solid in solids[1:5]], axis=0)[:2]
    between = ramp(second - nearest, 0.003, 0.001) * ramp(fine[:, 1] - KNUCKLES, 0.002, -0.006)
    return vertices, topology, between


def _finger(ahead: float, length: float, splay: float) -> Float[Array, "beads 6"]:
    bends = np.linspace(0, CURL, 12)
    steps = np.column_stack([-np.sin(bends), -np.cos(bends), np.full(12, splay)]) * length / 12
    centres = np.cumsum(steps, axis=0) + np.array([0.002, KNUCKLES + 0.008, ahead])
    return np.column_stack([centres, np.tile(np.linspace(*FINGER_RADII, 12)[:, None], 3)])


def _solid(rows: Float[Array, "beads 6"]) -> Ellipsoids:
    return Ellipsoids(rows[:, :3], np.tile(np.eye(3), (len(rows), 1, 1)), rows[:, 3:])
