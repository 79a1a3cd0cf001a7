"""What a full hero is to look like: a textured mesh or splats, in any axes, size and stance."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgba, Transform
from inkwalk.errors import InkwalkError
from inkwalk.rig.asset import Asset, load_asset
from inkwalk.rig.clip import move_points
from inkwalk.rig.glb_parts import read_file
from inkwalk.rig.mesh_picture import SAMPLES, cast_rays, draw_mesh
from inkwalk.splats import Camera, Gaussians, load_splats, render, unit
from inkwalk.splats.gaussians import even_directions
from inkwalk.splats.gltf_json import GLB_MAGIC
from inkwalk.splats.khr import SPLATTING

SCANS, SCAN_SIZE, SCAN_DISTANCE, SCAN_DEGREES = 18, (176, 176), 3.0, 26.0
"""The views in which the surface of a reference one unit long is found."""
LEAST_FACING = 0.35
"""A steeper patch of a depth picture is more likely a step between two parts."""
STRAYS = 0.002
"""The share of the splats that may float far from the figure, on each side."""
FEWEST_POINTS = 500


@dataclass(frozen=True)
class Scan:
    """Points spread over what can be seen of a surface."""

    points: Float[Array, "points 3"]
    normals: Float[Array, "points 3"]
    colours: Float[Array, "points 3"]

    def __getitem__(self, chosen: Array | slice) -> "Scan":
        return Scan(self.points[chosen], self.normals[chosen], self.colours[chosen])

    def transformed(self, similarity: Transform) -> "Scan":
        normals = unit(self.normals @ similarity[:3, :3].T)
        return Scan(move_points(similarity[:3], self.points), normals, self.colours)


@dataclass(frozen=True)
class MeshReference:
    asset: Asset

    def bounds(self) -> Float[Array, "2 3"]:
        return np.quantile(self.asset.vertices, [0, 1], axis=0)

    def transformed(self, similarity: Transform) -> "MeshReference":
        vertices = move_points(similarity[:3], self.asset.vertices)
        return MeshReference(replace(self.asset, vertices=vertices))

    def picture(self, camera: Camera, rough: bool = False) -> Rgba:
        asset, samples = self.asset, 2 if rough else SAMPLES
        return draw_mesh(asset.vertices, asset.faces, asset.colours_at, camera, samples)

    def depths(self, camera: Camera) -> Float[Array, "height width"]:
        hits = cast_rays(self.asset.vertices, self.asset.faces, camera)
        depths = np.full(camera.size[::-1], np.nan)
        depths.flat[hits.pixels] = hits.depths
        return depths


@dataclass(frozen=True)
class SplatReference:
    splats: Gaussians

    def bounds(self) -> Float[Array, "2 3"]:
        solid = self.splats.opacities >= np.median(self.splats.opacities)
        return np.quantile(self.splats.means[solid], [STRAYS, 1 - STRAYS], axis=0)

    def transformed(self, similarity: Transform) -> "SplatReference":
        return SplatReference(self.splats.transformed(similarity))

    def picture(self, camera: Camera, rough: bool = False) -> Rgba:
        return render(self.splats, camera).rgba()

    def depths(self, camera: Camera) -> Float[Array, "height width"]:
        frame = render(self.splats, camera)
        return np.where(frame.alpha > 0.5, cv2.medianBlur(frame.depth, 3), np.nan)


Reference = MeshReference | SplatReference


def load_reference(path: Path) -> Reference:
    """One unit long, about the origin. A GLB that holds splats stands for them."""
    content = read_file(path)
    is_gltf = content.startswith(GLB_MAGIC) or path.suffix.lower() == ".gltf"
    reference: Reference
    if is_gltf and SPLATTING.encode() not in content:
        reference = MeshReference(load_asset(path))
    else:
        reference = SplatReference(load_splats(path))
    low, high = reference.bounds()
    if not (span := float((high - low).max())):
        raise InkwalkError(f"{path} shows no figure. Choose a mesh or splats of the hero.")
    normalised = np.diag([1 / span] * 3 + [1])
    normalised[:3, 3] = -(low + high) / 2 / span
    return reference.transformed(normalised)


def scan(reference: Reference) -> Scan:
    """Of a reference as it is loaded, in a random order."""
    parts = []
    for direction in even_directions(SCANS):
        camera = Camera.looking_at(SCAN_DISTANCE * direction, (0, 0, 0), SCAN_SIZE, SCAN_DEGREES)
        pixels = np.indices(SCAN_SIZE)[::-1].reshape(2, -1).T + 0.5
        rays = camera.rays(pixels).reshape(*SCAN_SIZE, 3)
        points = camera.eye + rays * reference.depths(camera)[..., None]
        normals = unit(np.cross(*np.gradient(points, axis=(0, 1))))
        sound = (normals @ direction > LEAST_FACING) & np.isfinite(points[..., 0])
        colours = reference.picture(camera, rough=True)[..., :3] / 255
        parts.append(np.dstack([points, normals, colours])[sound])
    rows = np.random.default_rng(0).permutation(np.concatenate(parts))
    if len(rows) < FEWEST_POINTS:
        raise InkwalkError("The reference shows no surface. Choose a mesh or splats of the hero.")
    return Scan(*np.split(rows, 3, axis=1))
