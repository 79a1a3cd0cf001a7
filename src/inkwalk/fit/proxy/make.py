"""From a short free fit to a proxy: depth maps, fused, simplified and unwrapped."""

import numpy as np

from inkwalk.fit.proxy.depths import depth_maps, seen_points
from inkwalk.fit.proxy.fusion import fuse
from inkwalk.fit.proxy.simplify import simplify
from inkwalk.fit.proxy.unwrap import unwrap
from inkwalk.rig.shell import Proxy
from inkwalk.splats import Camera, Gaussians

OVERSAMPLING = 10
"""Fused triangles for each one that is kept: enough for a thin part to be a voxel thick."""


def make_proxy(splats: Gaussians, cameras: list[Camera], faces: int) -> Proxy:
    """About `faces` triangles. The mesh is open where no camera looked."""
    maps = depth_maps(splats, cameras)
    fused, coarseness = fuse(maps, seen_points(maps), OVERSAMPLING * faces)
    mesh, normals = simplify(fused, coarseness, faces).with_normals()
    corner_uvs, height = unwrap(mesh)
    corners = np.column_stack([mesh.faces.ravel(), corner_uvs.reshape(-1, 2).astype(np.float32)])
    distinct, index = np.unique(corners, axis=0, return_inverse=True)
    origins = distinct[:, 0].astype(np.intp)
    return Proxy(
        mesh.vertices[origins].astype(np.float32),
        normals[origins].astype(np.float32),
        distinct[:, 1:].astype(np.float32),
        index.reshape(-1, 3).astype(np.int32),
        height,
    )
