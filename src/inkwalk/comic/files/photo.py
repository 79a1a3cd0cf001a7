"""A photograph of a printed page."""

from inkwalk.arrays import Rgb
from inkwalk.schema import Point


def flatten_photo(picture: Rgb) -> tuple[Rgb, list[Point] | None]:
    return picture, None
