"""Goes through the comics, skipping what is done and letting a bad file or page fail alone."""

import hashlib
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from inkwalk.book.store import Draft, changing, is_book, title_of
from inkwalk.comic.files import Comic, open_comic
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.catalogue import cluster
from inkwalk.pipeline.catalogue.binder import bind_in
from inkwalk.pipeline.catalogue.folder import CatalogueFolder, comics_in, is_catalogue
from inkwalk.pipeline.catalogue.loose import Cancelled, LoosePage, MadePage, make_alone, reason_for
from inkwalk.pipeline.leaves import Leaves
from inkwalk.pipeline.make import FilePath, make
from inkwalk.pipeline.progress import Listener
from inkwalk.pipeline.reuse import digest_of
from inkwalk.pipeline.telling import Brief
from inkwalk.rig.gltf import load_hero
from inkwalk.schema import Book, Direction, Progress
from inkwalk.services import LOCAL, Services
from inkwalk.services.catalogue import BOOK_STEPS

BINDING_SHARE = 0.05
"""Of the run's time. Writing a book costs more as it grows, so a long one is written less often."""


@dataclass(frozen=True)
class Outcome:
    comic: Path
    page: int | None
    """From 0; None where the whole comic failed."""
    status: Literal["made", "skipped", "failed"]
    book: Path | None = None
    reason: str = ""
    seconds: float = 0.0


def make_all(
    comics: FilePath | Iterable[FilePath],
    folder: FilePath,
    *,
    pages: Literal["all"] | Container[int] = "all",
    panel: int | None = None,
    direction: Direction | None = None,
    hero: FilePath | None = None,
    drawn_hero: bool = False,
    depth: str | None = None,
    wish: str | None = None,
    names: Mapping[str, str] | None = None,
    trouble: str | None = None,
    plot: str | None = None,
    ray: str | None = None,
    services: Services = LOCAL,
    progress: Listener | None = None,
    report: Callable[[Outcome], None] | None = None,
) -> list[Outcome]:
    """Gives each of these pages of each comic a way in. Run it again to go on after a stop.

    For one comic `folder` is its book; for a list or a folder of comics, it gets a book for each.
    `ray` is the address of a running cluster. `report` hears of each page once it is saved, skipped
    or has failed. The other choices are those of `make`, and hold for every page.
    """
    services.check(BOOK_STEPS)
    Brief(None, wish, names, trouble, plot)  # Raises now for what every page would refuse.
    if ray and any(map(services.chosen, BOOK_STEPS)):
        raise InkwalkError("A cluster does not share your spending cap; leave out --ray or --use.")
    if depth and Path(depth).is_file():
        raise InkwalkError("A depth map is of one panel; make that page alone, or name a model.")
    given = {"panel": panel, "direction": direction, "depth": depth, "wish": wish, "names": names}
    given |= {"trouble": trouble, "plot": plot, "drawn_hero": drawn_hero or None}
    choices: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    asked = [*choices.items(), *services.use.items()]
    if hero is not None:
        choices["hero"] = load_hero(Path(hero))
        asked.append(("hero", hashlib.sha256(Path(hero).read_bytes()).hexdigest()))

    folder = Path(folder)
    listed = [comics] if isinstance(comics, str | PathLike) else comics
    paths = [path for one in map(Path, listed) for path in comics_in(one) or [one]]
    is_one = isinstance(comics, str | PathLike) and paths == [Path(comics)]
    is_one_book = is_one and not is_catalogue(folder)
    book_of = (lambda _: folder) if is_one_book else CatalogueFolder(folder).book_of
    run = _Run(choices, digest_of(*asked) if asked else "", services, progress, report)
    loose = (page for path in paths for page in run.pages_to_make(path, book_of, pages))
    here = ((page, make_alone(page, services, run.listener)) for page in loose)
    try:
        with cluster.joined(ray) if ray else nullcontext(), ExitStack() as at_end:
            at_end.callback(run.bind)
            for page, result in cluster.make_on_cluster(loose) if ray else here:
                run.take(page, result)
    except Cancelled as cancelled:
        raise cancelled.args[0] from None
    return run.outcomes


