"""Between splat formats."""

from os import PathLike
from pathlib import Path

from inkwalk.errors import InkwalkError
from inkwalk.splats import load_splats, save_splats


def convert(source: str | PathLike[str], target: str | PathLike[str]) -> None:
    """Writes the splats of a PLY or SPZ file to a new file, in the format that its name ends in."""
    if Path(target).exists():
        raise InkwalkError(f"{target} exists already; remove it, or choose another name.")
    save_splats(load_splats(Path(source)), Path(target))
