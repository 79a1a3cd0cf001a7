"""A person's head, hair and hat, shaped from the drawn outline and not from the template."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial.transform import Rotation
from skimage.morphology import medial_axis

from inkwalk.arrays import Array, Mask
from inkwalk.hero.complexion import FURTHEST_HAIR, LEAST_HAT_ODDS
from inkwalk.hero.drawing import Drawing, distance_inside, sample
from inkwalk.hero.head_view import HeadView
from inkwalk.hero.mesh import Topology, contour
from inkwalk.hero.surface import Ellipsoids, grid_points
from inkwalk.ink.rasters import ramp

PLAN_STEP = 1 / 20
"""The pixel, in head radii, of the upright plan on which the outline is measured."""
HEAD_VERTICES = 6000
SWEEP = 0.9
"""How far back loose hair trails, for each radius that it streams out."""
PLAIN_JAW = ((0, -0.1, 0.05, 0.88), (0, -0.68, 0.3, 0.52))
"""Balls (x, y, z, radius) from the cheeks to the chin."""
PLAIN_SKULL, PLAIN_WIDTH = 1.05, 0.92
"""The reach in head radii, and the width over the depth, of a head that is too small to trace."""
SURE_HAT = 0.7
LEAST_HAT = 0.15
"""Of the head's area."""


@dataclass(frozen=True)
class Head:
    vertices: Float[Array, "vertices 3"]
    topology: Topology
    hat: Float[Array, " vertices"]
    """How much of each vertex is hat."""
    chin: float
    """Its height."""


def shape_head(view: HeadView, drawing: Drawing) -> Head:
    """Balls inscribed in the outline for skull and hair, and discs about its axis for a hat."""
    steps = np.arange(-FURTHEST_HAIR - 0.1, FURTHEST_HAIR + 0.1, PLAN_STEP)
    plan = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1)
    soft = cv2.GaussianBlur(view.mask.astype(np.float32), (0, 0), 0.05 * view.radius)
    outline = (view.plan(soft, plan) > 0.5) | (np.linalg.norm(plan, axis=2) < 0.5)
    hat_odds = view.plan(drawing.odds("hat"), plan)
    hat = outline & (hat_odds > LEAST_HAT_ODDS) & (plan[..., 1] > 0)
    hat &= hat.sum() > LEAST_HAT * outline.sum()
    if view.shows_face and not view.legible:  # Its tracing is no better than its face.
        hat &= hat.any() and hat_odds[hat].mean() > SURE_HAT
        long_hair = (plan[..., 1] < 0) & (view.plan(drawing.odds("hair"), plan) > 0.5)
        outline &= hat | long_hair | (np.linalg.norm(plan, axis=2) < PLAIN_SKULL)
    balls = _balls(view, drawing, plan, outline & ~(hat & (plan[..., 1] > 0.9)))
    solids = [balls, _hat_discs(view, plan[hat])] if hat.any() else [balls]

    # A round head's area is four times its outline's, and a voxel face makes 1.6 vertices.
    voxel = float(np.sqrt(1.6 * 4 * outline.sum() * PLAN_STEP**2 / HEAD_VERTICES))
    vertices, topology = _union(solids, view, voxel)
    vertices = _with_nose(topology.relax(vertices), view, drawing)

    hatted = np.zeros(len(vertices))
    if hat.any():
        hatted = ramp(solids[1].distances(vertices), 1.5 * voxel, 0.5 * voxel)
    if not view.legible:
        vertices[:, 0] *= PLAIN_WIDTH
    under_face = (np.abs(vertices[:, 0]) < 0.3) & (vertices[:, 2] > 0)
    chin = float(np.clip(vertices[under_face, 1].min(initial=0), -1.9, -0.7))
    return Head(vertices, topology, hatted, chin)


def _union(solids: list[Ellipsoids], view: HeadView, voxel: float) -> tuple[Array, Topology]:
    """One piece round the solids, made as symmetric as the drawing allows."""
    corners = np.concatenate([solid.bounds(3 * voxel) for solid in solids])
    reach = np.abs(corners[:, 0]).max()
    low, high = corners.min(axis=0), corners.max(axis=0)
    low[0], high[0] = -reach, reach
    grid = grid_points(low, high, voxel)
    distances = np.min([solid.distances(grid) for solid in solids], axis=0)
    # The far half of a turned head is the near half again, as far as the outline allows.
    beyond = (distance_inside(~view.mask) - distance_inside(view.mask)) / view.radius
    outside = sample(beyond, view.places(grid.reshape(-1, 3))).reshape(distances.shape)
    distances = np.minimum(distances, np.maximum(distances[::-1], outside))
    distances = ndimage.gaussian_filter(distances.clip(-3 * voxel, 3 * voxel), 0.7)
    pieces = ndimage.label(distances < 0)[0]
    distances[(pieces > 0) & (pieces != np.bincount(pieces.ravel())[1:].argmax() + 1)] = voxel
    return contour(distances, grid[0, 0, 0], voxel)


