"""What the server remembers of a book between requests: its job, proofs and undo history."""

import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import partial

from inkwalk.app.worker import Rank, Turn
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book, PageReading, Progress
from inkwalk.schema.api import Choices, Job, PageProof

MOST_UNDONE = 100
OF_THE_PAGE = {"panel", "hero_at", "names", "trouble", "plot", "ending_at"}
OF_THE_PANEL = {"names", "trouble", "plot"}
BEFORE_HERO = ("panels", "characters")


@dataclass
class Bench:
    """A job that is no longer its `job` has been cancelled. Pages go by their numbers."""

    job: Job | None = None
    turn: Turn = (Rank.IDLE, 0)
    ended: threading.Event = field(default_factory=threading.Event)
    proofs: dict[int, PageProof] = field(default_factory=dict)
    """Readings that a make has not yet put in the book, so that nothing is read or said twice."""
    history: defaultdict[int, deque[PageProof]] = field(
        default_factory=lambda: defaultdict(partial(deque, maxlen=MOST_UNDONE))
    )
    story_checked: bytes | None = None
    story_problem: str | None = None

    @property
    def work(self) -> Job | None:
        return self.job if self.job and self.job.active else None

    def take(self, job: Job) -> None:
        self.job = job
        self.ended.clear()

    def dismiss(self) -> None:
        self.job = None
        self.ended.set()

    def goes_before(self, other: "Bench") -> bool:
        work = self.work
        return work is not None and (work.state == "running" or self.turn < other.turn)

    def open_page(self, book: Book | None) -> int | None:
        asked = self.job.choices.page if self.job else None
        if asked is not None and (self.work or asked in self.proofs):
            return asked
        return book.pages[book.adventure.page].number if book else None

    def proof_of(self, book: Book | None, number: int) -> PageProof | None:
        """The page as the reader sees it now; None until it has been read."""
        proof = self.proofs.get(number) or stored_proof(book, number)
        chosen = self.work.choices if self.work else Choices()
        if proof and chosen.page == number and chosen.panel is not None:
            return proof.model_copy(update={"panel": chosen.panel})
        return proof

    def undo(self, number: int) -> None:
        if not self.history[number]:
            raise InkwalkError("There is nothing to undo on this page.")
        self.proofs[number] = self.history[number].pop()

    def next_make(self, choices: Choices, drop: frozenset[str] = frozenset()) -> Job:
        """It inherits what still applies of an unfinished make's choices and progress."""
        former = self.work
        if former is None:
            return Job(kind="make", choices=choices)
        outdated, progress = set(drop), former.progress
        if choices.page != former.choices.page:
            outdated, progress = outdated | OF_THE_PAGE, None
        if choices.panel not in (None, former.choices.panel):
            outdated |= OF_THE_PANEL
        if choices.wish is not None:
            outdated.add("plot")
        if progress and progress.step not in BEFORE_HERO:
            outdated.add("hero_at")  # The proof has that hero by now.
            progress = _changing_plans(progress.reading)
        kept = former.choices.model_dump(exclude=outdated, exclude_none=True)
        merged = Choices(**(kept | choices.model_dump(exclude_none=True)))
        return Job(kind="make", choices=merged, progress=progress)


def stored_proof(book: Book | None, number: int) -> PageProof | None:
    for index, page in enumerate(book.pages if book else []):
        if book and page.number == number and not page.skimmed:
            panel = next((way.panel for way in book.adventures if way.page == index), None)
            return PageProof(reading=page.reading.model_copy(deep=True), panel=panel)
    return None


def _changing_plans(reading: PageReading | None) -> Progress:
    return Progress(step="characters", done=True, label="Changing plans", reading=reading)
