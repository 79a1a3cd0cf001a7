"""The colours of a model's surface, for meshes and pictures that cannot change with the view."""

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.rig.shell import Shell
from inkwalk.rig.triangles import barycentrics, held_inside, sum_at_places
from inkwalk.splats.harmonics import harmonic_basis


def face_on_colours(shell: Shell) -> Float[Array, "splats 3"]:
    """Base colours alone are a mean over all sides, including those that no camera saw."""
    splats, colours = shell.splats, shell.splats.colours
    if count := splats.harmonics.shape[1]:
        basis = harmonic_basis(-shell.proxy.normals[shell.proxy.faces].sum(axis=1), count)
        colours = colours + np.einsum("sk,skc->sc", basis[shell.homes], splats.harmonics)
    return colours.clip(0, 1)


def vertex_colours(shell: Shell) -> Float[Array, "vertices 3"]:
    """The mean colour of the splats around each vertex, or of the nearest vertex that has some."""
    proxy, splats = shell.proxy, shell.splats
    shares = held_inside(barycentrics(proxy, shell.homes, splats.means[:, :2]))
    nearest_corners = proxy.faces[shell.homes, shares.argmax(axis=1)]
    cover = splats.opacities * np.square(splats.axes[:, :2], dtype=np.float64).sum(axis=(1, 2))
    tallies = np.column_stack([face_on_colours(shell), np.ones(len(splats))])
    sums = sum_at_places(proxy.vertices, nearest_corners, tallies * (cover[:, None] + 1e-30))
    covered = np.flatnonzero(sums[:, 3] > 0)
    sums = sums[covered[KDTree(proxy.vertices[covered]).query(proxy.vertices)[1]]]
    return np.asarray(sums[:, :3] / sums[:, 3:])
