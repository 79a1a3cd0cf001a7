"""Runs the pipeline in the background, one job at a time: each already uses every core."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from inkwalk.app.bench import OF_THE_PANEL, Bench
from inkwalk.app.making import CancelledError, Making
from inkwalk.app.shelf import Shelf
from inkwalk.app.switchboard import Switchboard
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hero_steps import HeroSteps
from inkwalk.schema import Snapshot
from inkwalk.schema.api import Choices, Job, Volume
from inkwalk.schema.corrections import Correction
from inkwalk.schema.progress import HeroProgress
from inkwalk.schema.studio import Quality
from inkwalk.services import Services

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

TRIPPED = {
    "make": "Inkwalk tripped over this page. Try another panel; the terminal has details.",
    "redraw": "Inkwalk tripped over this ending. Try drawing it again; the terminal has details.",
    "hero": "Inkwalk tripped over this figure. Undo, or try another; the terminal has details.",
    "refine": "Inkwalk tripped while refining. The quick hero stays; the terminal has details.",
}


class Jobs:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self.switchboard = shelf, Switchboard()
        self._benches: defaultdict[str, Bench] = defaultdict(Bench)
        self._lock = threading.RLock()
        self._queue: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        # A daemon, so that a second Ctrl-C need not wait for it; books are written atomically.
        self._worker = threading.Thread(target=self._work, name="inkwalk-jobs", daemon=True)
        self._worker.start()

    def close(self) -> None:
        """Cancels every job and waits out the running step: PyTorch aborts if cut off in one."""
        for key in list(self._benches):
            self.cancel(key)
        self._queue.put(None)
        self._worker.join()

    def warm_up(self, module: str) -> None:
        """Imports what the person is about to need, while they are busy with something else."""
        self._queue.put(partial(import_module, module))

    def call(self, work: Callable[[], Result]) -> Result:
        """Waits its turn on the jobs' thread: Numba's kernels may not run on two at once."""
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._queue.put(run)
        return future.result()

    def bench(self, book_id: str) -> Bench:
        return self._benches[book_id]

    def latest(self, key: str) -> Job | None:
        bench = self._benches.get(key)
        return bench.job.model_copy() if bench and bench.job else None

    def volume(self, book_id: str, job: Job | None = None) -> Volume:
        """The book is read after its job, so a job that is done always comes with its result."""
        shelf, job = self._shelf, job or self.latest(book_id)
        book, bench = shelf.book(book_id), self._benches[book_id]
        count = shelf.page_count(book_id, book)
        page = job.choices.page if job and job.active and job.kind == "make" else None
        page = 0 if count == 1 else bench.open_page(book) if page is None else page
        return Volume(
            id=book_id,
            title=shelf.title(book_id, book),
            book=book,
            job=job,
            page_count=count,
            has_comic=shelf.comics.holds(book_id),
            page=page,
            proof=bench.proofs.get(page or 0),
            can_undo=bool(bench.history.get(page or 0)),
            story_problem=bench.story_problem,
        )

    def make(self, book_id: str, choices: Choices) -> Job:
        """Makes or remakes a book. It replaces an unfinished make, and inherits its choices."""
        with self._lock:
            book, bench = self._shelf.book(book_id), self._free_bench(book_id)
            number = (bench.open_page(book) or 0) if choices.page is None else choices.page
            if choices.hero_at and (proof := bench.proof_of(book, number)):
                bench.history[number].append(proof)
            return self._make(book_id, bench.next_make(choices.model_copy(update={"page": number})))

    def correct(self, book_id: str, correction: Correction | None) -> Job:
        """Corrects the open page, or with None undoes that, and remakes what depends on it."""
        from inkwalk.pipeline.corrections import correct

        with self._lock:
            book, bench = self._shelf.book(book_id), self._free_bench(book_id)
            number, outdated = bench.open_page(book) or 0, {"panel", *OF_THE_PANEL}
            if correction is None:
                bench.undo(number)
                outdated.add("hero_at")
            elif proof := bench.proof_of(book, number):
                bench.proofs[number] = correct(proof, correction)
                bench.history[number].append(proof)
            else:
                raise InkwalkError("This page has not been read yet. Correct it once it has.")
            choices = Choices(page=number, panel=bench.proofs[number].panel)
            return self._make(book_id, bench.next_make(choices, frozenset(outdated)))

    def redraw(self, book_id: str, snapshot: Snapshot) -> Job:
        def work(services: Services) -> None:
            from inkwalk.pipeline.redraw import redraw

            redraw(self._shelf.own_folder(book_id), snapshot, services=services)

        with self._lock:
            _refuse_if(self._benches[book_id].work is not None)
            return self._submit(book_id, Job(kind="redraw"), work)

    @contextmanager
    def editing(self, book_id: str) -> Iterator[Path]:
        """A book's folder, in which nothing else is written for as long as the block lasts."""
        with self._lock:
            if self._shelf.book(book_id) is None:
                raise InkwalkError("This page is not a book yet. Wait until it has been made.")
            _refuse_if(self._benches[book_id].work is not None)
            yield self._shelf.own_folder(book_id)

    def make_hero(self, key: str, quality: Quality, work: Callable[[HeroSteps], None]) -> None:
        """Replaces any unfinished work under the same key."""
        job = Job(kind="refine" if quality == "full" else "hero")

        def report(progress: HeroProgress) -> None:
            if self._benches[key].job is not job:
                raise CancelledError
            job.hero_progress = progress

        with self._lock:
            self._submit(key, job, lambda services: work(HeroSteps(report, services)))

    def cancel(self, key: str) -> None:
        """Forgets the bench, too."""
        if bench := self._benches.pop(key, None):
            bench.job = None

    def _free_bench(self, book_id: str) -> Bench:
        bench = self._benches[book_id]
        _refuse_if(bench.work is not None and bench.work.kind == "redraw")
        return bench

    def _make(self, book_id: str, job: Job) -> Job:
        making = Making(self._shelf, book_id, self._benches[book_id], job, self._lock)
        return self._submit(book_id, job, making.run)

    def _submit(self, key: str, job: Job, work: Callable[[Services], None]) -> Job:
        """Returns the job as it was queued, however soon it ends."""
        bench = self._benches[key]
        bench.job, queued = job, job.model_copy()
        hosted = partial(self.switchboard.run, key, work, lambda: bench.job is job)
        self._queue.put(partial(_run, bench, job, hosted))
        return queued

    def _work(self) -> None:
        while task := self._queue.get():
            try:
                task()
            except Exception:
                logger.exception("A background job failed.")


def _run(bench: Bench, job: Job, work: Callable[[], None]) -> None:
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


def _refuse_if(busy: bool) -> None:
    if busy:
        raise InkwalkError("This book is still being drawn. Try again when it is done.")
