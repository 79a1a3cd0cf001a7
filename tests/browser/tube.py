"""A small model: a bulging tube, with sheared and shiny splats in its shell."""

import numpy as np

from inkwalk.rig.model import Model
from inkwalk.rig.shell import Proxy, Shell
from inkwalk.splats import Gaussians, unit

ALONG, AROUND = 17, 9
LENGTH = 2.0


def tube_model(count=2500):
    """More splats than a row of the GPU's textures holds."""
    u, v = np.meshgrid(np.linspace(0, 1, ALONG), np.linspace(0, 1, AROUND), indexing="ij")
    u, v = u.ravel(), v.ravel()
    outward = np.column_stack([0 * u, np.cos(2 * np.pi * v), np.sin(2 * np.pi * v)])
    vertices = outward * (0.15 + 0.15 * np.sin(np.pi * u))[:, None] + [0.3, 0.5, -0.2]
    vertices[:, 0] += LENGTH * u
    normals = unit(outward - np.outer(0.25 * np.cos(np.pi * u), [1, 0, 0]))
    firsts = np.arange(ALONG * AROUND).reshape(ALONG, AROUND)[:-1, :-1].reshape(-1, 1, 1)
    faces = (firsts + np.array([[0, 1, AROUND], [1, AROUND + 1, AROUND]])).reshape(-1, 3)
    uvs = np.column_stack([u, v])

    random = np.random.default_rng(3)
    homes = random.integers(len(faces), size=count)
    places = np.einsum("sk,skc->sc", random.dirichlet([1, 1, 1], count), uvs[faces[homes]])
    splats = Gaussians(
        np.column_stack([places, random.normal(0, 0.01, count)]),
        random.normal(size=(count, 3, 3)) * [[0.006], [0.008], [0.002]],
        np.column_stack([places, np.floor(8 * places[:, 0]) % 2]) * 0.6 + 0.2,
        random.uniform(0.5, 1, count),
        random.normal(0, 0.05, (15, 3)) + random.normal(0, 0.01, (count, 15, 3)),
    )
    parts = (part.astype(np.float32) for part in (vertices, normals, uvs))
    return Model(Shell(Proxy(*parts, faces, 1.7), homes, splats))
