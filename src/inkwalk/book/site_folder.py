"""Writes a published site's folder.

Files are named after their content, so replacing `index.html` switches from one whole site to the
next. A record lists what Inkwalk wrote, so that nothing else, such as `.git`, is ever removed.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inkwalk import disk
from inkwalk.errors import InkwalkError
from inkwalk.schema.site import Download

INDEX, RECORD = "index.html", "inkwalk-site.json"
SIGNATURE = b'<meta name="generator" content="Inkwalk">'
LOCK = "0000000051fe"


def files_to_replace(site: Path) -> list[str]:
    """Those of an earlier site. Refuses a place that holds no site, and more than a new clone."""
    refusal = InkwalkError(
        f"{site} exists and is not a site that Inkwalk wrote; choose a new or empty folder."
    )
    if not site.exists():
        return []
    if not site.is_dir():
        raise refusal
    if all(path.name.startswith(".") or path.name == "CNAME" for path in site.iterdir()):
        return []
    try:
        names: list[str] = json.loads((site / RECORD).read_bytes())["files"]
        is_inside = all((site / name).resolve().is_relative_to(site.resolve()) for name in names)
    except (OSError, ValueError, KeyError, TypeError):
        raise refusal from None
    if not is_inside or ((site / INDEX).exists() and SIGNATURE not in (site / INDEX).read_bytes()):
        raise refusal
    return names


@contextmanager
def drafting_site(site: Path) -> Iterator["SiteDraft"]:
    files_to_replace(site)
    # An existing folder may be a mount point, or in one that cannot be written to.
    with disk.explaining(site), disk.staging(site if site.exists() else site.parent) as staged:
        yield SiteDraft(staged / "site", site)


class SiteDraft:
    """A site's new files, which wait in a folder of their own until all of them are ready."""

    def __init__(self, staged: Path, site: Path) -> None:
        self._staged, self._site = staged, site
        (staged / "book").mkdir(parents=True)

    def add(self, kind: str, suffix: str, content: bytes) -> str:
        """Returns the name that the site knows this file by."""
        name = f"book/{kind}-{hashlib.sha256(content).hexdigest()[:10]}{suffix}"
        (self._staged / name).write_bytes(content)
        return name

    def copy_tree(self, folder: Path) -> None:
        """The copies do not take after a package that is installed read-only."""
        for path in _files(folder):
            (self._staged / path).parent.mkdir(exist_ok=True)
            shutil.copyfile(folder / path, self._staged / path)

    def download(self, name: str) -> Download:
        return Download(file=name, size=(self._staged / name).stat().st_size)

    def matching(self, pattern: str) -> list[str]:
        return _files(self._staged, pattern)

    def commit(self, index: str) -> None:
        site, staged = self._site, self._staged
        names = [*_files(staged), INDEX]
        (staged / INDEX).write_text(index, encoding="utf-8")
        if not site.exists():
            (staged / RECORD).write_bytes(_record(names))
            disk.put_in_place(staged, site)
            return
        with disk.locked(site, LOCK):
            outdated = sorted({*files_to_replace(site)} - {*names})
            disk.write_whole(site / RECORD, _record([*names, *outdated]))
            for name in names:
                (site / name).parent.mkdir(exist_ok=True)
                disk.put_in_place(staged / name, site / name)
            for name in outdated:
                (site / name).unlink(missing_ok=True)
            disk.write_whole(site / RECORD, _record(names))


def _files(folder: Path, pattern: str = "**/*") -> list[str]:
    paths = (path for path in folder.glob(pattern) if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _record(names: list[str]) -> bytes:
    return json.dumps({"files": names}, indent=1).encode()
