"""Makes files small enough for a slow link. Each stays a valid file of its own format."""

import io
import json
import math
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from inkwalk.arrays import Array
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.schema import Box
from inkwalk.splats import Gaussians, khr, load_splats
from inkwalk.splats.rotations import axes_from, scales_and_quats
from inkwalk.splats.spz import COLOUR_SCALE, COMPONENT_STEPS, encode_spz

MOST_PIXELS = 12_000_000
"""Older phones refuse to draw a picture of more than 16 million."""
LONGEST_SIDE = {"WEBP": 16_383, "JPEG": 65_500}
QUALITY = 88
GLIMPSE_BYTES = 320_000
"""With the page's script, style and fonts, this stays under 500 KB."""
GLIMPSE_PIXELS, GLIMPSE_QUALITY = 2_000_000, 72
PREVIEW_SIZE = (1200, 630)
"""What sites that show a link's picture ask for."""

GLB_START = struct.Struct("<12xI4x")
PLACES_ALONG_A_HERO = 4096
"""A step is then under half a pixel, even where the hero fills a large screen."""


def web_picture(picture: Image.Image, quality: int = QUALITY) -> tuple[str, bytes]:
    """Its suffix and content. A strip that is too long for WebP is a JPEG."""
    picture = _within(picture, MOST_PIXELS)
    kind = "WEBP" if max(picture.size) <= LONGEST_SIDE["WEBP"] else "JPEG"
    return f".{kind.lower()}", _encoded(picture, kind, quality)


def glimpse(picture: Image.Image) -> tuple[str, bytes]:
    """A page that can be read while the sharp one is on its way."""
    pixels = min(GLIMPSE_PIXELS, math.prod(picture.size))
    while True:
        suffix, content = web_picture(_within(picture, pixels), GLIMPSE_QUALITY)
        if len(content) <= GLIMPSE_BYTES:
            return suffix, content
        pixels = int(0.9 * pixels * GLIMPSE_BYTES / len(content))


def preview(page: Image.Image, panel: Box) -> bytes:
    x, y, width, height = panel
    fitted = ImageOps.fit(page.crop((x, y, x + width, y + height)), PREVIEW_SIZE)
    return _encoded(fitted, "JPEG", QUALITY)


def slim_figure(path: Path, keep_source: bool) -> bytes:
    """A hero file whose splats have no more digits than can be seen, so that gzip halves it."""
    hero = load_hero(path)
    glb = bytearray(encode_hero(hero if keep_source else replace(hero, cutout=None, source=None)))
    [length] = GLB_START.unpack_from(glb)
    document = json.loads(glb[GLB_START.size : GLB_START.size + length])
    data = memoryview(glb)[GLB_START.size + length + 8 :]

    def numbers(mesh: int, attribute: str, kind: str) -> Array:
        accessor = document["meshes"][mesh]["primitives"][0]["attributes"][attribute]
        view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
        return np.frombuffer(data[view["byteOffset"] :][: view["byteLength"]], kind)

    for places in (numbers(0, "POSITION", "<f4"), numbers(1, "POSITION", "<f4")):
        length_of_hero = np.ptp(places.reshape(-1, 3), axis=0).max()
        places[:] = _to_steps(places, _power_of_two(length_of_hero / PLACES_ALONG_A_HERO))
    normals, colours = numbers(0, "NORMAL", "<f4"), numbers(1, khr.COLOUR, "<f4")
    normals[:] = _to_steps(normals, 2**-8)
    colours[:] = _to_steps(colours, 2**-6)  # About 1 of 255.
    turns, scales = numbers(1, khr.ROTATION, "<i2"), numbers(1, khr.SCALE, "<u2")
    turns[:] = _to_steps(turns, 256).clip(-127 * 256, 127 * 256)  # As in SPZ's second version.
    scales[:] = _to_steps(scales, _power_of_two(scales / 16).clip(1)).clip(0, 2**16 - 1)
    return bytes(glb)


def slim_coarse_world(path: Path) -> bytes:
    """Merged splats are soft, so they can lie on coarser steps than SPZ has."""
    splats = load_splats(path)
    widths = np.median(scales_and_quats(splats.axes)[0], axis=1)
    # A splat that is large for its distance lies close under others, which must stay on top.
    distances = np.linalg.norm(splats.means, axis=1)
    metres = _power_of_two(np.minimum(widths / 2, distances / 1000))
    return encode_spz(on_steps(splats, metres[:, None], turns=8, tones=2))


def on_steps(splats: Gaussians, metres: Array, turns: Array | int, tones: Array | int) -> Gaussians:
    """Rounded so that SPZ compresses them better. `turns` and `tones` count its own steps."""
    scales, quats_wxyz = scales_and_quats(splats.axes)
    largest = np.abs(quats_wxyz).argmax(axis=1)[:, None] == np.arange(4)
    others = _to_steps(quats_wxyz, turns / COMPONENT_STEPS) * ~largest
    rest = np.sign(quats_wxyz) * np.sqrt(1 - np.square(others).sum(axis=1, keepdims=True))
    sizes = np.exp(_to_steps(np.log(scales.clip(1e-4)), 1 / 8))
    return replace(
        splats,
        means=_to_steps(splats.means, metres),
        axes=axes_from(sizes, np.where(largest, rest, others)),
        colours=_to_steps(splats.colours, tones / 255 / COLOUR_SCALE),
    )


def _to_steps(values: Array, steps: Array | float) -> Array:
    return np.asarray(np.round(values / steps) * steps + 0.0, np.float32)  # No negative zero.


def _power_of_two(values: Array) -> Array:
    """The nearest below. Its multiples end in zero bits."""
    return np.asarray(2.0 ** np.floor(np.log2(np.maximum(values, 1e-9))))


def _within(picture: Image.Image, pixels: int) -> Image.Image:
    width, height = picture.size
    zoom = min(math.sqrt(pixels / (width * height)), LONGEST_SIDE["JPEG"] / max(width, height))
    size = (max(1, round(width * zoom)), max(1, round(height * zoom)))
    return picture.resize(size, Image.Resampling.LANCZOS) if zoom < 1 else picture


def _encoded(picture: Image.Image, kind: str, quality: int) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, quality=quality)
    return buffer.getvalue()
