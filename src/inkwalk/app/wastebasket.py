"""What has been taken off the shelf. It stays there, hidden, until it is put back or thrown out.

Each file or folder is only renamed, to `.removed-<when>-<its name>`, which needs no free space.
"""

import re
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from inkwalk import disk
from inkwalk.errors import InkwalkError

NAME = re.compile(r"\.removed-(\d+)-(.+)", re.DOTALL)


def new_stamp() -> str:
    """Names one removal by its time, in nanoseconds."""
    return str(time.time_ns())


class Wastebasket:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, parts: Iterable[Path]) -> None:
        stamp = new_stamp()
        for part in filter(Path.exists, parts):
            part.rename(self._root / f".removed-{stamp}-{part.name}")
        disk.sync(self._root)

    def contents(self) -> dict[str, dict[str, Path]]:
        """By stamp, the parts of each removal, by the names that they had."""
        found: defaultdict[str, dict[str, Path]] = defaultdict(dict)
        for path in self._root.iterdir():
            if named := NAME.fullmatch(path.name):
                found[named[1]][named[2]] = path
        return dict(found)

    def parts(self, stamp: str) -> dict[str, Path]:
        if parts := self.contents().get(stamp):
            return parts
        raise InkwalkError("That is no longer in the wastebasket. Reload the page.")

    def restore(self, stamp: str, former_id: str) -> None:
        """Where the id has been taken since, the parts get a new one, and both stay."""
        parts = {name.removeprefix(former_id): path for name, path in self.parts(stamp).items()}
        ids = (f"{former_id}-{n}" if n > 1 else former_id for n in count(1))
        free = next(one for one in ids if not any((self._root / (one + s)).exists() for s in parts))
        for suffix, path in parts.items():
            path.rename(self._root / (free + suffix))
        disk.sync(self._root)

    def throw_out(self, stamp: str) -> None:
        for path in self.parts(stamp).values():
            if path.is_symlink() or not path.is_dir():
                path.unlink()
                continue
            # Under a staging folder's name, half of it is swept up and never put back.
            doomed = path.rename(self._root / f".inkwalk-{disk.new_token()}")
            shutil.rmtree(doomed, ignore_errors=True)
