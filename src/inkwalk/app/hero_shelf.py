"""The heroes on the shelf. Each is a folder `<id>.hero`, whose `hero.json` names its files."""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import ValidationError

from inkwalk import disk
from inkwalk.app.wastebasket import Wastebasket
from inkwalk.arrays import Rgba
from inkwalk.book.index import is_newer
from inkwalk.comic.load import Picture
from inkwalk.errors import InkwalkError, NewerFormatError
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema.studio import HeroProject, Likeness, Take

SUFFIX, INDEX = ".hero", "hero.json"
FORMAT_VERSION: int = HeroProject.model_fields["format_version"].default
HERO_ID = re.compile(r"[0-9a-f]{12}")
OUR_FILE = re.compile(r"(picture|cutout|hero)-[0-9a-f]{10}\.(png|glb)")


class NotOnShelfError(InkwalkError):
    def __init__(self) -> None:
        super().__init__("That is not on the shelf. Choose a book from the shelf, or drop a page.")


def read_project(folder: Path) -> HeroProject:
    content = (folder / INDEX).read_bytes()
    if is_newer(content, FORMAT_VERSION):
        raise NewerFormatError.of("This hero")
    try:
        return HeroProject.model_validate_json(content)
    except ValidationError as error:
        raise InkwalkError("This hero is damaged. Take it off the shelf.") from error


def changed_at(path: Path) -> float:
    """Zero for what another Inkwalk has just taken away."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime
    return 0.0


class HeroShelf:
    def __init__(self, folder: Path) -> None:
        self._root = folder

    def ids(self) -> list[str]:
        """Most recently changed first."""
        names = [path.name.removesuffix(SUFFIX) for path in self._root.glob(f"*{SUFFIX}")]
        held = filter(self.holds, names)
        return sorted(held, key=lambda name: -changed_at(self._folder(name) / INDEX))

    def holds(self, hero_id: str) -> bool:
        folder = self._folder(hero_id)
        return bool(
            HERO_ID.fullmatch(hero_id) and (folder / INDEX).is_file() and not folder.is_symlink()
        )

    def add(self, picture: Picture) -> str:
        hero_id = disk.new_token()
        with disk.staging(self._root) as folder:
            staged = HeroShelf(folder)
            staged._save(hero_id, HeroProject(take=Take(pictures=[staged.keep(hero_id, picture)])))
            disk.put_in_place(staged._folder(hero_id), self._folder(hero_id))
        return hero_id

    def remove(self, hero_id: str) -> None:
        self._require(hero_id)
        if is_newer((self._folder(hero_id) / INDEX).read_bytes(), FORMAT_VERSION):
            raise NewerFormatError.of("This hero")
        # A full disk may have no room for the lock, and must still be cleared.
        with ExitStack() as held:
            with suppress(OSError):
                held.enter_context(disk.locked(self._root, hero_id))
            Wastebasket(self._root).put([self._folder(hero_id)])

    def project(self, hero_id: str) -> HeroProject:
        self._require(hero_id)
        return read_project(self._folder(hero_id))

    @contextmanager
    def changing(self, hero_id: str) -> Iterator[HeroProject]:
        """One change at a time. It is saved unless the block raises, and new files belong in it."""
        self._require(hero_id)
        with disk.locked(self._root, hero_id):
            project = self.project(hero_id)
            yield project
            self._save(hero_id, project)

    def file(self, hero_id: str, name: str) -> Path:
        self._require(hero_id)
        path = self._folder(hero_id) / name
        if not OUR_FILE.fullmatch(name) or path.is_symlink() or not path.is_file():
            raise NotOnShelfError
        return path

    def hero(self, hero_id: str) -> Hero:
        """The finished hero, by its present name."""
        project = self.project(hero_id)
        if project.take.file is None:
            raise InkwalkError("This hero is not finished yet. Open it from the shelf.")
        return replace(load_hero(self.file(hero_id, project.take.file)), name=project.name)

    def pixels(self, hero_id: str, name: str) -> Rgba:
        with Image.open(self.file(hero_id, name), formats=["PNG"]) as image:
            return np.array(image.convert("RGBA"))

    def picture(self, hero_id: str, likeness: Likeness) -> Picture:
        return Picture(self.pixels(hero_id, likeness.file), likeness.original_size, likeness.step)

    def keep(self, hero_id: str, picture: Picture) -> Likeness:
        """Stores a picture's pixels, and nothing else that its file held."""
        height, width = picture.pixels.shape[:2]
        return Likeness(
            file=self.write_png(hero_id, "picture", picture.pixels),
            size=(width, height),
            original_size=picture.size,
            step=picture.step,
        )

    def write_png(self, hero_id: str, kind: str, pixels: Rgba) -> str:
        encoded = io.BytesIO()
        Image.fromarray(pixels).save(encoded, "PNG", compress_level=1)
        return self.write(hero_id, kind, ".png", encoded.getvalue())

    def write(self, hero_id: str, kind: str, suffix: str, content: bytes) -> str:
        name = f"{kind}-{hashlib.sha256(content).hexdigest()[:10]}{suffix}"
        disk.write_whole(self._folder(hero_id) / name, content)
        return name

    def _save(self, hero_id: str, project: HeroProject) -> None:
        text = project.model_dump_json()
        disk.write_whole(self._folder(hero_id) / INDEX, text.encode())
        for path in self._folder(hero_id).iterdir():
            if OUR_FILE.fullmatch(path.name) and path.name not in text:
                path.unlink()

    def _require(self, hero_id: str) -> None:
        if not self.holds(hero_id):
            raise NotOnShelfError

    def _folder(self, hero_id: str) -> Path:
        return self._root / f"{hero_id}{SUFFIX}"
