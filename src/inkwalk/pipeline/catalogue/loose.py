"""One page made into a book of its own: the work that a cluster shares out."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from inkwalk.arrays import Rgb
from inkwalk.book.store import changing
from inkwalk.disk import NO_ROOM, explained
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.make import make
from inkwalk.pipeline.progress import Listener
from inkwalk.schema import Book, Direction
from inkwalk.services import LOCAL, ServiceError, Services
from inkwalk.services.failures import ENDED
from inkwalk.vision.memory import forget_pictures, give_back


@dataclass
class LoosePage:
    """It stands in for its comic, which a worker may not be able to open."""

    path: Path
    title: str
    direction: Direction | None
    page_count: int
    number: int
    pixels: Rgb
    choices: dict[str, Any]
    key: str
    """The same in every run, so that an interrupted page goes on from its finished steps."""

    def page(self, number: int) -> Rgb:
        return self.pixels


@dataclass(frozen=True)
class MadePage:
    book: Book
    files: dict[str, bytes]
    seconds: float


def make_alone(
    page: LoosePage, services: Services = LOCAL, progress: Listener | None = None
) -> MadePage | str:
    """The book, or why there is none."""
    folder, began = user_cache_path("inkwalk") / "pages" / page.key, time.monotonic()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with changing(folder):
        try:
            book = make(
                page, folder, page=page.number, services=services, progress=progress, **page.choices
            )
            files = {name: (folder / name).read_bytes() for name in book.files}
            return MadePage(book, files, time.monotonic() - began)
        except Exception as error:
            return reason_for(error)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            forget_pictures()
            give_back()


class Cancelled(BaseException):
    """Carries a listener's exception past the handlers that let one page fail alone."""


def reason_for(error: Exception) -> str:
    """Raises what would fail every other page too, such as a refused key."""
    if isinstance(error, ServiceError) and error.cause not in ENDED:
        raise error
    if any(isinstance(one, OSError) and one.errno in NO_ROOM for one in (error, error.__cause__)):
        raise error
    if isinstance(error, OSError):
        return explained(error)
    if isinstance(error, InkwalkError):
        return str(error)
    return f"Inkwalk itself failed ({error!r}); make this page alone to see where."
