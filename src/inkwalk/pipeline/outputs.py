"""Which files a command may write over: only those that Inkwalk made."""

import os
from contextlib import suppress
from pathlib import Path

from inkwalk.errors import InkwalkError
from inkwalk.splats import ply, spz
from inkwalk.splats.capture import MAKER
from inkwalk.splats.gltf_json import check_not_newer, description_of
from inkwalk.splats.unreadable import DAMAGE


def check_replaceable(path: Path) -> None:
    """Raises unless `path` is free, or is a splat file or a model that we wrote."""
    if path.is_dir():
        raise InkwalkError(f"{path} is a folder; name a file to write.")
    if os.path.lexists(path) and not (path.is_file() and _is_ours(path)):
        why = "a .splat file" if path.suffix.lower() == ".splat" else "it"
        raise InkwalkError(
            f"{path} exists already, and {why} does not show that Inkwalk made it;"
            " remove it, or choose another name."
        )
    check_writable(path.parent)


def check_writable(folder: Path) -> None:
    """Raises unless `folder` can be made and written in, so that no work is done in vain."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InkwalkError(f"Cannot write in {nearest}; choose a folder that is yours.")


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(len(ply.SIGNED))
    description = description_of(path)
    check_not_newer(description, path)
    with suppress(*DAMAGE):
        return str(description["asset"]["generator"]).startswith(MAKER)
    return start.startswith((ply.SIGNED, spz.SIGNED))
