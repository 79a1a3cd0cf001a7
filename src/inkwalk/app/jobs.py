"""The jobs that make books, endings and heroes: one at most for each book or hero."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from inkwalk import disk
from inkwalk.app.bench import OF_THE_PANEL, Bench
from inkwalk.app.hero_work import HeroWork
from inkwalk.app.making import CancelledError, Making
from inkwalk.app.shelf import Shelf
from inkwalk.app.switchboard import Switchboard
from inkwalk.app.tickets import Ticket, Tickets
from inkwalk.app.worker import Rank, Result, Worker
from inkwalk.book.store import changing, load_book
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hero_steps import HeroSteps
from inkwalk.schema import Book, Snapshot
from inkwalk.schema.api import Choices, Job, Volume
from inkwalk.schema.corrections import Correction
from inkwalk.schema.progress import HeroProgress
from inkwalk.schema.studio import Quality
from inkwalk.services import Services

HERO = "heroes/"
"""Starts the key of a hero's job. A book's key is its id, which has no slash."""
POLL_SECONDS = 0.4
EDIT_PATIENCE = 2  # Seconds. Every other request to change something waits meanwhile.
MOST_DEATHS = 3
DEADLY = (
    f"Inkwalk stopped {MOST_DEATHS} times while it was doing this, perhaps for lack of memory."
    " Close other programs and try again."
)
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
        self._lock, self._is_closing = threading.RLock(), False
        self._tickets, self._worker = Tickets(shelf.root), Worker()
        self.resume()

    def close(self) -> None:
        """Stops at the end of the running step: PyTorch aborts if it is cut off in one."""
        with self._lock:
            self._is_closing = True
            for bench in list(self._benches.values()):
                bench.dismiss()
        self._worker.stop()
        self._tickets.abandon()

    def resume(self) -> None:
        """Takes over what a server that was stopped or killed had not finished on this shelf."""
        with self._lock:
            for ticket in self._tickets.adopt(self._can_take_on):
                if ticket.proof:
                    self._benches[ticket.key].proofs[ticket.job.choices.page or 0] = ticket.proof
                self._submit(ticket, Rank.AWAITED if ticket.snapshot else Rank.PILED)

    def when_idle(self, task: Callable[[], object]) -> None:
        self._worker.put(Rank.IDLE, task)

    def call(self, work: Callable[[], Result]) -> Result:
        """Waits for the running job, so that the two do not share the cores and the memory."""
        return self._worker.call(work)

    def bench(self, book_id: str) -> Bench:
        return self._benches[book_id]

    def latest(self, key: str, wait: bool = False) -> Job | None:
        """With `wait`, unfinished work first gets a moment to end, so that polling loses none."""
        bench = self._benches.get(key)
        if wait and bench and bench.work:
            bench.ended.wait(POLL_SECONDS)
        if bench is None or (job := bench.job) is None:
            return None
        others = [other for other in list(self._benches.values()) if other is not bench]
        ahead = sum(other.goes_before(bench) for other in others) if job.state == "waiting" else 0
        return job.model_copy(update={"ahead": ahead})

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
            job = bench.next_make(choices.model_copy(update={"page": number}))
            ticket = Ticket(key=book_id, job=job, proof=bench.proofs.get(number))
            return self._submit(ticket, Rank.AWAITED if book or ticket.proof else Rank.PILED)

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
            job = bench.next_make(choices, frozenset(outdated))
            return self._submit(Ticket(key=book_id, job=job, proof=bench.proofs[number]))

    def redraw(self, book_id: str, snapshot: Snapshot) -> Job:
        with self._lock:
            endings, job = len(self._idle_book(book_id).endings), Job(kind="redraw")
            return self._submit(Ticket(key=book_id, job=job, snapshot=snapshot, endings=endings))

    def finish_hero(self, hero_id: str, quality: Quality) -> None:
        """Replaces any unfinished work on it."""
        job = Job(kind="refine" if quality == "full" else "hero")
        with self._lock:
            self._submit(Ticket(key=HERO + hero_id, job=job))

    @contextmanager
    def editing(self, book_id: str) -> Iterator[Path]:
        """A book's folder, in which nothing else is written for as long as the block lasts."""
        with self._lock:
            self._idle_book(book_id)
            with changing(folder := self._shelf.own_folder(book_id), EDIT_PATIENCE):
                yield folder

    def cancel(self, key: str) -> None:
        """Forgets the bench, too."""
        with self._lock:
            if bench := self._benches.pop(key, None):
                bench.dismiss()
            self._tickets.drop(key)

    def _can_take_on(self, key: str) -> bool:
        shelf = self._shelf.heroes if key.startswith(HERO) else self._shelf
        return shelf.holds(key.removeprefix(HERO)) and self._benches[key].work is None

    def _idle_book(self, book_id: str) -> Book:
        if (book := self._shelf.book(book_id)) is None:
            raise InkwalkError("This page is not a book yet. Wait until it has been made.")
        _refuse_if(self._benches[book_id].work is not None)
        return book

    def _free_bench(self, book_id: str) -> Bench:
        bench = self._benches[book_id]
        _refuse_if(bench.work is not None and bench.work.kind == "redraw")
        return bench

    def _submit(self, ticket: Ticket, rank: Rank = Rank.AWAITED) -> Job:
        """Returns the job as it was queued, however soon it ends."""
        self._tickets.keep(ticket)
        bench, queued = self._benches[ticket.key], ticket.job.model_copy()
        bench.take(ticket.job)
        bench.turn = self._worker.put(rank, partial(self._run, ticket, bench))
        return queued

    def _run(self, ticket: Ticket, bench: Bench) -> None:
        from inkwalk.vision.memory import give_back

        job, problem = ticket.job, None
        with self._lock:
            if bench.job is not job:
                return
            self._tickets.keep(ticket.model_copy(update={"deaths": ticket.deaths + 1}))
            job.state = "running"
        try:
            if ticket.deaths >= MOST_DEATHS:
                raise InkwalkError(DEADLY)
            self.switchboard.run(
                ticket.key, partial(self._work, ticket, bench), lambda: bench.job is job
            )
        except CancelledError:
            if self._is_closing:
                self._tickets.pardon(ticket.key)
        except InkwalkError as error:
            problem = str(error)
        except OSError as error:
            problem = disk.explained(error)
        except Exception:
            problem = TRIPPED[job.kind]
            raise
        finally:
            with self._lock:
                if bench.job is job:
                    self._tickets.drop(ticket.key)
                    job.error, job.state = problem or job.error, "failed" if problem else "done"
                    bench.ended.set()
            give_back()

    def _work(self, ticket: Ticket, bench: Bench, services: Services) -> None:
        job, shelf = ticket.job, self._shelf

        def report(progress: HeroProgress) -> None:
            if bench.job is not job:
                raise CancelledError
            job.hero_progress = progress

        if job.kind == "make":
            Making(shelf, ticket.key, bench, job, self._lock).run(services)
        elif ticket.snapshot:
            _redraw(shelf, ticket, ticket.snapshot, services)
        else:
            work = HeroWork(
                shelf.heroes, ticket.key.removeprefix(HERO), HeroSteps(report, services)
            )
            work.finish("full" if job.kind == "refine" else "quick")


def _redraw(shelf: Shelf, ticket: Ticket, snapshot: Snapshot, services: Services) -> None:
    from inkwalk.pipeline.redraw import redraw

    with changing(folder := shelf.own_folder(ticket.key)):
        since = load_book(folder).endings[ticket.endings :] if ticket.is_resumed else []
        if not any(ending.snapshot == snapshot for ending in since):
            redraw(folder, snapshot, services=services)


def _refuse_if(busy: bool) -> None:
    if busy:
        raise InkwalkError("This book is still being drawn. Try again when it is done.")
