"""Reading a picture file into upright sRGB pixels, or saying why it cannot be used."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps

from inkwalk.arrays import Rgb, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.schema import Point

MAX_MEGAPIXELS = 100
MIN_SIDE = 64  # Below this not even one figure can be made out.
SIGNATURE_BYTES = 16
FORMATS = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftypavi[fs]",
    "HEIF": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "JPEG2000": rb"\0\0\0\x0cjP  ",
    "JXL": rb"\xff\x0a|\0\0\0\x0cJXL ",
}
SIGNATURES = re.compile(
    b"|".join(b"(?P<%b>%b)" % (name.encode(), start) for name, start in FORMATS.items()), re.DOTALL
)
AMPLE_SIDE = 1500  # A picture whose shorter side is this long has all the detail a hero can hold.

BLANK_TEST_SIDE = 512  # Shrinking to this averages grain away and keeps a pen line.
PAPER_SPAN = 27  # Pixels at that size, over which the paper's colour is averaged.
MARK_CONTRAST = 16  # Levels by which a mark differs from the paper around it; grain stays under.
MIN_MARKED_SHARE = 0.001  # Dust and a page number cover less of a page than this.
SCAN_EDGE_SHARE = 0.03  # The rim of a scan, where the sheet's edge casts a shadow.

_CURE = "Save it as PNG, JPEG, WebP or HEIC"
_DAMAGE = (
    *(OSError, EOFError, SyntaxError, struct.error),
    *(ArithmeticError, LookupError, RuntimeError, TypeError, ValueError),
)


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
    with open_file(path) as file:
        return decode_page(file, path.name)


def decode_page(file: BinaryIO, name: str, side: int | None = None, frame: int = 0) -> Rgb:
    """With `side`, only enough is decoded for a thumbnail of that size, and it may be blank."""
    with _decoding(file, name, frame, side) as image:
        step = max(1, min(image.size) // side) if side else 1
        page = np.array(_on_white(_in_srgb(image, step)))
    return page if side else unless_blank(page, name)


def count_pages(file: BinaryIO, name: str, most: int) -> int:
    """Only a TIFF has several: the further frames of other formats are animation or previews."""
    with _opened(file, name) as image:
        count = 1
        with suppress(*_DAMAGE):
            while image.format == "TIFF" and count < most:
                image.seek(count)
                count += 1
        return count


def unless_blank(page: Rgb, name: str) -> Rgb:
    if _is_blank(page):
        raise InkwalkError(f"{name} is a blank page. Choose a page with a drawing on it.")
    return page


def load_picture(path: Path) -> Picture:
    """Like `load_page`, but a large photo is reduced, and transparency is kept."""
    with open_file(path) as file, _decoding(file, path.name) as image:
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


def open_file(path: Path) -> BinaryIO:
    """A file that has something in it."""
    try:
        if path.is_dir():
            raise InkwalkError(f"{path} is a folder. Choose one page inside it.")
        if path.stat().st_size == 0:
            raise InkwalkError(f"{path.name} is empty. Download or save it again.")
        return path.open("rb")
    except PermissionError as error:
        raise InkwalkError(f"{path} may not be read. Check its permissions.") from error
    except OSError as error:
        raise InkwalkError(f"{path} does not exist. Check the path.") from error


def check_size(size: tuple[int, int], name: str) -> None:
    width, height = size
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise too_many_pixels(name)
    if min(size) < MIN_SIDE:
        raise InkwalkError(
            f"{name} is too small, at {width} x {height} pixels. "
            f"Use a picture of at least {MIN_SIDE} pixels each way."
        )


def too_many_pixels(name: str) -> InkwalkError:
    return InkwalkError(
        f"{name} is past the limit of {MAX_MEGAPIXELS} megapixels. Save a smaller copy."
    )


def check_signature(head: bytes, name: str) -> str:
    """The format. Refuses what is no picture by its first bytes, before the rest is unpacked."""
    if not head:
        raise InkwalkError(f"{name} is empty. Download or save it again.")
    if not (found := SIGNATURES.match(head)):
        raise InkwalkError(f"{name} is not an image, or is damaged. {_CURE}.")
    if found["JXL"]:
        raise InkwalkError(f"{name} is in JPEG XL format, which cannot be read. {_CURE}.")
    return str(found.lastgroup)


@contextmanager
def _decoding(
    file: BinaryIO, name: str, frame: int = 0, side: int | None = None
) -> Iterator[Image.Image]:
    """The file's picture, upright."""
    with _opened(file, name) as image:
        if frame:
            image.seek(frame)
        check_size(image.size, name)
        if side:
            image.draft(None, (side, side))
        ImageOps.exif_transpose(image, in_place=True)
        yield image


@contextmanager
def _opened(file: BinaryIO, name: str) -> Iterator[Image.Image]:
    """The file's header. What goes wrong with the picture in the block is put into words."""
    file.seek(0)
    formats = [check_signature(file.read(SIGNATURE_BYTES), name)]
    if formats == ["HEIF"]:
        import pi_heif  # Loading its library takes a moment.

        pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats.insert(0, "AVIF")  # The generic brands may hold either.
    file.seek(0)
    if formats == ["JPEG2000"]:  # Pillow asks for as much as a box claims, and a file allots it.
        file = io.BytesIO(file.read())
    try:
        # Pillow warns of odd metadata, and from 89 megapixels, which is inside our own limit.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise too_many_pixels(name) from error
    except _DAMAGE as error:
        raise InkwalkError(f"{name} is truncated or damaged. Download or save it again.") from error


def _in_srgb(image: Image.Image, step: int = 1) -> Image.Image:
    """Eight-bit RGB, or RGBA if it has transparency, and `step` times smaller."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16 bits instead of scaling.
        image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    # Each of Pillow's steps copies the picture, even one that changes nothing.
    if image.mode != mode and (mode == "RGBA" or image.mode not in ("CMYK", "L")):
        image = image.convert(mode)
    image = image.reduce(step) if step > 1 else image
    image = _apply_profile(image, profile, mode) if profile else image
    return image if image.mode == mode else image.convert(mode)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def _apply_profile(image: Image.Image, profile: bytes, mode: str) -> Image.Image:
    from PIL import ImageCms  # Few pages have a profile.

    try:
        to_srgb = ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), image.mode, mode
        )
    except ImageCms.PyCMSError:  # Viewers too ignore a profile that does not fit its picture.
        return image
    return to_srgb.apply(image)


def _is_blank(page: Rgb) -> bool:
    """Whether nothing stands out from the paper, however tinted, grainy or unevenly lit."""
    scale = min(1.0, BLANK_TEST_SIDE / min(page.shape[:2]))
    small = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rim = round(SCAN_EDGE_SHARE * min(small.shape[:2])) + 1
    small = cv2.GaussianBlur(small[rim:-rim, rim:-rim], (0, 0), 1.0)
    paper = cv2.blur(small, (PAPER_SPAN, PAPER_SPAN))
    unmarked = cv2.inRange(cv2.absdiff(small, paper), (0,) * 3, (MARK_CONTRAST,) * 3)
    return cv2.countNonZero(unmarked) > (1 - MIN_MARKED_SHARE) * unmarked.size