def _balls(view: HeadView, drawing: Drawing, plan: Array, outline: Mask) -> Ellipsoids:
    spine, radii = medial_axis(outline, return_distance=True, rng=0)
    spine &= radii > 1.5
    (x, y), radii = plan[spine].T, (radii[spine] - 0.4) * PLAN_STEP
    face = ramp(view.plan(drawing.odds("face"), plan[spine]), 0.3, 0.6)
    sin, cos = np.sin(view.yaw), np.cos(view.yaw)
    # What sticks out of a turned head, a ponytail or a nose, lies on its plane of symmetry.
    slope = ramp(abs(sin), 0.2, 0.4) * np.clip(cos / (sin + 1e-9), -0.9, 0.9)
    z = slope * x * ramp(np.abs(x) + radii, 1.1, 1.6)
    # A jaw narrows towards the front of the head, and long hair hangs at the back.
    low = cos * (1 - radii).clip(0) * ramp(y, 0, -0.5)
    z += low * (0.55 * face - 0.45 * (1 - face))
    # Hair that streams out sideways is swept back too, or it would be a flat wing.
    streams = (np.abs(x) > 1) & (x * sin < 0.3 * np.abs(x)) & (face < 0.5)
    z = np.where(streams, np.minimum(z, SWEEP * (1 - np.abs(x))), z)
    centres = Rotation.from_euler("y", -view.yaw).apply(np.column_stack([x, y, z]))
    balls = np.column_stack([centres, radii])
    height = np.clip(view.eye_level, 0, 0.7) * view.legible
    crown = [0, height, 0, 0.93]  # In case the panel cuts it off.
    balls = np.vstack([balls if view.legible else _with_plain_jaw(balls), crown])
    centres, sizes = balls[:, :3], balls[:, 3:]
    turns = np.tile(np.eye(3), (len(centres), 1, 1))
    return Ellipsoids(centres, turns, np.tile(np.maximum(sizes, 0.08), 3))


def _with_plain_jaw(balls: Float[Array, "balls 4"]) -> Float[Array, "others 4"]:
    _, y, z, radii = balls.T
    before_face, under_chin = (z + radii > 1) & (y < 0.4), (y - radii < -1) & (z > -0.2)
    of_skull = np.linalg.norm(balls[:, :3], axis=1) + radii < 1.2 * PLAIN_SKULL
    return np.vstack([balls[~(before_face | under_chin | of_skull)], np.linspace(*PLAIN_JAW, 8)])


def _hat_discs(view: HeadView, points: Float[Array, "points 2"]) -> Ellipsoids:
    def rows_at(tilt: float) -> tuple[Array, Array]:
        across = points @ [np.cos(tilt), np.sin(tilt)]
        return across, np.rint(points @ [-np.sin(tilt), np.cos(tilt)] / PLAN_STEP).astype(int)

    def box_area(tilt: float) -> float:
        across, rows = rows_at(tilt)
        return float(np.ptp(across) * np.ptp(rows) * (1 + 0.3 * abs(tilt)))

    tilt = min(np.linspace(-0.4, 0.4, 17), key=box_area)
    across, rows = rows_at(tilt)
    levels, labels = np.unique(rows, return_inverse=True)
    first, last = (
        f(across, labels, np.arange(len(levels))) for f in (ndimage.minimum, ndimage.maximum)
    )
    middles = ndimage.gaussian_filter1d((first + last) / 2, 2)
    radii = np.maximum((last - first) / 2, 0.08)
    frame = Rotation.from_euler("zy", [tilt, -view.yaw]).as_matrix()
    centres = np.column_stack([middles, levels * PLAN_STEP, np.zeros(len(levels))]) @ frame.T
    shapes = np.column_stack([radii, np.full(len(levels), 0.09), radii])
    return Ellipsoids(centres, np.tile(frame, (len(levels), 1, 1)), shapes)


def _with_nose(vertices: Array, view: HeadView, drawing: Drawing) -> Float[Array, "vertices 3"]:
    """A small bump where the nose is drawn, so that the head has a front from the side."""
    noses = view.upright(drawing.landmarks("nose"))
    if view.legible and (view.in_profile or not view.shows_face):
        return vertices
    height = np.clip(noses[0, 1], -0.8, 0) if len(noses) and view.legible else -0.45
    x, y = vertices[:, 0], vertices[:, 1] - height
    bump = np.exp(-((x / 0.13) ** 2) - (y / np.where(y > 0, 0.22, 0.09)) ** 2)
    return np.asarray(vertices + np.outer(bump * (vertices[:, 2] > 0), [0, 0, 0.12]))
