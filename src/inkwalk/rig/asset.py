"""Any glTF that another program made, as coloured triangles and perhaps a rig."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygltflib as gl
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.rig.asset_file import open_gltf
from inkwalk.rig.asset_paint import Material, read_materials
from inkwalk.rig.asset_parts import Part, placed, read_parts
from inkwalk.rig.asset_rig import Rig, read_rig
from inkwalk.rig.triangles import interpolate
from inkwalk.splats.srgb import srgb_from_linear
from inkwalk.splats.unreadable import LARGEST, UnreadableError, reading

__all__ = ["Asset", "Rig", "load_asset"]


@dataclass(frozen=True)
class Asset:
    """At rest, in the file's own world space and units."""

    vertices: Float[Array, "vertices 3"]
    faces: Int[Array, "faces 3"]
    uvs: Float[Array, "vertices 2"]
    tints: Float[Array, "vertices 4"]
    """Linear vertex colours, with alpha."""
    materials: list[Material]
    face_materials: Int[Array, " faces"]
    rig: Rig | None

    def colours_at(
        self, faces: Int[Array, " points"], barycentrics: Float[Array, "points 3"]
    ) -> Float[Array, "points 3"]:
        """sRGB, from 0 to 1: texture times factor times vertex colour."""
        return self.paint_at(faces, barycentrics)[:, :3]

    def paint_at(
        self, faces: Int[Array, " points"], barycentrics: Float[Array, "points 3"]
    ) -> Float[Array, "points 4"]:
        """The colours, and then opacity."""
        paint, materials = np.empty((len(faces), 4), np.float32), self.face_materials[faces]
        for index in np.unique(materials):
            chosen = materials == index
            place = self.faces[faces[chosen]], barycentrics[chosen]
            uvs, tints = interpolate(self.uvs, *place), interpolate(self.tints, *place)
            paint[chosen] = self.materials[index].at(uvs, tints)
        paint[:, :3] = srgb_from_linear(paint[:, :3])
        return paint


def load_asset(path: Path) -> Asset:
    """A GLB or a .gltf. Of a rigged file, scenery that no joint carries is left out."""
    with reading(path, "is damaged or is not glTF 2. Export it again."):
        return _read(open_gltf(path.read_bytes(), path.parent), path.parent)


def _read(document: gl.GLTF2, folder: Path) -> Asset:
    parts, rig = read_parts(document), None
    if not parts:
        raise UnreadableError("it holds no triangles", "choose a file with a mesh")
    if any(part.skin is not None for part in parts):
        parts, rig = read_rig(document, parts)
    else:
        parts = placed(document, parts)
    places = [part.vertices for part in parts]
    vertices = np.vstack(places)
    if not 0 < np.ptp(vertices, axis=0).max() < LARGEST:
        raise UnreadableError("its mesh has no size, or one that is not finite")
    materials = read_materials(document, folder, {part.material for part in parts})
    firsts = np.cumsum([0, *map(len, places)])
    return Asset(
        vertices,
        np.vstack([part.faces + first for part, first in zip(parts, firsts, strict=False)]),
        np.vstack([_uvs(part, materials[part.material]) for part in parts]),
        np.vstack([_tints(part) for part in parts]),
        [materials[part.material] for part in parts],
        np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts]),
        rig,
    )


def _uvs(part: Part, material: Material) -> Float[Array, "vertices 2"]:
    name = f"TEXCOORD_{material.texture.uv_set if material.texture else 0}"
    return part.attributes.get(name, np.zeros((len(part.vertices), 2))).astype(np.float32)


def _tints(part: Part) -> Float[Array, "vertices 4"]:
    tints = np.ones((len(part.vertices), 4), np.float32)
    if (stored := part.attributes.get("COLOR_0")) is not None:
        tints[:, : stored.shape[1]] = stored
    return tints
