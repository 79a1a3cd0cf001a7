"""Picture files, signed so that only our own are ever replaced."""

import io
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError
from PIL.PngImagePlugin import PngInfo

from inkwalk.arrays import Rgb, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.splats.capture import MAKER
from inkwalk.splats.files import write_whole

PALETTE_FRAMES = 8


def check_our_picture(path: Path) -> None:
    """Raises unless `path` is free, or a picture that we drew."""
    if not os.path.lexists(path):
        return
    with suppress(UnidentifiedImageError, OSError), Image.open(path) as picture:
        if picture.info.get("Software") == MAKER or picture.info.get("comment") == MAKER.encode():
            return
    raise InkwalkError(f"{path} was not drawn by Inkwalk; move it, or choose another folder.")


def save_png(picture: Rgb | Rgba, path: Path) -> None:
    signed, content = PngInfo(), io.BytesIO()
    signed.add_text("Software", MAKER)
    # Filtered renders hold runs, but few other repeats that are worth the search.
    Image.fromarray(picture).save(content, "PNG", pnginfo=signed, compress_type=zlib.Z_RLE)
    write_whole(path, content.getvalue())


def save_gif(frames: Sequence[Rgb], seconds: float, path: Path) -> None:
    """A loop that lasts `seconds`. Frames share a palette, so still parts do not flicker."""
    samples = np.vstack(frames[:: len(frames) // PALETTE_FRAMES + 1])[::2, ::2]
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (
        Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in frames
    )
    # GIF counts in hundredths of a second.
    hundredths = np.diff(np.rint(np.linspace(0, 100 * seconds, len(frames) + 1))).astype(int)
    content = io.BytesIO()
    first.save(
        content,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=(10 * hundredths).tolist(),
        loop=0,
        comment=MAKER,
        optimize=False,
    )
    write_whole(path, content.getvalue())
