"""The base colour of a glTF's materials, anywhere on their triangles."""

import io
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pygltflib as gl
from jaxtyping import Float
from PIL import Image, UnidentifiedImageError

from inkwalk.arrays import Array, Rgba
from inkwalk.rig.asset_file import read_uri
from inkwalk.splats.accessors import read_view
from inkwalk.splats.srgb import linear_from_srgb
from inkwalk.splats.unreadable import LARGEST, UnreadableError, check_sound

GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
LARGEST_TEXTURE = 2048
"""A hero's splats hold far less detail than this, so larger pictures are shrunk to it."""
MOST_TEXELS = 2**28
"""Of all the textures kept: a gigabyte."""
LINEAR_FROM_BYTE = np.column_stack(
    [*[linear_from_srgb(np.arange(256) / 255)] * 3, np.arange(256) / 255]
).astype(np.float32)


@dataclass(frozen=True)
class Texture:
    pixels: Rgba
    wraps: tuple[int, int]
    blocky: bool
    uv_set: int
    placed_from_uv: Float[Array, "2 3"]

    def at(self, uvs: Float[Array, "points 2"]) -> Float[Array, "points 4"]:
        """Linear colour and alpha."""
        size = self.pixels.shape[1::-1]
        texels = (uvs @ self.placed_from_uv[:, :2].T + self.placed_from_uv[:, 2]) * size - 0.5
        texels = (np.rint(texels) if self.blocky else texels).clip(-LARGEST, LARGEST)
        low = np.floor(texels)
        total = np.zeros((len(uvs), 4), np.float32)
        for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
            x, y = map(_wrapped, (low + step).astype(np.int64).T, size, self.wraps)
            share = np.where(step, texels - low, 1 - texels + low).prod(axis=1, keepdims=True)
            total += share * LINEAR_FROM_BYTE[self.pixels[y, x], np.arange(4)]
        return total


@dataclass(frozen=True)
class Material:
    factor: Float[Array, "4"]
    texture: Texture | None = None
    alpha_mode: str = gl.OPAQUE
    cutoff: float = 0.5

    def at(self, uvs: Float[Array, "points 2"], tints: Array) -> Float[Array, "points 4"]:
        """Linear colour and opacity, where the vertex colours are `tints`."""
        colours: Array = self.factor * tints * (self.texture.at(uvs) if self.texture else 1)
        if self.alpha_mode != gl.BLEND:
            colours[:, 3] = 1 if self.alpha_mode == gl.OPAQUE else colours[:, 3] >= self.cutoff
        return colours.clip(0, 1)


def read_materials(document: gl.GLTF2, folder: Path, used: set[int | None]) -> dict[Any, Material]:
    """By index. None is glTF's default material."""
    texels = 0

    @cache
    def picture(index: int) -> Rgba:
        nonlocal texels
        image = document.images[index]
        data = read_uri(image.uri, folder) if image.uri else read_view(document, image.bufferView)
        pixels = _decoded(bytes(data))
        if (texels := texels + pixels[..., 0].size) > MOST_TEXELS:
            raise UnreadableError("its textures are too many", "export it with smaller ones")
        return pixels

    def texture(use: dict[str, Any]) -> Texture:
        entry = document.textures[use["index"]]
        sources = [entry.extensions.get("EXT_texture_webp", {}).get("source"), entry.source]
        if (source := next((each for each in sources if each is not None), None)) is None:
            raise _unknown_pictures()
        sampler = gl.Sampler() if entry.sampler is None else document.samplers[entry.sampler]
        moved = use.get("extensions", {}).get("KHR_texture_transform", {})
        cos, sin = np.cos(moved.get("rotation", 0)), np.sin(moved.get("rotation", 0))
        linear = np.array([[cos, sin], [-sin, cos]]) * moved.get("scale", [1, 1])
        placed_from_uv = np.column_stack([linear, moved.get("offset", [0, 0])]).reshape(2, 3)
        check_sound(placed_from_uv)
        return Texture(
            picture(source),
            (sampler.wrapS, sampler.wrapT),
            sampler.magFilter == gl.NEAREST,
            moved.get("texCoord", use.get("texCoord", 0)),
            placed_from_uv,
        )

    def material(entry: gl.Material) -> Material:
        base = entry.pbrMetallicRoughness or gl.PbrMetallicRoughness()
        older = entry.extensions.get(GLOSSINESS, {})
        use = older.get("diffuseTexture") or (base.baseColorTexture and vars(base.baseColorTexture))
        factor = np.array(older.get("diffuseFactor", base.baseColorFactor), np.float32).reshape(4)
        check_sound(factor)
        return Material(
            factor,
            texture(use) if use else None,
            entry.alphaMode,
            0.5 if entry.alphaCutoff is None else entry.alphaCutoff,
        )

    return {i: material(gl.Material() if i is None else document.materials[i]) for i in used}


def _decoded(data: bytes) -> Rgba:
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"])
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise UnreadableError("a texture is too large", "export it with smaller ones") from error
    except UnidentifiedImageError as error:
        raise _unknown_pictures() from error
    image.draft(None, (LARGEST_TEXTURE, LARGEST_TEXTURE))
    # Band by band, since shrinking them together blackens what is transparent.
    factor = -(-max(image.size) // LARGEST_TEXTURE)
    return np.dstack([np.array(band.reduce(factor)) for band in image.convert("RGBA").split()])


def _unknown_pictures() -> UnreadableError:
    return UnreadableError(
        "a texture is damaged or in a format such as KTX2", "export it with PNG, JPEG or WebP ones"
    )


def _wrapped(texels: Array, size: int, wrap: int) -> Array:
    if wrap == gl.CLAMP_TO_EDGE:
        return texels.clip(0, size - 1)
    if wrap == gl.MIRRORED_REPEAT:
        return np.asarray(np.minimum(texels % (2 * size), (-1 - texels) % (2 * size)))
    return np.asarray(texels % size)
