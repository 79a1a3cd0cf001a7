"""Inky, a puppy who has been at the ink bottle: the companion for a page without characters."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Vector
from inkwalk.hero.animals.companion_face import INK, SPLASH, paint_face
from inkwalk.hero.bodies.body import Posed, body_model
from inkwalk.hero.bodies.breeds import tail_curve
from inkwalk.hero.dress import dress
from inkwalk.hero.figurine import Figurine, Painted
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.mesh import contour
from inkwalk.hero.surfaces.surface import (
    BEAD_DENSITY,
    BodySurface,
    Surface,
    body_surface,
    bones_between,
    grid_points,
)
from inkwalk.ink.rasters import ramp
from inkwalk.rig.hero import Hero
from inkwalk.rig.skeleton import Skeleton
from inkwalk.splats import unit

HEIGHT = 0.62
"""Metres to the top of the head: small, but easy to see from a standing reader's eyes."""

PUPPY = {
    "length": -0.3,
    "girth": 0.0,
    "waist": 0.27,
    "neck_length": 0.17,
    "neck_width": -0.2,
    "head": 0.66,
    "skull": 0.24,
    "muzzle_length": -0.42,
    "muzzle_width": 0.1,
    "ear_length": 0.45,
    "ear_width": 0.38,
    "ear_gap": 0.0,
    "ear_height": -0.05,
    "leg": -0.36,
    "leg_width": 0.46,
    "thigh": 0.0,
    "paw": 0.25,
    "tail_length": -0.3,
    "tail_width": 0.35,
    "tail_bush": 0.5,
}
PERKY = {
    "neck": (-0.35, 0.0, 0.0),
    "head": (0.35, 0.0, 0.0),
    **tail_curve(0.7, 1.0),
    "left_ear": (0.0, -0.45, -2.62),
}
EARS_OUT = {**PERKY, "left_ear": (0.0, -0.45, -2.2)}
"""Meshed like this, the ears do not fuse with the cheeks."""
HEAD_STRETCH = np.array([0.12, -0.03, -0.1])
EAR_PUFFS, EAR_PUFF = 14, 0.003

FUR = np.array([1.0, 0.97, 0.9])
SHADED_FUR = np.array([0.93, 0.84, 0.74])
COLLAR = np.array([0.92, 0.22, 0.2])
GOLD = np.array([1.0, 0.8, 0.22])

BLOTS = (
    ("spine", (0.1, 0.2, 0.0), 0.2),
    ("hips", (-0.2, 0.1, -0.03), 0.13),
    ("hips", (0.24, 0.02, -0.02), 0.05),
    ("hips", (0.22, -0.09, -0.07), 0.028),
    ("chest", (0.22, -0.05, -0.04), 0.035),
    ("chest", (-0.22, -0.02, -0.03), 0.06),
    ("spine", (-0.22, -0.08, 0.05), 0.03),
)
"""Each one's joint, its offset from there and its radius, in the template's units."""
EDGE = 0.003
FACE_ATTENTION = 6.0

COLLAR_ALONG_NECK = 0.42
NECK_REACH = 0.24
COLLAR_SECTION = (0.028, 0.04)
"""Half its thickness and half its width."""
BELL_RADIUS = 0.052
TRINKET_VOXEL = 0.012


def make_companion() -> Hero:
    body = body_model("quadruped")
    shape = body.shape(**PUPPY)
    built = body.pose(shape, body.angles(EARS_OUT), density=BEAD_DENSITY)
    standing = body.pose(shape, body.angles(PERKY))
    surface = _plumped(body_surface(body, built).moved(bones_between(built, standing)), standing)
    colours = paint_face(surface, standing, _coat(surface, standing))
    on_face = surface.share("head") * (surface.normals[:, 2] > -0.2)
    dog = Painted(surface, colours, 1 + FACE_ATTENTION * on_face)
    skeleton = Skeleton(body.joint_names, body.parents, standing.joint_positions)
    pieces = [dog, *_collar_and_bell(surface, standing)]
    return dress(Figurine(body.kind, skeleton, pieces, HEIGHT, INK))


def _joint(surface: BodySurface, posed: Posed, name: str) -> Vector:
    position: Vector = posed.joint_positions[surface.body.joint_names.index(name)]
    return position


def _plumped(surface: BodySurface, standing: Posed) -> BodySurface:
    """With a wider, flatter face than any real dog's, and thick, round ears."""
    topology = surface.topology
    ears = topology.blur(surface.share("ear"), 6)[:, None]
    vertices = surface.vertices.copy()
    for _ in range(EAR_PUFFS):  # Smoothing blunts the tips, and puffing gives their size back.
        vertices += ears * (topology.blur(vertices, 3) - vertices)
        vertices += ears**3 * EAR_PUFF * topology.normals(vertices)
    head = topology.blur(surface.share("head", "ear"), 20)[:, None]
    vertices += head * (vertices - _joint(surface, standing, "head")) * HEAD_STRETCH
    return replace(surface, vertices=vertices)


