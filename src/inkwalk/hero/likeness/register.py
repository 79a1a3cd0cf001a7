"""Lays a hero exactly over its picture, by nudging its drawn pose and then its shape."""

from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float, Int
from numba import njit
from scipy import ndimage
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.likeness.misses import Misses, edge_misses, joined, marking_misses
from inkwalk.hero.likeness.sitter import face_shares
from inkwalk.hero.placing import with_drawn_pose
from inkwalk.rig.clip import Bones, composed, move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import blend_bones, bones_at, skin_hero, skin_mesh
from inkwalk.rig.source import AS_DRAWN, Source
from inkwalk.rig.triangles import vertex_normals
from inkwalk.splats import Camera, Frame, render
from inkwalk.splats.triples import triple_at

SIDE = 360
POSE_REACHES = (0.09, 0.06, 0.04)
"""Each round's, as a share of the figure's size: the root of its area in the picture, doubled."""
SHAPE_ROUNDS = ((0.04, 0.022), (0.025, 0.011))
"""Each round's reach, and the width of the bulges that it may make."""
FURTHEST_PUSH = (0.012, 0.006)
"""In each round, on the body and on the face. More would stand up as a lump."""
HOLD_PLACE, HOLD_TURN, HOLD_TOGETHER = 0.05, 0.25, 3.0
"""Against a pixel of edge: a bone's shift, its turn and growth, and a gap at its joint."""
BONE_LEVER = 0.2
"""The length, as a share of the figure's size, at whose end a bone's turn is measured."""
HOLD_SHAPE = 0.15
"""As a share of the pull of an unbroken edge."""
FEATURES_FIRST = 6.0
"""A head that met its outline at the cost of its eyes would be painted a second pair."""
RIM_FACING = 0.6


def register(hero: Hero, source: Source, goal: Float[Array, "height width 4"]) -> Hero:
    """The pose takes up all that it can, since only the picture shows it."""
    shrink = SIDE / max(goal.shape[:2])
    goal = cv2.resize(
        goal,
        None,
        fx=max(shrink, 1 / goal.shape[1]),
        fy=max(shrink, 1 / len(goal)),
        interpolation=cv2.INTER_AREA,
    )
    camera = replace(source.drawing_camera.scaled(shrink), size=goal.shape[1::-1])
    size = 2 * float(np.sqrt(goal[..., 3].sum())) + 1
    bones = bones_at(hero, AS_DRAWN, 0)
    for reach in POSE_REACHES:
        misses, vertices = measure(hero, bones, camera, goal, reach * size)
        bones = composed(_nudges(hero, bones, camera, misses, vertices, size), bones)
    for reach, width in SHAPE_ROUNDS:
        misses, vertices = measure(hero, bones, camera, goal, reach * size)
        hero = _pushed(hero, bones, camera, misses, vertices, size, width)
    return with_drawn_pose(hero, bones, source)


def measure(
    hero: Hero, bones: Bones, camera: Camera, goal: Array, reach: float
) -> tuple[Misses, Int[Array, " misses"]]:
    """The misses, and the vertex of the mesh at each."""
    frame = render(skin_hero(hero, bones, camera.eye), camera)
    edges = edge_misses(frame.alpha > 0.5, goal[..., 3] > 0.5, reach)
    markings = marking_misses(frame, goal)
    vertices = skin_mesh(hero.mesh, bones)
    pixels, depths = camera.project(vertices)
    facing = vertex_normals(vertices, hero.mesh.faces) @ camera.world_from_camera[:3, 2]
    on_edges = KDTree(
        np.column_stack([pixels - 0.5, 6 * (np.abs(facing) - RIM_FACING).clip(0)])
    ).query(np.pad(edges.pixels, ((0, 0), (0, 1))))[1]
    per_metre = pixels_per_metre(camera)
    seen = np.column_stack([markings.pixels, per_metre * _depths_at(frame, markings.pixels)])
    on_markings = KDTree(np.column_stack([pixels - 0.5, per_metre * depths])).query(seen)[1]
    care = np.interp(face_shares(hero, hero.mesh.skin)[on_markings], (0, 1), (1, FEATURES_FIRST))
    return joined(edges, replace(markings, weights=care * markings.weights)), np.r_[
        on_edges, on_markings
    ]


def pixels_per_metre(camera: Camera) -> float:
    return camera.focal / float(camera.project(np.zeros((1, 3)))[1][0])


def _depths_at(frame: Frame, pixels: Array) -> Array:
    columns, rows = pixels.astype(int).T
    return frame.depth[rows, columns]


