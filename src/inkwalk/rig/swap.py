"""Moves a model's splats and rig to another mesh with the same UV layout."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.attach import rehome_strays
from inkwalk.rig.deform import triangle_frames, turn_colours
from inkwalk.rig.influences import weight_matrix
from inkwalk.rig.layout import locate
from inkwalk.rig.model import PROXY_WEIGHT, Model, Rig
from inkwalk.rig.shell import Proxy, Shell
from inkwalk.rig.skinning import quantise_skin
from inkwalk.rig.triangles import (
    area_vectors,
    barycentrics,
    held_inside,
    interpolate,
    sum_at_places,
    uv_areas,
    world_areas,
)
from inkwalk.splats import unit

LEAST_OVERLAP = 0.95
"""Two unrelated layouts overlap about as much as they fill the square: well under this."""
UV_ROUNDING = 1e-5
"""OBJ files keep five or six decimals."""
NEIGHBOURHOOD = 0.1
"""The share of the surface that a joint follows most."""
INSET = 1e-3
"""Of a triangle. A point on its very edge could be taken for one in another piece."""


def swap_proxy(
    model: Model,
    vertices: Float[Array, "vertices 3"],
    uvs: Float[Array, "vertices 2"],
    faces: Int[Array, "faces 3"],
) -> Model:
    """The mesh may have other triangles, in any order. Its winding says which side is out."""
    old = model.shell.proxy
    new = _bare_proxy(vertices, uvs, faces)
    _check_layout(old, new)
    # Each corner of the new mesh as a point of the old, through which everything is carried.
    corners = new.uvs[new.faces].astype(np.float64)
    corner_uvs = (corners + INSET * (corners.mean(axis=1, keepdims=True) - corners)).reshape(-1, 2)
    under = locate(old, corner_uvs)[0]
    shares = held_inside(barycentrics(old, under, corners.reshape(-1, 2)))
    corner_faces = np.repeat(np.arange(len(new.faces)), 3)
    corner_areas = world_areas(new)[corner_faces, None] + 1e-30

    def on_old(values: Array) -> Array:
        return interpolate(values, old.faces[under], shares)

    def at_vertices(corner_values: Array) -> Array:
        return sum_at_places(new.vertices, new.faces.ravel(), corner_values * corner_areas)

    old_frames, new_frames = _outward_frames(old), _outward_frames(new)
    # Turning the old normals keeps however they were smoothed, and so where the splats stand.
    turns = new_frames[corner_faces] @ old_frames[under].mT
    normals = unit(at_vertices(np.einsum("cij,cj->ci", turns, on_old(old.normals))))
    normals[~normals.any(axis=1), 1] = 1
    growth = float(np.sqrt(world_areas(new).sum() / world_areas(old).sum()))
    new = replace(new, normals=normals.astype(np.float32), height=old.height * growth)

    rig = model.rig
    if rig is not None:
        weights = weight_matrix(rig.skin, len(rig.skeleton.names)).toarray()
        rig = replace(rig, skin=quantise_skin(at_vertices(on_old(weights)), PROXY_WEIGHT))
        rig = _move_joints(rig, on_old(old.vertices), new.vertices[new.faces.ravel()], growth)
    shell = _rehome(rehome_strays(model.shell), new, old_frames, new_frames)
    return replace(model, shell=shell, rig=rig)


def _bare_proxy(vertices: Array, uvs: Array, faces: Array) -> Proxy:
    """Without the triangles that have no room in the layout, and as yet without normals."""
    uvs = uvs.astype(np.float32)
    faces = faces[uv_areas(uvs[faces]) != 0]
    if not len(faces) or not area_vectors(vertices[faces]).any():
        raise InkwalkError("The mesh has no area, in space or in its UVs. Export it again.")
    used, faces = np.unique(faces, return_inverse=True)
    vertices = vertices[used].astype(np.float32)
    return Proxy(vertices, np.zeros_like(vertices), uvs[used], faces.astype(np.int32), 1.0)


def _check_layout(old: Proxy, new: Proxy) -> None:
    overlap = _overlap(old, new)
    if overlap >= LEAST_OVERLAP:
        return
    if _overlap(old, replace(new, uvs=new.uvs * [1, -1] + [0, 1])) >= LEAST_OVERLAP:
        raise InkwalkError("The mesh's UV layout is the model's upside down. Flip its V.")
    raise InkwalkError(
        f"The mesh's UV layout is not the model's: they overlap by only {overlap:.0%}. "
        "Edit the proxy.obj from `inkwalk unpack`, and keep its UVs."
    )


def _overlap(one: Proxy, other: Proxy) -> float:
    """The lesser share of either layout that lies on the other."""
    shares = []
    for over, under in ((one, other), (other, one)):
        corners = over.uvs[over.faces]
        covered = locate(under, corners.mean(axis=1))[1] <= UV_ROUNDING
        shares.append(float(np.average(covered, weights=np.abs(uv_areas(corners)))))
    return min(shares)


def _outward_frames(proxy: Proxy) -> Float[Array, "faces 3 3"]:
    """With the third axis facing out, so that a mirrored mesh mirrors what it carries."""
    frames = triangle_frames(proxy)
    frames[..., 2] *= np.sign(uv_areas(proxy.uvs[proxy.faces]))[:, None]
    return frames


def _rehome(shell: Shell, new: Proxy, old_frames: Array, new_frames: Array) -> Shell:
    """Each splat keeps its (u, v, w), in the triangle that now holds its part of its old home."""
    old = shell.proxy
    shares = held_inside(barycentrics(old, shell.homes, shell.splats.means[:, :2]), INSET)
    homes = locate(new, interpolate(old.uvs, old.faces[shell.homes], shares))[0]
    moves, choices = np.unique(
        shell.homes.astype(np.int64) * len(new.faces) + homes, return_inverse=True
    )
    before, after = np.divmod(moves, len(new.faces))
    turns = new_frames[after] @ old_frames[before].mT
    return Shell(new, homes, turn_colours(shell.splats, turns, choices))


def _move_joints(rig: Rig, before: Array, after: Array, growth: float) -> Rig:
    """Each joint goes where the surface around it went, and its motions turn as that did."""
    joints = rig.skeleton.rest_positions
    moved, turns = np.empty_like(joints), np.empty((len(joints), 3, 3))
    for index, joint in enumerate(joints):
        squares = np.square(before - joint, dtype=np.float64).sum(axis=1)
        pulls = 1 / (squares + np.quantile(squares, NEIGHBOURHOOD) + 1e-30) ** 2
        start, end = (np.average(points, axis=0, weights=pulls) for points in (before, after))
        left, _, right = np.linalg.svd((pulls[:, None] * (after - end)).T @ (before - start))
        turns[index] = left @ right
        moved[index] = end + growth * turns[index] @ (joint - start)
    # A mirror reverses the sense of a rotation.
    axis_turns = turns * np.linalg.det(turns)[:, None, None]
    clips = {}
    for name, clip in rig.clips.items():
        quats = clip.rotations_xyzw.copy()
        quats[..., :3] = np.einsum("jab,fjb->fja", axis_turns, quats[..., :3])
        roots = moved[0] + growth * (clip.root_positions - joints[0]) @ turns[0].T
        clips[name] = replace(clip, rotations_xyzw=quats, root_positions=roots)
    return Rig(replace(rig.skeleton, rest_positions=moved), rig.skin, clips)
