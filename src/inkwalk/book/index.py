"""Reads a `book.json`, which may be a stranger's, and names the files that it refers to."""

import json
import re
from collections.abc import Iterator

from pydantic import ValidationError

from inkwalk.book.soundness import flaws
from inkwalk.errors import InkwalkError, NewerFormatError
from inkwalk.schema import Adventure, Book

INDEX = "book.json"
FORMAT_VERSION: int = Book.model_fields["format_version"].default
MAX_INDEX_MB = 64  # A way in takes about 60 KB.
MOST_VALUES = 8_000_000
LARGEST_NUMBER = 1e7  # Of pixels or metres. Its square and its cube fit in single precision.

PLAIN_NAME = re.compile(
    r'(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[^\x00-\x1f\x7f/\\:*?"<>|#%]{0,120}(?<![. ])',
    re.IGNORECASE,
)
"""A name in the book's own folder, whether it is read as a URL or as a path on any system."""
PICTURE, SPLATS, MESH, STORY = (".png", ".webp"), (".spz",), (".glb",), (".toml",)
KEPT = ("",)
"""An author's sources keep whatever suffix they came with. They are never served or published."""


def parse_index(content: bytes, where: object) -> Book:
    """`where` names the book in messages."""
    if len(content) > MAX_INDEX_MB * 2**20 or content.count(b",") > MOST_VALUES:
        raise InkwalkError(
            f"{where} is past the limit of {MAX_INDEX_MB} MB for its {INDEX}; make two books."
        )
    damaged = f"The {INDEX} of {where} is damaged, or is not Inkwalk's"
    try:
        book = Book.model_validate(
            json.loads(content, parse_int=_bounded_int, parse_float=_bounded_float)
        )
    except (ValueError, RecursionError, ValidationError) as error:
        if is_newer(content):
            raise NewerFormatError.of(where) from None
        raise InkwalkError(f"{damaged}; choose another folder or file.") from error
    for name, suffixes in [*_named(book), *((name, KEPT) for name in book.files)]:
        if not PLAIN_NAME.fullmatch(name):
            raise pointing_outside(where, name)
        if name.lower() == INDEX or not name.endswith(suffixes):
            raise InkwalkError(f"{damaged}: {name!r} is the wrong kind of file. Get another copy.")
    if flaw := next(flaws(book), None):
        raise InkwalkError(f"{damaged}: {flaw}. Get another copy, or make it again.")
    return book


def is_newer(content: bytes, known: int = FORMAT_VERSION) -> bool:
    """Whether a JSON file states a later `format_version`. Nothing else in it is relied on."""
    stated = re.search(rb'"format_version"\s*:\s*(\d{1,18})', content)
    return stated is not None and int(stated[1]) > known


def pointing_outside(where: object, name: str) -> InkwalkError:
    return InkwalkError(
        f"{where} points outside itself, at {name[:80]!r}; make the book again in a new folder."
    )


def files_of(book: Book) -> list[str]:
    """Each once, without the index."""
    return list(dict.fromkeys(name for name, _ in _named(book)))


def _named(book: Book) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each file, with the suffixes that it may have: a web host goes by those."""
    pictures = [
        *(name for page in book.pages for name in (page.file, page.printed)),
        *(ending.file for ending in book.endings),
        *(page.file for ending in book.endings for page in ending.more_pages),
    ]
    yield from ((name, PICTURE) for name in pictures)
    for adventure in book.adventures:
        yield from _named_by(adventure)


def _named_by(way: Adventure) -> Iterator[tuple[str, tuple[str, ...]]]:
    figures = filter(None, [way.hero, way.own_hero, *way.extras])
    props = [prop.file for prop in way.graph.props.values()]
    by_kind = {
        MESH: [way.world.collider, *(figure.file for figure in figures)],
        SPLATS: [way.world.splats, *filter(None, [way.world.lighter]), *props],
        STORY: [way.story],
        PICTURE: way.between,
        KEPT: way.premise.kept,
    }
    return ((name, suffixes) for suffixes, names in by_kind.items() for name in names)


def _bounded_float(text: str) -> float:
    if abs(number := float(text)) > LARGEST_NUMBER:
        raise ValueError("a number is too large")
    return number


def _bounded_int(text: str) -> int:
    return int(_bounded_float(text))
