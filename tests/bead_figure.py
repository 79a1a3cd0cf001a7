"""Plain heroes of any proportions, made of the body model's ellipsoids."""

import numpy as np
from scipy.spatial import ConvexHull

from inkwalk.hero.bodies.body import body_model
from inkwalk.rig.hero import Hero, Mesh, Skin
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import quantise_skin
from inkwalk.splats import concatenate, discs, unit

INK = (0.1, 0.08, 0.1)


def bead_figure(kind, height=1.0, *, points=40, density=1, variant=None, **shape):
    """A hero with no clips. `points` are spread over each ellipsoid; `shape` is in log scales."""
    body = body_model(kind)
    scales = body.shape(**shape)
    pose = body.rest_pose.copy()
    if variant:
        changed = body.angles(variant)
        pose = np.where(changed.any(axis=1, keepdims=True), changed, pose)
    posed = body.pose(scales, pose, density=density)
    rest = body.skeleton(scales, pose).rest_positions
    worn = [body.parts[part] != "skirt" for part in posed.beads.parts]
    rotations, radii, joints = posed.rotations[worn], posed.radii[worn], posed.beads.joints[worn]

    ball = _ball(points)
    vertices = np.einsum("bij,bj,pj->bpi", rotations, radii, ball) + posed.centres[worn, None]
    vertices = vertices.reshape(-1, 3) + rest[0]
    vertices[:, 1] = np.maximum(vertices[:, 1], 0)
    size = height / vertices[:, 1].max()
    vertices, rest = vertices * size, rest * size
    normals = unit(np.einsum("bij,bj,pj->bpi", rotations, 1 / radii, ball).reshape(-1, 3))
    faces = ConvexHull(ball).simplices + points * np.arange(len(joints))[:, None, None]

    owners = np.repeat(joints, points)
    sigmas = np.repeat(radii.mean(axis=1), points) * size * 2.2 / np.sqrt(points)
    skin = _skin(vertices, owners, rest, body.parents, 0.03 * height)
    left = np.array([name.startswith("left") for name in body.joint_names])[owners, None]
    colours = np.where(left, [0.95, 0.6, 0.3], [0.6, 0.75, 0.9]) * (0.8 + 0.2 * normals[:, 1:2])
    outline = discs(vertices + 0.006 * height * normals, normals, sigmas, np.array(INK))
    return Hero(
        kind,
        Skeleton(body.joint_names, body.parents, rest),
        concatenate([discs(vertices, normals, sigmas, colours), outline]),
        Skin(np.tile(skin.joints, (2, 1)), np.tile(skin.weights, (2, 1))),
        np.vstack([np.zeros_like(normals), normals]),
        Mesh(vertices, faces.reshape(-1, 3).astype(np.uint32), colours, skin),
        clips={},
    )


def _ball(count):
    heights = np.linspace(-1, 1, count)
    turns = np.arange(count) * np.pi * (3 - np.sqrt(5))
    widths = np.sqrt(1 - heights**2)
    return np.column_stack([widths * np.cos(turns), heights, widths * np.sin(turns)])


def _skin(vertices, owners, rest, parents, reach):
    """Each point follows its own joint, and the parent too where it is near that joint."""
    rows = np.arange(len(vertices))
    nearness = np.clip(1 - np.linalg.norm(vertices - rest[owners], axis=1) / reach / 2, 0, 1)
    weights = np.zeros((len(vertices), len(rest)))
    weights[rows, np.maximum(parents[owners], 0)] = nearness * (vertices[:, 1] > 2 * reach)
    weights[rows, owners] += 1
    return quantise_skin(weights)
