"""Picture files, signed so that only our own are ever replaced."""

import io
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb, Rgba
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.splats.capture import MAKER
from inkwalk.splats.unreadable import DAMAGE

PNG_HEADER_BYTES = 33
PALETTE_FRAMES = 8
"""Frames enough to show all the colours of a loop."""


def check_our_picture(path: Path) -> None:
    """Raises unless `path` is free, or a picture that we drew."""
    if not os.path.lexists(path):
        return
    with suppress(*DAMAGE), Image.open(path, formats=["PNG", "GIF"]) as picture:
        if picture.info.get("Software") == MAKER or picture.info.get("comment") == MAKER.encode():
            return
    raise InkwalkError(f"{path} was not drawn by Inkwalk; move it, or choose another folder.")


def save_png(picture: Rgb | Rgba, path: Path) -> None:
    """OpenCV encodes twice as fast as Pillow, but writes no text, so ours is spliced in."""
    order = cv2.COLOR_RGBA2BGRA if picture.shape[2] == 4 else cv2.COLOR_RGB2BGR
    png = cv2.imencode(".png", cv2.cvtColor(picture, order))[1].tobytes()
    text = b"Software\0" + MAKER.encode()
    chunk = len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
    write_whole(path, png[:PNG_HEADER_BYTES] + chunk + png[PNG_HEADER_BYTES:])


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
