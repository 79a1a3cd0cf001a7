"""A book that is a heap of pictures: which files are pages, and in what order."""

import io
import re
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from xml.etree import ElementTree

from natsort import natsort_keygen, ns

from inkwalk.arrays import Rgb
from inkwalk.comic.files.archives import Member
from inkwalk.comic.files.contents import MAX_PAGE_MB, MAX_PAGES, Contents, damaged, too_many_pages
from inkwalk.comic.load import SIGNATURE_BYTES, SIGNATURES, check_signature, decode_page
from inkwalk.errors import InkwalkError
from inkwalk.schema import Direction

PICTURE_NAME = re.compile(r"\.(jpe?g|png|webp|avif|hei[cf]|gif|tiff?|bmp|jp2|jxl)$", re.IGNORECASE)
TEXT_NAME = re.compile(r"\.(txt|xml|nfo|sfv|json|url|html?)$", re.IGNORECASE)
BOOK_NAME = re.compile(r"\.(cb[zrt]|zip|rar|pdf|epub)$", re.IGNORECASE)
COVER_NAME = re.compile(r"(front.?)?cover\.\w+", re.IGNORECASE)
MAX_TEXT_BYTES = 2**23  # The index of a book of ten thousand pages is smaller.
MANGA: dict[str, Direction] = {"yesandrighttoleft": "rtl", "no": "ltr"}
"""ComicInfo's plain "Yes" leaves the direction open."""

_naturally = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)


def picture_contents(members: list[Member], name: str) -> Contents:
    pages = [member for member in members if _is_page(member)]
    if len(pages) > MAX_PAGES:
        raise too_many_pages(name)
    if not pages:
        raise _no_pages(members, name)
    pages.sort(key=lambda page: (not COVER_NAME.fullmatch(page.path), _naturally(page.path)))
    return Contents([partial(decode_member, page) for page in pages], *_comic_info(members))


def decode_member(member: Member, page_name: str, side: int | None) -> Rgb:
    name = f"{page_name} ({_printable(member.path)})"
    if member.size > MAX_PAGE_MB * 2**20:
        raise InkwalkError(
            f"{name} is past the limit of {MAX_PAGE_MB} MB unpacked. Save a smaller copy."
        )
    check_signature(member.read(name, SIGNATURE_BYTES), name)
    return decode_page(io.BytesIO(member.read(name)), name, side)


def read_xml(member: Member | None, name: str) -> ElementTree.Element:
    if member is None:
        raise damaged(name)
    try:
        return ElementTree.fromstring(member.read(name, MAX_TEXT_BYTES).lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:  # Or an unknown encoding.
        raise damaged(name) from error


def _is_page(member: Member) -> bool:
    """A picture by its content, or by its name, so that a damaged page is reported."""
    if PICTURE_NAME.search(member.path):
        return True
    if member.size > MAX_PAGE_MB * 2**20 or (member.is_slow and TEXT_NAME.search(member.path)):
        return False
    with suppress(InkwalkError):
        return bool(SIGNATURES.match(member.read(member.path, SIGNATURE_BYTES)))
    return False


def _comic_info(members: list[Member]) -> tuple[str, Direction | None]:
    """The title and direction in ComicInfo.xml. A broken one is no reason to lose the pages."""
    found = (member for member in members if member.path.lower().endswith("comicinfo.xml"))
    try:
        info = read_xml(min(found, key=lambda member: len(member.path), default=None), "")
    except InkwalkError:
        return "", None
    title, series, number, manga = (
        info.findtext(f"{{*}}{tag}", "").strip() for tag in ("Title", "Series", "Number", "Manga")
    )
    return title or (series and f"{series} {number}"), MANGA.get(manga.lower())


def _no_pages(members: list[Member], name: str) -> InkwalkError:
    if not members:
        return InkwalkError(f"{name} is empty: it has no pages. Choose a comic with pictures.")
    books = sorted(member.path for member in members if BOOK_NAME.search(member.path))
    cure = f"Take out a book, such as {_printable(books[0])}" if books else "Choose a comic"
    return InkwalkError(f"{name} has no pages: there are no pictures in it. {cure}.")


def _printable(path: str) -> str:
    return "".join(letter for letter in PurePosixPath(path).name if letter.isprintable())
