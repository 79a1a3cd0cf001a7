"""What a make had finished when a service failed, set aside for the next try."""

import hashlib
import io
import zipfile
from contextlib import suppress
from pathlib import Path

from inkwalk.book.store import Draft
from inkwalk.pipeline.casting import Player
from inkwalk.rig.gltf import load_hero
from inkwalk.schema import Model, PageReading, World
from inkwalk.services.ledger import services_folder
from inkwalk.services.received import read_received
from inkwalk.splats.files import write_whole

RECORD = "record.json"


class _Figure(Model):
    file: str
    source_panel: int | None
    made_from: str


class _Record(Model):
    readings: dict[str, PageReading] = {}
    figures: dict[str, dict[int, _Figure]] = {}
    worlds: dict[str, World] = {}


class Unfinished(Draft):
    """A draft that can outlive its make. Each part is known by a digest of what it is made from."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        name = hashlib.sha256(bytes(folder.resolve())).hexdigest()
        self._path = services_folder() / "unfinished" / f"{name}.zip"
        self._record, self._earlier = _Record(), dict[str, bytes]()
        # What cannot be taken up is only made again.
        with suppress(OSError, ValueError, KeyError, zipfile.BadZipFile):
            with zipfile.ZipFile(self._path) as kept:
                self._earlier = {name: kept.read(name) for name in kept.namelist()}
            self._record = _Record.model_validate_json(self._earlier.pop(RECORD))

    def reading(self, made_from: str) -> PageReading | None:
        return self._record.readings.get(made_from)

    def figures(self, made_from: str) -> dict[int, Player] | None:
        """By character."""
        figures = self._record.figures.get(made_from)
        if figures is None or not self._takes_up(*(one.file for one in figures.values())):
            return None
        return {
            character: Player(
                read_received(self._contents[one.file], "hero.glb", load_hero), **one.model_dump()
            )
            for character, one in figures.items()
        }

    def world(self, made_from: str) -> World | None:
        world = self._record.worlds.get(made_from)
        files = filter(None, [world.splats, world.collider, world.lighter]) if world else []
        return world if self._takes_up(*files) else None

    def note_reading(self, made_from: str, reading: PageReading) -> None:
        self._record.readings[made_from] = reading.model_copy(deep=True)

    def note_figures(self, made_from: str, players: dict[int, Player]) -> None:
        self._record.figures[made_from] = {
            character: _Figure(
                file=one.file, source_panel=one.source_panel, made_from=one.made_from
            )
            for character, one in players.items()
        }

    def note_world(self, made_from: str, world: World) -> None:
        self._record.worlds[made_from] = world

    def set_aside(self) -> None:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as kept:
            kept.writestr(RECORD, self._record.model_dump_json())
            for name, content in (self._earlier | self._contents).items():
                kept.writestr(name, content)
        write_whole(self._path, file.getvalue())

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    def _takes_up(self, *names: str) -> bool:
        if any(name not in self._earlier for name in names):
            return False
        self._contents |= {name: self._earlier[name] for name in names}
        return True