@dataclass
class _Run:
    choices: dict[str, Any]
    asked: str
    services: Services
    progress: Listener | None
    report: Callable[[Outcome], None] | None
    outcomes: list[Outcome] = field(default_factory=list)
    _books: dict[Path, Path] = field(default_factory=dict)
    _new_books: set[Path] = field(default_factory=set)
    _unbound: dict[Path, list[MadePage]] = field(default_factory=dict)
    _bind_after: float = 0.0

    def pages_to_make(
        self, path: Path, book_of: Callable[[Comic], Path], wanted: Literal["all"] | Container[int]
    ) -> Iterator[LoosePage]:
        try:
            with open_comic(path) as comic:
                numbers = [n for n in range(comic.page_count) if wanted == "all" or n in wanted]
                if not numbers:
                    raise InkwalkError(f"It has no such page; its last is {comic.page_count}.")
                book = book_of(comic)
                if book in self._books.values():
                    self._tell(Outcome(path, None, "skipped", book, "It was given twice."))
                    return
                self._books[path] = book
                yield from self._pages_of(comic, book, numbers)
        except Exception as error:
            self._tell(Outcome(path, None, "failed", reason=reason_for(error)))

    def _pages_of(self, comic: Comic, folder: Path, numbers: list[int]) -> Iterator[LoosePage]:
        book, choices = Leaves(comic, Draft(folder)).former, self.choices
        if book is None and is_book(folder):
            raise InkwalkError(f"{folder} is a book of another comic; choose a new folder.")
        if book is None:
            self._new_books.add(folder)
        elif book.adventure.hero.guest and not choices.keys() & {"hero", "drawn_hero"}:
            choices = choices | {"hero": load_hero(folder / book.adventure.hero.file)}
        held = {page.number: page.printed for page in book.pages} if book else {}
        done = self._done(folder, book) if book else set()
        title = comic.title or title_of(comic.path.absolute())
        for number in numbers:
            try:
                if number in done:
                    self._tell(Outcome(comic.path, number, "skipped", folder, "It is done."))
                elif number in held:
                    self._make_again(comic, folder, number, (folder / held[number]).is_file())
                else:
                    key = digest_of(folder.resolve(), comic.fingerprint, number)
                    facts = comic.path, title, comic.direction, comic.page_count
                    yield LoosePage(*facts, number, comic.page(number), choices, key)
            except Exception as error:
                self._tell(Outcome(comic.path, number, "failed", folder, reason_for(error)))

    def _done(self, folder: Path, book: Book) -> set[int]:
        return {
            book.pages[way.page].number
            for way in book.adventures
            if self.asked in ("", way.asked)
            and Draft(folder).has(book.pages[way.page].file, way.hero.file, way.world.splats)
        }

    def _make_again(self, comic: Comic, folder: Path, number: int, has_page: bool) -> None:
        """In the book itself, which keeps the page's corrections and all that still holds."""
        began, source = time.monotonic(), None if has_page else comic.path
        with changing(folder):
            book = make(
                source,
                folder,
                page=number,
                services=self.services,
                progress=self.listener,
                **self.choices,
            )
            book.adventure.asked = self.asked
            Draft(folder).commit(book)
        self._tell(Outcome(comic.path, number, "made", folder, seconds=time.monotonic() - began))

    def take(self, page: LoosePage, result: MadePage | str) -> None:
        if isinstance(result, str):
            self._tell(Outcome(page.path, page.number, "failed", self._books[page.path], result))
            return
        result.book.adventure.asked = self.asked
        self._unbound.setdefault(page.path, []).append(result)
        if (began := time.monotonic()) >= self._bind_after:
            self.bind()
            self._bind_after = began + (time.monotonic() - began) / BINDING_SHARE

    def bind(self) -> None:
        while self._unbound:
            path, made = self._unbound.popitem()
            folder = self._books[path]
            bind_in(folder, made, opens_at_first=folder in self._new_books)
            for one in made:
                number = one.book.pages[0].number
                self._tell(Outcome(path, number, "made", folder, seconds=one.seconds))

    def listener(self, progress: Progress) -> None:
        _call(self.progress, progress)

    def _tell(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        _call(self.report, outcome)


def _call(listener: Callable[[Any], None] | None, news: object) -> None:
    try:
        if listener:
            listener(news)
    except Exception as error:
        raise Cancelled(error) from error
