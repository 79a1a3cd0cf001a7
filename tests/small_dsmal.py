"""A small file with D-SMAL's layout, made from our own body."""

import pickle
import sys
import types
from unittest import mock

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.dsmal.dog import NAMES
from inkwalk.hero.surfaces.surface import BEAD_DENSITY, body_surface

PARENTS = [2**32 - 1, *range(6), 6, 7, 8, 9, 6, 11, 12, 13, 6, 15, 0, 17, 18, 19, 0, 21, 22, 23]
PARENTS += [0, *range(25, 31), 16, 16, 16]
BETWEEN = {
    "pelvis": ("hips", "spine"),
    "back": ("spine", "spine_2"),
    "ribs": ("spine_2", "chest"),
    "tail_7": ("tail_6", "tail_5"),
}


def small_dsmal():
    """Its fields, with x ahead, y to the left and z up. Shape 0 makes it wider."""
    body = body_model("quadruped")
    posed = body.pose(body.shape(), body.rest_pose, density=BEAD_DENSITY)
    surface = body_surface(body, posed, 2000)
    at = dict(zip(body.joint_names, posed.joint_positions, strict=True))
    for name, (near, far) in BETWEEN.items():
        at[name] = at[near] + (-0.3 if name == "tail_7" else 0.5) * (at[far] - at[near])
    weights = np.zeros((surface.topology.size, len(NAMES)))
    for joint, shares in enumerate(surface.weights.T):
        while body.joint_names[joint] not in NAMES:
            joint = body.parents[joint]
        weights[:, NAMES.index(body.joint_names[joint])] += shares
    regressor = np.zeros(weights.T.shape)
    for row, name in zip(regressor, NAMES, strict=True):
        near = KDTree(surface.vertices).query(at[name], 200)[1]
        row[near] = np.linalg.pinv(np.c_[surface.vertices[near], np.ones(200)].T) @ [*at[name], 1]
    template = 0.6 * surface.vertices[:, [2, 0, 1]]
    return {
        "v_template": template,
        "f": surface.topology.faces.astype(np.uint32),
        "shapedirs": 0.1 * template[:, :, None] * np.eye(3)[[1, 0, 2]].T,
        "posedirs": np.zeros((len(template), 3, 306), np.float16),
        "J_regressor": sparse.csc_matrix(regressor),
        "weights": weights,
        "kintree_table": np.array([PARENTS, range(len(NAMES))], np.uint32),
    }


def write_dsmal(fields, path, protocol=2):
    """As chumpy would pickle it, though chumpy is not installed."""
    chumpy = types.ModuleType("chumpy.ch")
    chumpy.Ch = type("Ch", (), {"__module__": "chumpy.ch"})
    shapes = chumpy.Ch()
    shapes.x, shapes._dirty_vars = fields["shapedirs"], set()
    with mock.patch.dict(sys.modules, {"chumpy": chumpy, "chumpy.ch": chumpy}):
        path.write_bytes(pickle.dumps({**fields, "shapedirs": shapes}, protocol))
    return path
