"""Has Gemini paint over a picture, and brings the result back to that picture's size."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from google.genai import types
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.services.gemini.client import generate, picture_part
from inkwalk.services.link import Bill, Link
from inkwalk.services.questions import Value, accepted

PICTURE_MODEL = "gemini-nano-banana-2.1"
DOLLARS = {PICTURE_MODEL: 0.05, "gemini-3.1-flash-lite-image": 0.05}
"""For a 1K picture, with the pictures that are sent."""
DEAREST = 0.16
RATIOS = ((1, 1), (2, 3), (3, 2), (3, 4), (4, 3), (4, 5), (5, 4), (9, 16), (16, 9), (21, 9))
"""Those that every picture model paints in."""
SENT_PIXELS = 1024**2
LARGEST_REPLY = 25_000_000
"""Pixels: more than a 4K picture has."""
SMALLEST_SIDE = 64
SAME_SHAPE = 0.08
"""Its sizes are rounded to blocks, so they are a few hundredths off their ratios."""


@dataclass
class Easel:
    """Paints a run of pictures, which are agreed to all at once."""

    link: Link
    count: int
    sends: Sequence[str]

    def paint(self, words: str, picture: Rgb, references: Sequence[Rgb] = ()) -> Rgb:
        """`words` know `picture` as the first picture, and `references` as those after it."""
        return self.paint_for(lambda painted: painted, words, picture, references)

    def paint_for(
        self, use: Callable[[Rgb], Value], words: str, picture: Rgb, references: Sequence[Rgb] = ()
    ) -> Value:
        """What `use` makes of the painting. One at which it raises is not kept."""
        link, (height, width) = self.link, picture.shape[:2]
        ratio = min(RATIOS, key=lambda one: abs(math.log(one[0] / one[1] * height / width)))
        canvas, window = _padded(picture, ratio[0] / ratio[1])
        files = [encode_jpeg(one, SENT_PIXELS) for one in (canvas, *references)]
        model = link.model(PICTURE_MODEL)
        price = DOLLARS.get(model, DEAREST)
        link.allow(Bill(self.sends, price * max(self.count, 1), files))
        self.count -= 1
        return accepted(
            link,
            [model, words, *files],
            Bill(self.sends, price, files),
            lambda: _painted(link, model, words, files, ratio),
            lambda reply: use(_decoded(link, reply, canvas.shape[1], len(canvas))[window]),
        )


def encode_jpeg(picture: Rgb, most_pixels: int) -> bytes:
    """Pixels alone: nothing of the file that they came from."""
    image, file = Image.fromarray(picture), io.BytesIO()
    scale = min(1.0, math.sqrt(most_pixels / (image.width * image.height)))
    image.thumbnail((math.ceil(scale * image.width), math.ceil(scale * image.height)))
    image.save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue()


def _padded(picture: Rgb, ratio: float) -> tuple[Rgb, tuple[slice, slice]]:
    """Drawn out to the ratio, and where the picture lies in that. Stretching would bend it."""
    height, width = picture.shape[:2]
    across, down = max(round(height * ratio) - width, 0), max(round(width / ratio) - height, 0)
    left, top = across // 2, down // 2
    canvas = np.pad(picture, ((top, down - top), (left, across - left), (0, 0)), mode="edge")
    return canvas, np.s_[top : top + height, left : left + width]


def _painted(
    link: Link, model: str, words: str, files: list[bytes], ratio: tuple[int, int]
) -> bytes:
    request = types.Content(role="user", parts=[*map(picture_part, files), types.Part(text=words)])
    config = types.GenerateContentConfig(
        response_modalities=["IMAGE"],
        image_config=types.ImageConfig(aspect_ratio=f"{ratio[0]}:{ratio[1]}"),
    )
    parts = generate(link, model, [request], config)
    pictures = [part.inline_data.data for part in parts if part.inline_data]
    if not (pictures and pictures[-1]):
        said = " ".join(part.text or "" for part in parts).strip()
        raise link.error("blocked" if said else "empty", said)
    return pictures[-1]


def _decoded(link: Link, reply: bytes, width: int, height: int) -> Rgb:
    try:
        with Image.open(io.BytesIO(reply), formats=["PNG", "JPEG", "WEBP"]) as image:
            is_usable = (
                image.width * image.height <= LARGEST_REPLY
                and min(image.size) >= SMALLEST_SIDE
                and abs(math.log(image.width / image.height * height / width)) < SAME_SHAPE
            )
            if not is_usable:
                raise link.error("invalid", f"its picture is {image.width}x{image.height}")
            sized = image.convert("RGBA").resize((width, height), Image.Resampling.LANCZOS)
    except OSError:
        raise link.error("invalid", "its picture is damaged") from None
    paper = Image.new("RGBA", sized.size, "white")
    return np.array(Image.alpha_composite(paper, sized).convert("RGB"))
