"""A small model made without training: a sausage of striped, shiny splats, and a loose bead."""

import numpy as np
from scipy.spatial.transform import Rotation

from inkwalk.rig.attach import attach
from inkwalk.rig.model import Model
from inkwalk.rig.shell import Proxy
from inkwalk.splats import Gaussians, discs, unit

SAUSAGE = ((0, 0, 0), (1.0, 0.25, 0.25), (0.02, 0.02, 0.9, 0.55))
BEAD = ((0.2, 0.34, 0), (0.1, 0.08, 0.08), (0.7, 0.65, 0.25, 0.2))
"""The centre and radii of each part, and the box of its piece of the UV layout."""


def _on_part(part, u, v):
    centre, radii, _ = part
    along, around = np.pi * (0.03 + 0.94 * u), 2 * np.pi * (v % 1)
    ring = np.sin(along)
    ball = np.column_stack([-np.cos(along), ring * np.cos(around), -ring * np.sin(around)])
    return centre + ball * radii, unit(ball / radii)


def sample_proxy(cuts=16):
    vertices, normals, uvs, faces = [], [], [], []
    for part in (SAUSAGE, BEAD):
        u, v = np.mgrid[: cuts + 1, : cuts + 1].reshape(2, -1) / cuts
        corner = np.arange(len(u)).reshape(cuts + 1, -1)[:-1, :-1].reshape(-1, 1)
        quads = corner + np.array([0, cuts + 1, cuts + 2, 0, cuts + 2, 1])
        faces.append(quads.reshape(-1, 3) + len(u) * len(uvs))
        uvs.append(np.column_stack([u, v]) * part[2][2:] + part[2][:2])
        for values, more in zip((vertices, normals), _on_part(part, u, v), strict=True):
            values.append(more)
    floats = (np.vstack(values).astype(np.float32) for values in (vertices, normals, uvs))
    return Proxy(*floats, np.vstack(faces).astype(np.int32), 2.0)


def sample_splats():
    rng = np.random.default_rng(0)
    parts = [
        _on_part(part, *((np.mgrid[:rows, :columns].reshape(2, -1) + 0.5) / [[rows], [columns]]))
        for part, rows, columns in ((SAUSAGE, 110, 60), (BEAD, 14, 20))
    ]
    points, normals = (np.vstack(values) for values in zip(*parts, strict=True))
    means = points + normals * rng.normal(0, 0.004, (len(points), 1))
    colours = 0.5 + 0.3 * np.sin(points * [14, 9, 9])
    flat = discs(means, normals, 0.02, colours)
    axes = Rotation.from_rotvec(rng.normal(0, 0.1, means.shape)).as_matrix() @ flat.axes
    shine = rng.normal(0, 0.08, (1, 15, 3)) + rng.normal(0, 0.02, (len(means), 15, 3))
    return Gaussians(means, axes, colours, np.full(len(means), 0.9), shine)


def sample_model():
    return Model(attach(sample_splats(), sample_proxy()))