def _nudges(
    hero: Hero, bones: Bones, camera: Camera, misses: Misses, vertices: Array, size: float
) -> Bones:
    """For each bone, the shift, turn and growth in the picture's plane that best end the misses."""
    skeleton, skin = hero.skeleton, hero.mesh.skin
    count = len(skeleton.names)
    joints = move_points(bones, skeleton.rest_positions)
    pivots = camera.project(joints)[0] - 0.5
    lever = BONE_LEVER * size

    def slopes(places: Array, directions: Array, of: Array) -> Array:
        """How far each place moves in its direction with the four unknowns of a bone."""
        (x, y), (u, v) = ((places - pivots[of]) / lever).T, directions.T
        rows = np.zeros((len(places), count, 4))
        rows[np.arange(len(places)), of] = np.column_stack([u, v, u * x + v * y, v * x - u * y])
        return rows.reshape(-1, 4 * count)

    shares = skin.shares[vertices]
    by_bone = [slopes(misses.pixels, misses.directions, of) for of in skin.joints[vertices].T]
    rows = np.einsum("mk,kmu->mu", shares, by_bone)
    children, ways = np.arange(1, count).repeat(2), np.tile(np.eye(2), (count - 1, 1))
    gaps = slopes(pivots[children], ways, children)
    gaps -= slopes(pivots[children], ways, skeleton.parents[children])
    holds = np.diag(np.tile([HOLD_PLACE, HOLD_PLACE, 4 * HOLD_TURN, HOLD_TURN], count))
    weighted = rows.T * misses.weights
    system = weighted @ rows + HOLD_TOGETHER * gaps.T @ gaps + holds
    right, down, growth, turn = np.linalg.solve(system, weighted @ misses.lengths).reshape(-1, 4).T

    growth, turn = (1 + growth / lever).clip(0.8, 1.25), (turn / lever).clip(-0.5, 0.5)
    axes = camera.world_from_camera[:3, :3]
    in_plane = np.zeros((count, 3, 3))
    in_plane[:, 0, 0] = in_plane[:, 1, 1] = np.cos(turn)
    in_plane[:, 0, 1], in_plane[:, 1, 0], in_plane[:, 2, 2] = np.sin(turn), -np.sin(turn), 1
    linear = growth[:, None, None] * (axes @ in_plane @ axes.T)
    shifts = np.column_stack([right, -down]) @ axes[:, :2].T / pixels_per_metre(camera)
    return np.dstack([linear, joints + shifts - np.matvec(linear, joints)])


def _pushed(
    hero: Hero,
    bones: Bones,
    camera: Camera,
    misses: Misses,
    vertices: Array,
    size: float,
    width: float,
) -> Hero:
    """The hero at rest, bent by one smooth field, so that its pieces stay joined."""
    mesh, splats = hero.mesh, hero.splats
    metres = 1 / pixels_per_metre(camera)
    furthest = size * np.interp(face_shares(hero, mesh.skin)[vertices], (0, 1), FURTHEST_PUSH)
    lengths = misses.lengths.clip(-furthest, furthest) * metres
    pushes = (misses.directions * [1, -1] * lengths[:, None]) @ camera.world_from_camera[:3, :2].T
    maps = blend_bones(bones, mesh.skin)[vertices, :, :3]
    # A blend of opposed bones has no inverse; its transpose pushes less there, as it should.
    pushes = np.vecmat(pushes, maps) / np.maximum((maps**2).sum(axis=(1, 2)) / 3, 0.5)[:, None]

    voxel = max(width * size * metres, float(np.ptp(mesh.vertices, axis=0).max()) / 160)
    origin = mesh.vertices.min(axis=0) - 3 * voxel
    shape = np.ceil(np.ptp(mesh.vertices, axis=0) / voxel).astype(int) + 7
    cells = np.rint((mesh.vertices[vertices] - origin) / voxel).astype(int)
    sums = np.zeros((4, *shape), np.float32)
    votes = np.column_stack([pushes, np.ones(len(pushes))]) * misses.weights[:, None]
    np.add.at(np.moveaxis(sums, 0, -1), tuple(cells.T), votes)
    sums = ndimage.gaussian_filter(sums, 1, axes=(1, 2, 3), truncate=3)
    unbroken = voxel / metres / (2 * np.pi)
    field = sums[:3] / (sums[3] + HOLD_SHAPE * unbroken)

    slopes = np.stack(np.gradient(field, voxel, axis=(1, 2, 3)), axis=1).reshape(9, *shape)
    volume = np.stack([*field, *slopes], axis=-1, dtype=np.float32)
    at_splats, at_corners = (
        _trilinear(volume, ((points - origin) / voxel).astype(np.float32))
        for points in (splats.means, mesh.vertices)
    )
    stretch = np.eye(3, dtype=np.float32) + at_splats[:, 3:].reshape(-1, 3, 3)
    floor = np.array([-np.inf, 0, -np.inf], np.float32)
    means = np.maximum(splats.means + at_splats[:, :3], floor)
    corners = np.maximum(mesh.vertices + at_corners[:, :3], floor)
    return replace(
        hero,
        splats=replace(splats, means=means, axes=stretch @ splats.axes),
        mesh=replace(mesh, vertices=corners.astype(np.float32)),
    )


@njit(cache=True, fastmath=True, nogil=True)
def _trilinear(volume: Float[Array, "x y z channels"], places: Float[Array, "points 3"]) -> Array:
    """Zero outside the volume."""
    values = np.zeros((len(places), volume.shape[3]), np.float32)
    for point in range(len(places)):
        x, y, z = triple_at(places, point, 0)
        wide, high, deep, _ = volume.shape
        if not (0 <= x < wide - 1 and 0 <= y < high - 1 and 0 <= z < deep - 1):
            continue
        for corner in range(8):
            i, j, k = int(x) + corner // 4, int(y) + corner // 2 % 2, int(z) + corner % 2
            weight = np.float32((1 - abs(x - i)) * (1 - abs(y - j)) * (1 - abs(z - k)))
            for channel in range(volume.shape[3]):
                values[point, channel] += weight * volume[i, j, k, channel]
    return values
