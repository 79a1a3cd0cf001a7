"""The job that makes or remakes a book, and keeps its bench abreast of what has been read."""

from contextlib import AbstractContextManager

from inkwalk.app.bench import BEFORE_HERO, Bench, stored_proof
from inkwalk.app.shelf import Shelf
from inkwalk.book.store import changing
from inkwalk.schema import Book, PageReading, Progress
from inkwalk.schema.api import Job, PageProof
from inkwalk.services import Services

DRAWN = "drawn"


class CancelledError(Exception):
    """Raised through the pipeline to stop a job that is no longer wanted."""


class Making:
    def __init__(
        self,
        shelf: Shelf,
        book_id: str,
        bench: Bench,
        job: Job,
        lock: AbstractContextManager[object],
    ) -> None:
        self._shelf, self._id, self._bench, self._job, self._lock = shelf, book_id, bench, job, lock
        self._number = job.choices.page or 0

    def run(self, services: Services) -> None:
        # Another server on this shelf may be making the same page; this one then finds it made.
        with changing(self._shelf.own_folder(self._id)):
            self._make(services)

    def _make(self, services: Services) -> None:
        from inkwalk.pipeline.make import make

        shelf, choices = self._shelf, self._job.choices
        book, guest = shelf.book(self._id), choices.guest
        is_held = book and any(page.number == self._number for page in book.pages)
        needs_comic = not is_held or choices.ending_at not in (None, self._number)
        try:
            make(
                shelf.source(self._id) if needs_comic else None,
                shelf.own_folder(self._id),
                hero=shelf.heroes.hero(guest) if guest and guest != DRAWN else None,
                drawn_hero=guest == DRAWN,
                title=shelf.title(self._id, book),
                reading=self._settled(),
                services=services,
                progress=self._report,
                **choices.model_dump(exclude={"guest"}),
            )
            shelf.drop_waiting_page(self._id)
            with self._lock:
                self._bench.story_checked = self._bench.story_problem = None
                if self._bench.job is self._job:
                    self._bench.proofs.pop(self._number, None)
        except Exception:
            self._forget_unless_news(book)
            raise

    def _settled(self) -> PageReading | None:
        from inkwalk.pipeline.corrections import settle
        from inkwalk.pipeline.opened import read_picture

        proof = self._bench.proofs.get(self._number)
        if proof is None:
            return None
        if proof.unseen or proof.clicks:
            self._report(Progress(step="characters", done=False, label="Taking another look"))
        if file := self._shelf.page_file(self._id, self._number, printed=True):
            page = read_picture(file.parent, file.name)
        else:
            page = self._shelf.comics.page(self._id, self._number)
        reading, misses = settle(page, proof)
        with self._lock:
            if self._bench.proofs.get(self._number) is proof:
                self._bench.proofs[self._number] = PageProof(reading=reading, panel=proof.panel)
        self._job.error = next(iter(misses), None)
        return reading

    def _report(self, progress: Progress) -> None:
        with self._lock:
            proofs, is_wanted = self._bench.proofs, self._bench.job is self._job
            if reading := progress.reading:
                if progress.step == "characters" and progress.done:
                    proofs.setdefault(self._number, PageProof(reading=reading))
                elif is_wanted and progress.step not in BEFORE_HERO:
                    proofs[self._number] = PageProof(reading=reading, panel=progress.panel)
            if not is_wanted:
                raise CancelledError
            self._job.progress = progress

    def _forget_unless_news(self, book: Book | None) -> None:
        """After a failure the book is as it was, unless a reading or a correction would be lost."""
        with self._lock:
            proof, stored = self._bench.proofs.get(self._number), stored_proof(book, self._number)
            is_same = proof and stored and proof.reading == stored.reading
            if is_same and self._bench.work in (None, self._job):
                del self._bench.proofs[self._number]
