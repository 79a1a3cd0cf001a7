"""Biscuit's build and his coat. Lengths are in the body model's units."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.animals.fur import fur_flow, grow_tufts
from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.bodies.breeds import tail_curve
from inkwalk.hero.dress import animated, as_splats
from inkwalk.hero.figurine import Figurine, Painted, Tufts
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.surface import BEAD_DENSITY, BodySurface, body_surface, bones_between
from inkwalk.ink.brush import line, paint
from inkwalk.ink.rasters import ramp
from inkwalk.rig.hero import Hero
from inkwalk.rig.skeleton import Skeleton
from inkwalk.showcase.biscuit.face import INK, Head, paint_face
from inkwalk.showcase.biscuit.finery import finery
from inkwalk.splats import concatenate

HEIGHT = 0.72
SPLATS = 50_000
BUILD = {
    "length": -0.3,
    "girth": 0.06,
    "waist": 0.3,
    "neck_length": 0.2,
    "neck_width": -0.1,
    "head": 0.7,
    "skull": 0.26,
    "cheek": 0.12,
    "muzzle_length": -0.4,
    "muzzle_width": 0.08,
    "ear_length": 0.3,
    "ear_width": 0.34,
    "ear_gap": 0.08,
    "ear_height": -0.15,
    "leg": -0.32,
    "leg_width": 0.5,
    "paw": 0.25,
    "tail_length": -0.12,
    "tail_width": 0.45,
    "tail_bush": 0.85,
}
PROUD = {
    "neck": (-0.35, 0.0, 0.0),
    "head": (0.35, 0.0, 0.0),
    **tail_curve(0.8, 1.35),
    "left_ear": (0.0, -0.45, -2.45),
}
EARS_OUT = {**PROUD, "left_ear": (0.0, -0.45, -2.1)}
"""Meshed like this, the ears do not fuse with the cheeks."""
FUR, SHADE, TOAST, CURL = paint("#fffdf8", "#c9c4e4", "#f8e4c4", "#b4aad2")
JAW = 0.4
"""How much of its joint's motion the jaw takes: his smile is painted, and only stretches."""
LOCK = 0.125
"""How far apart the locks of his coat grow."""
LOCK_HEIGHT, LOCK_SWEEP = 0.046, 0.06
FLUFF = {
    "torso": 1.0,
    "neck": 0.45,
    "tail": 1.3,
    "ear": 0.8,
    "head": 1.0,
    "foreleg": 0.5,
    "hind_leg": 0.6,
}


def make_biscuit() -> Hero:
    return replace(animated(as_splats(figurine(), SPLATS)[0]), name="Biscuit")


def figurine() -> Figurine:
    body = body_model("quadruped")
    shape = body.shape(**BUILD)
    built = body.pose(shape, body.angles(EARS_OUT), density=BEAD_DENSITY)
    standing = body.pose(shape, body.angles(PROUD))
    skeleton = Skeleton(body.joint_names, body.parents, standing.joint_positions)
    skin = _with_stiff_jaw(body_surface(body, built, 11_000).moved(bones_between(built, standing)))
    head = Head(standing.centres[body.skull], float(standing.radii[body.skull].mean()))
    fluff = _fluffiness(skin, head)
    coat, colours = _coat(skin, skeleton, fluff)
    on_face = coat.share("head") * (coat.normals[:, 2] > 0) * (1 - fluff).clip(0)
    dog = Painted(coat, paint_face(coat, head, colours), 1 + 8 * on_face)
    pieces = [dog, *finery(skin, head, skeleton)]
    return Figurine(
        body.kind, skeleton, pieces, HEIGHT, INK, tufts=_strands(dog, skin, skeleton, fluff)
    )


def _fluffiness(skin: BodySurface, head: Head) -> Float[Array, " vertices"]:
    """None on the face and the soles."""
    fluff = sum(amount * skin.share(part) for part, amount in FLUFF.items())
    x, y, z = head.local(skin.vertices).T
    face = skin.share("head") * ramp(z, 0.1, 0.55) * ramp(np.hypot(x, 0.8 * y), 1.0, 0.75)
    above_ground = skin.vertices[:, 1] - skin.vertices[:, 1].min()
    return skin.topology.blur(fluff * (1 - face) * ramp(above_ground, 0.08, 0.3), 4)


