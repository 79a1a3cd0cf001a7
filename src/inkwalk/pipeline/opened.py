"""A stored book's pictures and splats, each read when first needed."""

import io
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.book.store import load_book
from inkwalk.errors import InkwalkError
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.splats import Gaussians, load_splats


class OpenBook:
    def __init__(self, folder: Path) -> None:
        self.folder, self.book = folder, load_book(folder)
        self.reading = self.book.pages[self.book.adventure.page].reading

    @cached_property
    def page(self) -> Rgb:
        return read_picture(self.folder, self.book.pages[self.book.adventure.page].file)

    @cached_property
    def hero(self) -> Hero:
        return load_hero(_path(self.folder, self.book.adventure.hero.file))

    @cached_property
    def extras(self) -> list[Hero]:
        return [load_hero(_path(self.folder, cast.file)) for cast in self.book.adventure.extras]

    @cached_property
    def world(self) -> Gaussians:
        return load_splats(_path(self.folder, self.book.adventure.world.splats))

    @cached_property
    def props(self) -> dict[str, Gaussians]:
        return {
            name: load_splats(_path(self.folder, prop.file))
            for name, prop in self.book.adventure.graph.props.items()
        }


def read_picture(folder: Path, name: str) -> Rgb:
    try:
        with Image.open(_path(folder, name), formats=["PNG", "WEBP"]) as picture:
            return np.array(picture.convert("RGB"))
    except OSError as error:
        raise InkwalkError(
            f"{folder / name} is damaged; delete it and make the book again."
        ) from error


def encode_png(picture: Rgb) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _path(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise InkwalkError(f"{folder} has lost its file {name}; make the book again.")
    return folder / name