def _coat(surface: BodySurface, standing: Posed) -> Float[Array, "fine 3"]:
    """Cream fur, with blots on the back, and the ears, the tail and one paw dipped in ink."""
    points, topology = surface.fine_points, surface.topology

    def share(*names: str) -> Array:
        return topology.refine(topology.blur(surface.share(*names), 2))

    drips = 0.012 * np.sin(48 * points[:, 0]) + 0.012 * np.sin(41 * points[:, 2])
    tail_tip = np.linalg.norm(points - _joint(surface, standing, "tail_1"), axis=1) + drips
    sock_top = _joint(surface, standing, "left_wrist")[1] + 0.04
    left_paw = share("left_forearm", "left_pastern", "left_front_paw") > 0.5
    inked = np.maximum.reduce(
        [
            ramp(share("ear"), 0.42, 0.58),
            ramp(tail_tip, 0.27 - EDGE, 0.27 + EDGE) * (share("tail") > 0.5),
            ramp(points[:, 1] + drips, sock_top + EDGE, sock_top - EDGE) * left_paw,
            _blots(surface, standing) * (share("head", "tail") < 0.5),
        ]
    )
    # Not the belly or the haunches, whose undersides turn to the light when he sits.
    shade = ramp(surface.fine_normals[:, 1], -0.3, -0.8) * share("head", "neck", "chest")
    fur = mix(FUR, SHADED_FUR, shade)
    splash = mix(SPLASH, SPLASH + 0.12, ramp(surface.fine_normals[:, 1], 0.2, 1.0))
    return mix(mix(fur, splash, inked), INK, _toes(surface, standing))


def _blots(surface: BodySurface, standing: Posed) -> Float[Array, " fine"]:
    points = surface.fine_points
    wavy = points + 0.016 * np.sin(27 * np.roll(points, 1, axis=1))
    cover = np.zeros(len(points))
    for joint, offset, radius in BLOTS:
        wanted = _joint(surface, standing, joint) + offset
        centre = wavy[np.linalg.norm(points - wanted, axis=1).argmin()]
        blot = ramp(np.linalg.norm(wavy - centre, axis=1), radius + EDGE, radius - EDGE)
        cover = np.maximum(cover, blot)
    return cover


def _toes(surface: BodySurface, standing: Posed) -> Float[Array, " fine"]:
    """Two strokes down the front of each paw."""
    cover = np.zeros(len(surface.fine_points))
    for foot in surface.body.template.feet:
        x, y, z = (surface.fine_points - _joint(surface, standing, foot)).T
        stroke = ramp(np.abs(np.abs(x) - 0.032), 0.008, 0.003)
        cover += stroke * ramp(z, 0.085, 0.1) * (z < 0.2) * (y < 0.05)
    return cover.clip(0, 1)


def _collar_and_bell(dog: BodySurface, standing: Posed) -> list[Painted]:
    base, head = (_joint(dog, standing, name) for name in ("neck", "head"))
    axis = unit(unit(head - base) + np.array([0, 0, 0.1]))
    centre = base + COLLAR_ALONG_NECK * (head - base)
    forwards = np.cross([1, 0, 0], axis)
    frame = np.column_stack([[1, 0, 0], axis, forwards])
    local = (dog.vertices - centre) @ frame
    ring = local[(np.abs(local[:, 1]) < dog.spacing) & (np.linalg.norm(local, axis=1) < NECK_REACH)]
    centre = centre + forwards * (ring[:, 2].max() + ring[:, 2].min()) / 2
    half_width, _, half_depth = np.ptp(ring, axis=0) / 2
    thickness, breadth = COLLAR_SECTION

    def collar(points: Array) -> Array:
        x, y, z = np.moveaxis((points - centre) @ frame, -1, 0)
        outwards = (np.hypot(x / half_width, z / half_depth) - 1) * half_width
        return np.asarray((np.hypot(outwards / thickness, y / breadth) - 1) * thickness)

    hook = centre + forwards * half_depth + [0, -0.065, 0.045]

    def bell(points: Array) -> Array:
        return np.asarray(np.linalg.norm(points - hook, axis=-1) - BELL_RADIUS)

    return [
        _trinket(dog, collar, centre, half_depth + 2 * breadth, COLLAR),
        _trinket(dog, bell, hook, 2 * BELL_RADIUS, GOLD),
    ]


def _trinket(
    dog: Surface, distances: Callable[[Array], Array], centre: Vector, reach: float, colour: Vector
) -> Painted:
    """A glossy solid, given by its signed distances, that moves with the skin under it."""
    grid = grid_points(centre - reach, centre + reach, TRINKET_VOXEL)
    vertices, topology = contour(distances(grid), grid[0, 0, 0], TRINKET_VOXEL)
    vertices = topology.relax(vertices)
    weights = topology.blur(dog.weights[KDTree(dog.vertices).query(vertices)[1]], 4)
    surface = Surface(vertices, topology, weights)
    shine = 0.3 * ramp(surface.fine_normals[:, 1], 0.3, 0.9)
    return Painted(surface, mix(colour, np.ones(3), shine))