def _coat(skin: BodySurface, skeleton: Skeleton, fluff: Array) -> tuple[BodySurface, Array]:
    """The skin, raised into locks whose tips sweep along the lie of the fur, and their colours."""
    flow = fur_flow(skin.vertices, skin.normals, skin.weights, skeleton)
    roots = KDTree(skin.vertices[_spread_out(skin.vertices, LOCK)])

    def from_rim(points: Array) -> Array:
        """How far each point is within its lock."""
        return np.asarray(np.diff(roots.query(points, 2)[0])[:, 0] / LOCK)

    inwards = from_rim(skin.vertices)
    swell = (fluff * np.sqrt(inwards.clip(0, 1)))[:, None]
    raised = (
        skin.normals * (LOCK_HEIGHT * swell + 0.012 * fluff[:, None]) + LOCK_SWEEP * swell**2 * flow
    )
    coat = replace(skin, vertices=skin.topology.blur(skin.vertices + raised, 1))

    refine = skin.topology.refine
    inwards = from_rim(skin.fine_points)
    furry = refine(fluff).clip(0, 1)
    toast = refine(skin.topology.blur(skin.share("ear"), 6))
    under = 0.55 * ramp(coat.fine_normals[:, 1], 0.05, -0.85) + 0.38 * furry * ramp(inwards, 0.3, 0)
    colours = mix(mix(FUR, TOAST, 0.85 * toast), SHADE, under * (1 - 0.5 * toast))
    return coat, mix(colours, INK, 0.8 * _toes(skin, skeleton))


def _spread_out(points: Array, gap: float) -> Array:
    """Indexes of points, no two of which are nearer than `gap`."""
    tree, free, chosen = KDTree(points), np.ones(len(points), bool), []
    for index in np.random.default_rng(1).permutation(len(points)):
        if free[index]:
            chosen.append(index)
            free[tree.query_ball_point(points[index], gap)] = False
    return np.array(chosen)


def _toes(skin: BodySurface, skeleton: Skeleton) -> Float[Array, " fine"]:
    feet = skeleton.rest_positions[[skeleton.names.index(f) for f in skin.body.template.feet]]
    x, y, z = (skin.fine_points - feet[KDTree(feet).query(skin.fine_points)[1]]).T
    return np.asarray(
        ramp(np.abs(np.abs(x) - 0.033), 0.008, 0.003) * ramp(z, 0.085, 0.1) * (z < 0.2) * (y < 0.05)
    )


def _strands(dog: Painted, skin: BodySurface, skeleton: Skeleton, fluff: Array) -> Tufts:
    """Loose hairs that soften the locks, and a curl of the pen at the tip of many."""
    coat, some = dog.surface, slice(None, None, 2)
    points, normals, colours = coat.vertices, coat.normals, dog.colours[: len(fluff)]
    lengths = fluff.clip(0, 1) * (1 + 0.7 * skin.share("ear", "head"))
    hairs = grow_tufts(
        points[some], normals[some], colours[some], coat.weights[some], skeleton, lengths[some]
    )

    roots = _spread_out(skin.vertices, LOCK)
    roots = roots[fluff[roots] > 0.55][::2]
    flow = fur_flow(skin.vertices, skin.normals, skin.weights, skeleton)[roots, None]
    sideways = np.cross(skin.normals[roots, None], flow)
    turns = np.linspace(-0.5, 1.3, 5)[:, None]
    arcs = skin.vertices[roots, None] + 0.36 * LOCK * (
        np.cos(turns) * flow + np.sin(turns) * sideways
    )
    nearest = KDTree(skin.fine_points).query(arcs)[1]
    curls = line(coat.fine_points[nearest] + 0.022 * skin.normals[roots, None], 0.0034, CURL, 0.9)
    weights = np.vstack([hairs.weights, skin.weights[roots].repeat(len(turns) - 1, axis=0)])
    return Tufts(concatenate([hairs.splats, curls]), weights)


def _with_stiff_jaw(skin: BodySurface) -> BodySurface:
    head, jaw = (skin.body.joint_names.index(name) for name in ("head", "jaw"))
    weights = skin.weights.copy()
    weights[:, head] += (1 - JAW) * weights[:, jaw]
    weights[:, jaw] *= JAW
    return replace(skin, weights=weights)
