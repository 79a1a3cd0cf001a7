"""Writes out the parts of a model that an artist edits."""

import io
from os import PathLike
from pathlib import Path

from PIL import Image

from inkwalk.arrays import Rgba
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.rig.layout import draw_edges
from inkwalk.rig.mesh_file import encode_obj
from inkwalk.rig.model_file import load_model
from inkwalk.rig.paint import draw_texture

SIDE = 2048


def unpack(source: str | PathLike[str], folder: str | PathLike[str]) -> list[Path]:
    """Writes `texture.png` and `layout.png` to paint over, and `proxy.obj` to reshape."""
    folder = Path(folder)
    paths = [folder / name for name in ("texture.png", "layout.png", "proxy.obj")]
    # These are made to be edited, so even Inkwalk's own may hold somebody's work by now.
    for path in paths:
        if path.exists():
            raise InkwalkError(f"{path} exists already. Move it, or choose another folder.")
    shell = load_model(Path(source)).shell
    contents = [
        _png(draw_texture(shell, SIDE)),
        _png(draw_edges(shell.proxy, (SIDE, SIDE))),
        encode_obj(shell.proxy),
    ]
    for path, content in zip(paths, contents, strict=True):
        write_whole(path, content)
    return paths


def _png(picture: Rgba) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG", compress_level=3)
    return file.getvalue()
