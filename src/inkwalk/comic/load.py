"""Reading a picture file into upright sRGB pixels, or saying why it cannot be used."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from inkwalk.arrays import Rgb, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.schema import Point

MAX_MEGAPIXELS = 100
MIN_SIDE = 64  # Below this not even one figure can be made out.
FORMATS = ("PNG", "JPEG", "MPO", "WEBP", "HEIF")  # MPO is the JPEG that many phones save.
AMPLE_SIDE = 1500  # A picture whose shorter side is this long has all the detail a hero can hold.

BLANK_TEST_SIDE = 512  # Shrinking to this averages grain away and keeps a pen line.
MARK_CONTRAST = 16  # Levels by which a mark differs from the paper around it; grain stays under.
MIN_MARKED_SHARE = 0.001  # Dust and a page number cover less of a page than this.
SCAN_EDGE_SHARE = 0.03  # The rim of a scan, where the sheet's edge casts a shadow.

_CURE = "Save it as PNG, JPEG, WebP or HEIC"

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


@dataclass(frozen=True)
class Picture:
    """A picture of a character, upright and with its transparency."""

    pixels: Rgba
    size: tuple[int, int]
    """The width and height in the file, where a pixel of ours is `step` pixels each way."""
    step: int = 1

    @cached_property
    def on_paper(self) -> Rgb:
        return np.array(_on_white(Image.fromarray(self.pixels)))


def load_page(path: Path) -> Rgb:
    """The picture in a file, whatever the file's name, as a viewer shows it."""
    with _decoding(path) as image:
        page = np.array(_on_white(_in_srgb(image)))
    if _is_blank(page):
        raise InkwalkError(f"{path.name} is a blank page. Choose a page with a drawing on it.")
    return page


def load_picture(path: Path) -> Picture:
    """Like `load_page`, but a large photo is reduced, and transparency is kept."""
    with _decoding(path) as image:
        step = max(1, min(image.size) // AMPLE_SIDE)
        picture = Picture(np.array(_in_srgb(image, step).convert("RGBA")), image.size, step)
    if _is_blank(picture.on_paper) and _is_blank(picture.pixels[..., [3, 3, 3]]):
        raise InkwalkError(f"{path.name} is blank. Choose a picture with a figure in it.")
    return picture


def check_point(size: tuple[int, int], point: Point | None, what: str) -> None:
    width, height = size
    if point is not None and not (0 <= point[0] < width and 0 <= point[1] < height):
        raise InkwalkError(
            f"The point {point[0]:g},{point[1]:g} is off the {what}, which is {width}x{height}."
        )


@contextmanager
def _decoding(path: Path) -> Iterator[Image.Image]:
    """The file's picture, upright. What goes wrong with it in the block is put into words."""
    try:
        with _open_header(path) as image:
            _check_header(image, path)
            ImageOps.exif_transpose(image, in_place=True)
            yield image
    except FileNotFoundError as error:
        raise InkwalkError(f"{path} does not exist. Check the path.") from error
    except PermissionError as error:
        raise InkwalkError(f"{path} may not be read. Check its permissions.") from error
    except UnidentifiedImageError as error:
        raise InkwalkError(f"{path.name} is not an image, or is damaged. {_CURE}.") from error
    except Image.DecompressionBombError as error:
        raise _too_large(path) from error
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        RuntimeError,
    ) as error:  # Decoders raise all.
        raise InkwalkError(
            f"{path.name} is truncated or damaged. Download or save it again."
        ) from error


def _open_header(path: Path) -> Image.Image:
    if path.is_dir():
        raise InkwalkError(f"{path} is a folder. Choose one page inside it.")
    if path.stat().st_size == 0:
        raise InkwalkError(f"{path.name} is empty. Download or save it again.")
    # Pillow starts to warn at 89 megapixels, which is inside our own limit.
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        return Image.open(path)


def _check_header(image: Image.Image, path: Path) -> None:
    if image.format not in FORMATS:
        raise InkwalkError(f"{path.name} is in {image.format} format. {_CURE}.")
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise _too_large(path)
    if min(image.size) < MIN_SIDE:
        raise InkwalkError(
            f"{path.name} is too small, at {image.width} x {image.height} pixels. "
            f"Use a picture of at least {MIN_SIDE} pixels each way."
        )


def _too_large(path: Path) -> InkwalkError:
    return InkwalkError(
        f"{path.name} is past the limit of {MAX_MEGAPIXELS} megapixels. Save a smaller copy."
    )


def _in_srgb(image: Image.Image, step: int = 1) -> Image.Image:
    """Eight-bit RGB, or RGBA if it has transparency, and `step` times smaller."""
    profile = image.info.get("icc_profile")
    if image.mode == "I;16":  # Pillow's own conversion clips at 255 instead of scaling.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("RGB")
    image = image.reduce(step)
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    return _apply_profile(image, profile, mode) if profile else image.convert(mode)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _apply_profile(image: Image.Image, profile: bytes, mode: str) -> Image.Image:
    try:
        to_srgb = ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), image.mode, mode
        )
    except ImageCms.PyCMSError:  # Viewers too ignore a profile that does not fit its picture.
        return image.convert(mode)
    return to_srgb.apply(image)


def _is_blank(page: Rgb) -> bool:
    """Whether nothing stands out from the paper, however tinted, grainy or unevenly lit."""
    scale = min(1.0, BLANK_TEST_SIDE / min(page.shape[:2]))
    small = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rim = round(SCAN_EDGE_SHARE * min(small.shape[:2])) + 1
    small = cv2.GaussianBlur(small[rim:-rim, rim:-rim], (0, 0), 1.0)
    paper = cv2.GaussianBlur(small, (0, 0), 8.0)
    marked = cv2.absdiff(small, paper).max(axis=2) > MARK_CONTRAST
    return bool(marked.mean() < MIN_MARKED_SHARE)
