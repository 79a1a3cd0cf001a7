"""From splats on a standing rig to a whole hero."""

from dataclasses import replace

import numpy as np
import trimesh
from jaxtyping import Float
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.bind.standing import Standing
from inkwalk.hero.stand_in import FACES, lightened
from inkwalk.motion.actions import with_actions
from inkwalk.rig.clip import clip_from_bones
from inkwalk.rig.hero import Hero, Mesh, Skin
from inkwalk.rig.influences import skin_of
from inkwalk.rig.stretch import cover_stretch
from inkwalk.splats import Gaussians, unit

FACE_ATTENTION = 6.0
"""How much more a blur on the head costs than one on the body."""
MOST_VERTICES = 11_000
"""Of the stand-in: under half a megabyte."""


def attention_of(standing: Standing, weights: sparse.csr_array) -> Float[Array, " splats"]:
    return np.asarray(1 + (FACE_ATTENTION - 1) * (weights @ standing.part("head")))


def finish(standing: Standing, splats: Gaussians, skin: Skin) -> Hero:
    rig, mesh = standing.rig, _stand_in(standing, splats)
    normals = np.zeros((len(splats), 3), np.float32)
    hero = Hero(standing.body, rig.skeleton, splats, skin, normals, mesh, rig.clips)
    if standing.unmapped is None:
        return _closed(with_actions(hero))
    rest = np.tile(np.eye(3, 4), (2, len(rig.skeleton.names), 1, 1))
    still = clip_from_bones(rig.skeleton, rest, 1.0, loop=True)
    return _closed(replace(hero, clips={"idle": still} | rig.clips))


def _closed(hero: Hero) -> Hero:
    """Splats that follow one joint, such as a hat's, never part, whatever the mesh does."""
    rigid = hero.skin.shares.max(axis=1) == 1
    axes = np.where(rigid[:, None, None], hero.splats.axes, cover_stretch(hero).splats.axes)
    return replace(hero, splats=replace(hero.splats, axes=axes))


def _stand_in(standing: Standing, splats: Gaussians) -> Mesh:
    """The rig's own mesh, made fine enough to show the splats' colours, and no finer."""
    vertices, faces = standing.asset.vertices, standing.asset.faces
    if len(vertices) > MOST_VERTICES:
        welded, firsts, places = np.unique(
            vertices.astype(np.float32), axis=0, return_index=True, return_inverse=True
        )
        faces = places[faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
        light, nearest = lightened(welded.astype(np.float64), faces, np.ones(len(welded)))
        vertices, faces, weights = light.vertices, light.faces, standing.weights[firsts[nearest]]
    else:
        values = np.hstack([vertices, standing.weights.toarray()])
        while len(faces) <= FACES / 3:
            finer = trimesh.remesh.subdivide(values, faces)
            if len(finer[0]) > MOST_VERTICES:
                break
            values, faces = finer
        vertices, weights = values[:, :3], sparse.csr_array(values[:, 3:])
    # Where two materials meet, each side's vertex looks a little way into its own faces.
    inwards = np.zeros_like(vertices)
    np.add.at(inwards, faces, vertices[faces].mean(axis=1, keepdims=True) - vertices[faces])
    spots = vertices + 0.004 * standing.size * unit(inwards)
    nearest = KDTree(splats.means).query(spots, list(range(1, min(3, len(splats)) + 1)))[1]
    shares = splats.opacities[nearest, None] + 1e-6
    colours = (shares * splats.colours[nearest]).sum(axis=1) / shares.sum(axis=1)
    return Mesh(
        vertices.astype(np.float32), faces.astype(np.uint32), colours.clip(0, 1), skin_of(weights)
    )
