"""Moves a shell with its proxy. Places and shapes follow by themselves; harmonics must turn."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int
from numba import prange

from inkwalk.arrays import Array
from inkwalk.rig.shell import LIFT, POINT_U, POINT_V, Proxy, Shell
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.harmonics import harmonic_basis

RAYS = np.random.default_rng(0).normal(size=(12, 3)).astype(np.float32)
"""Colours along these fix the seven coefficients of the highest degree, with room to spare."""


def deform_shell(shell: Shell, proxy: Proxy) -> Shell:
    """The same splats on `proxy`, whose triangles and UVs are those of the shell's own."""
    turns = triangle_frames(proxy) @ triangle_frames(shell.proxy).mT
    return Shell(proxy, shell.homes, turn_colours(shell.splats, turns, shell.homes))


def triangle_frames(proxy: Proxy) -> Float[Array, "faces 3 3"]:
    """The rotation nearest to each triangle's map from (u, v) to the world."""
    prisms = proxy.prisms
    along_u, along_v = prisms[:, POINT_U:POINT_V], prisms[:, POINT_V:LIFT]
    normals = unit(np.cross(along_u, along_v))
    tangents = unit(along_u + np.cross(along_v, normals))
    return np.stack([tangents, np.cross(normals, tangents), normals], axis=2)


def turn_colours(
    splats: Gaussians, turns: Float[Array, "turns 3 3"], choices: Int[Array, " splats"]
) -> Gaussians:
    """Each splat now shows along `turns[choice] @ ray` the colour that it showed along `ray`."""
    count = splats.harmonics.shape[1]
    if count == 0:
        return splats
    rays = (RAYS @ turns.astype(np.float32)).reshape(-1, 3)
    seen = harmonic_basis(rays, count).reshape(len(turns), len(RAYS), count)
    basis, turned = harmonic_basis(RAYS, count), np.empty_like(splats.harmonics)
    # A turn mixes only the coefficients of one degree.
    for first, end in ((0, 3), (3, 8), (8, 15)):
        if end <= count:
            mixings = np.linalg.pinv(basis[:, first:end]) @ seen[..., first:end]
            _mix_degree(mixings, choices, first, splats.harmonics, turned)
    return replace(splats, harmonics=turned)


@parallel_kernel(fastmath=True)
def _mix_degree(mixings: Array, choices: Array, first: int, old: Array, new: Array) -> None:
    for i in prange(len(choices)):
        choice = choices[i]
        for row in range(mixings.shape[1]):
            red = green = blue = np.float32(0)
            for column in range(mixings.shape[2]):
                share = mixings[choice, row, column]
                red += share * old[i, first + column, 0]
                green += share * old[i, first + column, 1]
                blue += share * old[i, first + column, 2]
            new[i, first + row, 0], new[i, first + row, 1] = red, green
            new[i, first + row, 2] = blue
