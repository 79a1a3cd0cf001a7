"""The queue as files on the shelf, from which a later server goes on with an earlier one's jobs."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from inkwalk import disk
from inkwalk.errors import InkwalkError
from inkwalk.schema import Model, Snapshot
from inkwalk.schema.api import Job, PageProof

NAME = re.compile(r"\.job-\d+-([0-9a-f]{12})\.json")


class Ticket(Model):
    key: str
    job: Job
    proof: PageProof | None = None
    """A make's corrected page."""
    snapshot: Snapshot | None = None
    endings: int = 0
    """How many the book had before a redraw, which shows whether that got as far as saving."""
    is_resumed: bool = False
    deaths: int = 0
    """How many servers have died while it ran. A running job counts its own in advance."""


class Tickets:
    """A ticket's name ends in its server's token, which is locked while that server has work."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._token = folder, disk.new_token()
        self._paths: dict[str, Path] = {}
        self._lock, self._claim = threading.Lock(), ExitStack()

    def keep(self, ticket: Ticket) -> None:
        """In place of any other for its key. Without room for it, the job still gets its try."""
        with self._lock, suppress(InkwalkError, OSError):
            disk.write_whole(self._path_for(ticket.key), ticket.model_dump_json().encode())

    def pardon(self, key: str) -> None:
        """Its server was stopped in good order."""
        with suppress(KeyError, OSError):
            ticket = Ticket.model_validate_json(self._paths[key].read_bytes())
            self.keep(ticket.model_copy(update={"deaths": 0}))

    def drop(self, key: str) -> None:
        with self._lock:
            if path := self._paths.pop(key, None):
                path.unlink(missing_ok=True)
            if not self._paths:
                self._claim.close()

    def abandon(self) -> None:
        """Leaves what is unfinished to the next server."""
        with self._lock:
            self._paths.clear()
            self._claim.close()

    def adopt(self, is_wanted: Callable[[str], bool]) -> Iterator[Ticket]:
        """Those of servers that are gone, oldest first. Of two takers, one gets each."""
        for path in sorted(self._folder.glob(".job-*")):
            named = NAME.fullmatch(path.name)
            if not named or disk.is_held(self._folder, named[1]):
                continue
            try:
                ticket = Ticket.model_validate_json(path.read_bytes())
            except (OSError, ValueError):  # Just taken, or a newer Inkwalk's.
                continue
            if not is_wanted(ticket.key):
                continue
            try:
                with self._lock:
                    path.replace(self._path_for(ticket.key))
            except OSError:
                self.drop(ticket.key)
            else:
                yield ticket.model_copy(update={"is_resumed": True})

    def _path_for(self, key: str) -> Path:
        if not self._paths:
            self._claim.enter_context(disk.locked(self._folder, self._token))
        name = f".job-{time.time_ns()}-{self._token}.json"
        return self._paths.setdefault(key, self._folder / name)
