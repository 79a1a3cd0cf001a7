"""A person's head as one solid: skull, nose, ears, hair and hat."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Vector
from inkwalk.hero.people.head_study import HeadStudy
from inkwalk.hero.people.head_view import PLAN_STEP, on_plan, plan_depth
from inkwalk.hero.people.headgear import bumps, hair_cover, hat_discs, mane
from inkwalk.hero.people.skull import HAIR_THICKNESS, NOSE_LENGTH, Skull
from inkwalk.hero.surfaces.mesh import Topology, contour
from inkwalk.hero.surfaces.surface import Ellipsoids, grid_points
from inkwalk.ink.rasters import ramp

HEAD_VERTICES = 5200
EAR = (0.075, 0.2, 0.135)
"""Its radii on a face of unit length."""
EAR_FLARE = 0.55
MIRRORED_HAIR = 0.3
"""Whatever stands further off the skull is a tail, a bow or a slip, and there is only one."""


@dataclass(frozen=True)
class Head:
    vertices: Float[Array, "vertices 3"]
    topology: Topology
    hair: Float[Array, " vertices"]
    """How far each vertex is within the hairline."""
    hat: Float[Array, " vertices"]
    """How much of each vertex is hat."""


def ear_place(skull: Skull) -> Vector:
    """The middle of the left ear."""
    level = skull.eye_level - 0.12 * skull.face_length
    width, _, middle = skull.ring(level)
    return np.array([width + 0.01, level, middle - 0.1])


def shape_head(study: HeadStudy) -> Head:
    view, plan, skull = study.view, study.plan, study.skull
    # A round head's area is four times its outline's, and a voxel face makes 1.6 vertices.
    voxel = float(np.sqrt(1.6 * 4 * plan.outline.sum() * PLAN_STEP**2 / HEAD_VERTICES))
    hair, hat = mane(view, plan, skull), hat_discs(view, plan) if plan.hat.any() else None
    features = [each for each in (_features(study), bumps(view, plan, skull)) if each]
    corners = [solid.bounds(3 * voxel) for solid in (hair, hat, *features) if solid]
    box = np.vstack([*corners, [-1.3, skull.chin - 0.2, -1.3], [1.3, skull.crown + 0.25, 1.4]])
    low, high = box.min(axis=0), box.max(axis=0)
    high[0] = max(high[0], -low[0])
    low[0] = -high[0]
    grid = grid_points(low, high, voxel)
    points, shape = grid.reshape(-1, 3), grid.shape[:3]
    outside = -on_plan(plan_depth(plan.figure), points @ view.upright_from_head.T).reshape(shape)

    bare = skull.distances(grid, voxel)
    locks = hair.distances(grid)
    # The far half of a turned head is the near half again, as far as the outline allows.
    mirrored = np.maximum.reduce([locks[::-1], outside, bare - MIRRORED_HAIR])
    locks = np.maximum(np.minimum(locks, mirrored), outside - 0.03)
    cover = hair_cover(points, skull, view, plan).reshape(shape)
    locks = np.maximum(np.minimum(locks, bare - HAIR_THICKNESS), -cover)
    for feature in features:
        bare = _blended(bare, feature.distances(grid), 0.05)
    distances = np.minimum(np.minimum(bare, locks), hat.distances(grid) if hat else 1)
    vertices, topology = _largest_piece(distances, grid[0, 0, 0], voxel)

    def at_vertices(field: Array) -> Array:
        places = (vertices - grid[0, 0, 0]).T / voxel
        return np.asarray(ndimage.map_coordinates(field, places, order=1))

    # Whatever stands clear of the skin is hair, even at the hairline's very edge.
    hairy = at_vertices(cover + 0.1 * ramp(bare, 0.03, 0.08))
    hatted = ramp(hat.distances(vertices), 1.5 * voxel, 0.5 * voxel) if hat else 0 * hairy
    return Head(vertices, topology, hairy, hatted)


def _features(study: HeadStudy) -> Ellipsoids | None:
    """A nose from bridge to tip, and ears unless hair hides them."""
    view, plan, skull = study.view, study.plan, study.skull
    if view.blank:
        return None
    size = float(np.clip(skull.face_length, 0.65, 1.1))
    bridge = skull.on_face(0, skull.nose_level + 0.3 * size) - [0, 0, 0.09]
    tip = skull.on_face(0, skull.nose_level) + np.array([0, 0, (1.2 * NOSE_LENGTH - 0.07) * size])
    centres = np.linspace(bridge, tip, 7)
    radii = np.linspace([0.06, 0.08, 0.08], np.array([0.1, 0.075, 0.09]) * size, 7)
    turns = np.tile(np.eye(3), (7, 1, 1))
    ears = ear_place(skull) * [[1, 1, 1], [-1, 1, 1]]
    if (plan.hair | plan.hat).any() and hair_cover(ears, skull, view, plan).min() < 0.05:
        flares = Rotation.from_euler("y", [[-EAR_FLARE], [EAR_FLARE]]).as_matrix()
        centres, turns = np.vstack([centres, ears]), np.vstack([turns, flares])
        radii = np.vstack([radii, np.tile(np.multiply(EAR, max(size, 0.9)), (2, 1))])
    return Ellipsoids(centres, turns, radii)


def _blended(first: Array, second: Array, fillet: float) -> Array:
    overlap = np.maximum(fillet - np.abs(first - second), 0)
    return np.asarray(np.minimum(first, second) - overlap**2 / (4 * fillet))


def _largest_piece(distances: Array, origin: Vector, voxel: float) -> tuple[Array, Topology]:
    distances = ndimage.gaussian_filter(distances.clip(-2 * voxel, 2 * voxel), 0.55)
    pieces = ndimage.label(distances < 0)[0]
    solid = ndimage.binary_fill_holes(pieces == np.bincount(pieces.ravel())[1:].argmax() + 1)
    distances = np.where(solid, -1, 1) * np.abs(distances)
    vertices, topology = contour(distances, origin, voxel)
    return topology.relax(vertices), topology
