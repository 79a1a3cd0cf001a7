"""A stored book's pictures and splats, each read when first needed."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.book.store import load_book
from inkwalk.errors import InkwalkError
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import Book
from inkwalk.splats import Gaussians, load_splats

QUICK_PNG = (
    *(cv2.IMWRITE_PNG_COMPRESSION, 2),
    *(cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_DEFAULT),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_SUB),
)


class OpenBook:
    def __init__(self, folder: Path, book: Book | None = None) -> None:
        """`book` stands in for the folder's own, such as to see another of its ways in."""
        self.folder, self.book = folder, book or load_book(folder)
        self.reading = self.book.pages[self.book.adventure.page].reading

    def read_splats(self) -> None:
        """Now, rather than when first needed."""
        _ = self.world, self.extras, self.props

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
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InkwalkError(
            f"{folder / name} is damaged; delete it and make the book again."
        ) from error


def encode_png(picture: Rgb) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), QUICK_PNG)[1].tobytes()


def _path(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise InkwalkError(f"{folder} has lost its file {name}; make the book again.")
    return folder / name
