"""Decodes posed pictures. Pixels stay as they are stored, whatever EXIF says, as in COLMAP."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from inkwalk.arrays import Array, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.splats.unreadable import DAMAGE

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "AVIF", "GIF", "PPM", "TGA", "JPEG2000")
"""Left to choose, Pillow would hand PostScript to another program."""
MOST_PIXELS = 120_000_000
QUARTER_TURNS_BY_ORIENTATION = {6: 1, 3: 2, 8: 3}


@dataclass(frozen=True)
class Header:
    size: tuple[int, int]
    quarter_turns: int
    """Clockwise, to show the picture the right way up."""


def read_header(path: Path) -> Header:
    with _opened(path) as image:
        # Asking a PNG for EXIF that it lacks would decode it.
        exif = image.getexif() if "exif" in image.info else Image.Exif()
        turns = QUARTER_TURNS_BY_ORIENTATION.get(exif.get(ExifTags.Base.Orientation, 1), 0)
        image.verify()
        return Header(image.size, turns)


def read_picture(path: Path, size: tuple[int, int], share: tuple[float, float]) -> Rgba:
    """The top left `share` of the picture's width and height, at `size`."""
    with _opened(path) as image:
        drafted = image.draft(None, size)
        width, height = drafted[1][2:] if drafted else image.size
        box = (0, 0, width * min(1, share[0]), height * min(1, share[1]))
        resized = _eight_bit(image).resize(size, Image.Resampling.LANCZOS, box)
        return np.array(resized.convert("RGBA"))


def resample(picture: Rgba, columns: Array, rows: Array) -> Rgba:
    def sample(values: Array) -> Array:
        return cv2.remap(values, columns, rows, cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REPLICATE)

    if picture[..., 3].min() == 255:
        return cv2.cvtColor(sample(cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB)), cv2.COLOR_RGB2RGBA)
    # Premultiplied, so that the colour of what is transparent does not seep into edges.
    values = picture.astype(np.float32)
    values[..., :3] *= values[..., 3:]
    values = sample(values)
    values[..., :3] /= np.maximum(values[..., 3:], 0.5)
    return np.asarray(np.rint(values.clip(0, 255)), np.uint8)


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError as error:
        raise InkwalkError(f"{path} has too many pixels. Save smaller copies.") from error
    except PermissionError as error:
        raise InkwalkError(f"{path} may not be read. Check its permissions.") from error
    except DAMAGE as error:
        raise InkwalkError(
            f"{path} is truncated, damaged or not a picture. Save it again as PNG or JPEG."
        ) from error
