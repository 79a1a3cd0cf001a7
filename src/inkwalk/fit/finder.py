"""Finds the files that a camera file names, as they were spelled on another machine."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath

from inkwalk.errors import InkwalkError

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")
REDUCTIONS = ("_2", "_4", "_8")
"""Smaller copies of `images` are by custom kept in `images_2` and so on."""


class Finder:
    """Looks in and below `root`, listing each folder once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listings: dict[Path, dict[str, Path]] = {}

    def file(self, name: str) -> Path | None:
        """Whatever the case of its name, and the direction of its slashes."""
        spelled = PurePosixPath(name.replace("\\", "/"))
        if (self.root / spelled).exists():
            return self.root / spelled
        found: Path | None = self.root
        for part in spelled.parts:
            found = found and self._listing(found).get(_folded(part))
        return found

    def picture(self, name: str) -> Path:
        """Where the picture is, or failing that where it should be."""
        spelled = PurePosixPath(name.strip().replace("\\", "/"))
        places = [str(spelled)]
        if spelled.is_absolute() or PureWindowsPath(name).is_absolute():
            places.append("/".join(spelled.parts[-2:]))
        places += [re.sub(r"^(images|masks)/", rf"\1{end}/", places[-1]) for end in REDUCTIONS]
        for place in places:
            bare = place.removesuffix(spelled.suffix) if is_picture(spelled) else place
            for candidate in (place, *(bare + suffix for suffix in SUFFIXES)):
                if (found := self.file(candidate)) and found.is_file():
                    return found
        return self.root / spelled

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            entries = sorted(folder.iterdir()) if folder.is_dir() else []
            self._listings[folder] = {_folded(entry.name): entry for entry in entries}
        return self._listings[folder]


def is_picture(path: PurePosixPath | Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def require_files(paths: Sequence[Path], cure: str) -> None:
    if missing := [path for path in paths if not path.is_file()]:
        raise InkwalkError(
            f"{missing[0]} is missing ({len(missing)} of {len(paths)} pictures not found). {cure}."
        )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
