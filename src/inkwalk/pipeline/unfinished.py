"""What a make has finished so far, kept on the disk for the next try if this one is cut short."""

import hashlib
import shutil
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from inkwalk.book.store import Draft, changing, is_book
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.casting import Player
from inkwalk.rig.gltf import load_hero
from inkwalk.schema import Model, PageReading, World
from inkwalk.services.ledger import services_folder

RECORD = "record.json"
KEPT_SECONDS = 14 * 24 * 3600  # For a make that no one comes back to.


class _Figure(Model):
    file: str
    source_panel: int | None
    made_from: str


class _Record(Model):
    readings: dict[str, PageReading] = {}
    figures: dict[str, dict[int, _Figure]] = {}
    worlds: dict[str, World] = {}


class Unfinished(Draft):
    """A draft that can outlive its make. Each part is known by a digest of what it is made from.

    As a context it holds the book's lock, and forgets the parts once the block ends well.
    Any thread may note a part.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        name = hashlib.sha256(bytes(folder.resolve())).hexdigest()
        self._kept = services_folder() / "unfinished" / name
        self._record, self._noting, self._held = _Record(), threading.Lock(), ExitStack()

    def __enter__(self) -> Self:
        self._held.enter_context(changing(self.folder))
        self._was_book = is_book(self.folder)
        with suppress(OSError, ValueError):  # What cannot be taken up is only made again.
            self._record = _Record.model_validate_json((self._kept / RECORD).read_bytes())
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._held:
            if failure is None:
                self._clear()

    def reading(self, made_from: str) -> PageReading | None:
        return self._record.readings.get(made_from)

    def figures(self, made_from: str) -> dict[int, Player] | None:
        """By character."""
        figures = self._record.figures.get(made_from)
        if figures is None or not self._takes_up([one.file for one in figures.values()]):
            return None
        return {
            character: Player(load_hero(self._kept / one.file), **one.model_dump())
            for character, one in figures.items()
        }

    def world(self, made_from: str) -> World | None:
        world = self._record.worlds.get(made_from)
        return world if world and self._takes_up(_files_of(world)) else None

    def note_reading(self, made_from: str, reading: PageReading) -> None:
        with self._noting:
            self._record.readings[made_from] = reading.model_copy(deep=True)
            self._keep([])

    def note_figures(self, made_from: str, players: dict[int, Player]) -> None:
        with self._noting:
            self._record.figures[made_from] = {
                character: _Figure(
                    file=one.file, source_panel=one.source_panel, made_from=one.made_from
                )
                for character, one in players.items()
            }
            self._keep(one.file for one in players.values())

    def note_world(self, made_from: str, world: World) -> None:
        with self._noting:
            self._record.worlds[made_from] = world
            self._keep(_files_of(world))

    def _clear(self) -> None:
        shutil.rmtree(self._kept, ignore_errors=True)
        with suppress(OSError):
            for other in self._kept.parent.iterdir():
                if time.time() - other.stat().st_mtime > KEPT_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)

    def _keep(self, names: Iterable[str]) -> None:
        # The book may be on another disk, so no lack of room here should stop it.
        with suppress(InkwalkError):
            for name in names:
                if name in self._contents and not (self._kept / name).exists():
                    write_whole(self._kept / name, self._contents[name])
            write_whole(self._kept / RECORD, self._record.model_dump_json().encode())

    def _takes_up(self, names: list[str]) -> bool:
        try:
            self._contents.update({name: (self._kept / name).read_bytes() for name in names})
        except OSError:
            return False
        return True


def _files_of(world: World) -> list[str]:
    return [world.splats, world.collider, *filter(None, [world.lighter])]
