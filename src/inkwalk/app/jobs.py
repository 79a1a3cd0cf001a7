"""Runs the pipeline in the background, one job at a time: each already uses every core."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from queue import SimpleQueue

from inkwalk.app.shelf import Shelf
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hero_steps import HeroListener
from inkwalk.schema import PageReading, Progress, Snapshot
from inkwalk.schema.api import Choices, Job
from inkwalk.schema.progress import HeroProgress
from inkwalk.schema.studio import Quality

logger = logging.getLogger(__name__)

TRIPPED = {
    "make": "Inkwalk tripped over this page. Try another panel; the terminal has details.",
    "redraw": "Inkwalk tripped over this ending. Try drawing it again; the terminal has details.",
    "hero": "Inkwalk tripped over this figure. Undo, or try another; the terminal has details.",
    "refine": "Inkwalk tripped while refining. The quick hero stays; the terminal has details.",
}
DRAWN = "drawn"


class CancelledError(Exception):
    """Raised through the pipeline to stop a job that is no longer wanted."""


@dataclass
class _Bench:
    """The work on one book. A job that is no longer its `job` has been cancelled."""

    job: Job | None = None
    reading: PageReading | None = None
    """Kept from a first make that did not finish, so that the page is read only once."""


class Jobs:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._benches: dict[str, _Bench] = {}
        self._lock = threading.Lock()
        self._queue: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        # A daemon, so that a second Ctrl-C need not wait for it; books are written atomically.
        self._worker = threading.Thread(target=self._work, name="inkwalk-jobs", daemon=True)
        self._worker.start()

    def close(self) -> None:
        """Cancels every job and waits out the running step: PyTorch aborts if cut off in one."""
        for book_id in self._benches:
            self.cancel(book_id)
        self._queue.put(None)
        self._worker.join()

    def warm_up(self) -> None:
        """Imports PyTorch and the models' code while the person is still choosing a page."""
        self._queue.put(partial(import_module, "inkwalk.pipeline.hero_figure"))

    def latest(self, book_id: str) -> Job | None:
        bench = self._benches.get(book_id)
        return bench.job.model_copy() if bench and bench.job else None

    def make(self, book_id: str, choices: Choices) -> Job:
        """Makes or remakes a book. It replaces an unfinished make, and inherits its choices."""
        with self._lock:
            former, job = self.latest(book_id), Job(kind="make", choices=choices)
            if former and former.active:
                _refuse_if(former.kind == "redraw")
                changes = choices.model_dump(exclude_none=True)
                job.choices = former.choices.model_copy(update=changes)
                job.progress = former.progress and _reading_part(former.progress)
            return self._submit(book_id, job, partial(self._make, book_id, job))

    def redraw(self, book_id: str, snapshot: Snapshot) -> Job:
        with self._lock:
            former = self.latest(book_id)
            _refuse_if(former is not None and former.active)
            return self._submit(
                book_id, Job(kind="redraw"), partial(self._redraw, book_id, snapshot)
            )

    def make_hero(self, key: str, quality: Quality, work: Callable[[HeroListener], None]) -> None:
        """Replaces any unfinished work under the same key."""
        job = Job(kind="refine" if quality == "full" else "hero")

        def report(progress: HeroProgress) -> None:
            if self._benches[key].job is not job:
                raise CancelledError
            job.hero_progress = progress

        with self._lock:
            self._submit(key, job, partial(work, report))

    def cancel(self, book_id: str) -> None:
        if bench := self._benches.get(book_id):
            bench.job = None

    def _submit(self, book_id: str, job: Job, work: Callable[[], None]) -> Job:
        """Returns the job as it was queued, however soon it ends."""
        bench = self._benches.setdefault(book_id, _Bench())
        bench.job, queued = job, job.model_copy()
        self._queue.put(partial(_run, bench, job, work))
        return queued

    def _make(self, book_id: str, job: Job) -> None:
        from inkwalk.pipeline.make import make

        bench = self._benches[book_id]
        is_new = self._shelf.book(book_id) is None

        def report(progress: Progress) -> None:
            if is_new and progress.step == "characters" and progress.done:
                bench.reading = progress.reading
            if bench.job is not job:
                raise CancelledError
            job.progress = progress

        guest = job.choices.guest
        make(
            self._shelf.page(book_id),
            self._shelf.folder(book_id),
            panel=job.choices.panel,
            hero_at=job.choices.hero_at,
            hero=self._shelf.heroes.hero(guest) if guest and guest != DRAWN else None,
            drawn_hero=guest == DRAWN,
            title=self._shelf.title(book_id),
            reading=bench.reading if is_new else None,
            progress=report,
        )
        self._shelf.drop_waiting_page(book_id)

    def _redraw(self, book_id: str, snapshot: Snapshot) -> None:
        from inkwalk.pipeline.redraw import redraw

        redraw(self._shelf.folder(book_id), snapshot)

    def _work(self) -> None:
        while task := self._queue.get():
            try:
                task()
            except Exception:
                logger.exception("A background job failed.")


def _run(bench: _Bench, job: Job, work: Callable[[], None]) -> None:
    if bench.job is not job:
        return
    job.state = "running"
    try:
        work()
    except CancelledError:
        job.state = "done"
    except (InkwalkError, OSError) as error:
        job.error, job.state = str(error), "failed"
    except Exception:
        job.error, job.state = TRIPPED[job.kind], "failed"
        raise
    else:
        job.state = "done"


def _reading_part(progress: Progress) -> Progress:
    """What still holds of a make's progress once the reader has chosen otherwise."""
    if progress.step in ("panels", "characters"):
        return progress
    return Progress(step="characters", done=True, label="Changing plans", reading=progress.reading)


def _refuse_if(busy: bool) -> None:
    if busy:
        raise InkwalkError("This book is still being drawn. Try again when it is done.")
