"""A book's new pages as pictures, or in their places in a PDF or a CBZ."""

import io
import logging
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from pypdf import PdfWriter
from pypdf.generic import NameObject

from inkwalk.arrays import Rgb
from inkwalk.comic.files import Comic
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.opened import OpenBook, encode_png, read_picture
from inkwalk.pipeline.sharing.contents import pages_of, played_ending, played_page
from inkwalk.schema import Book, Ending

PAGE_WIDTH_INCHES = 6.875
"""Of a comic book. It sets the size at which a PDF opens and prints."""
LONGEST_PDF_INCHES = 200
JPEG = {"quality": 92, "subsampling": 0}

Pages = dict[int, Callable[[], Rgb]]
"""By their numbers in the comic. Each is read when needed, so that one is in memory at a time."""


def new_pages(folder: Path, book: Book, choice: str | None) -> Pages:
    """Those of one ending, which is drawn now if no one has played it."""
    if ending := played_ending(book, choice):
        return _stored(folder, book, ending)
    from inkwalk.pipeline.sharing.ways import draw_best

    pictures, ending = draw_best(OpenBook(folder, book), choice)
    numbers = [book.pages[page.page].number for page in pages_of(ending)]
    return {n: partial(np.asarray, pixels) for n, pixels in zip(numbers, pictures, strict=True)}


def whole_comic(folder: Path, book: Book, new: Pages, comic: Comic | None) -> Pages:
    """Other pages that were played show their latest ending."""
    if comic and comic.page_count != book.page_count:
        raise InkwalkError(
            f"{comic.path} has {comic.page_count} pages, and this book's comic has"
            f" {book.page_count}; name the comic that the book was made of."
        )
    pages: Pages = {}
    if comic:
        size = book.pages[0].reading.size
        pages = {n: partial(_page_or_blank, comic, n, size) for n in range(comic.page_count)}
    pages |= {page.number: partial(read_picture, folder, page.file) for page in book.pages}
    latest = {played_page(ending): ending for ending in book.endings}
    for stored in (_stored(folder, book, ending) for ending in latest.values()):
        pages |= {} if stored.keys() & new.keys() else stored
    return dict(sorted((pages | new).items()))


def write_png(read: Callable[[], Rgb], book: Book, path: Path) -> None:
    info = PngInfo()
    for key, text in {"Title": book.title, "Author": book.credits}.items():
        if text:
            info.add_itxt(key, text)
    Image.fromarray(read()).save(path, "PNG", pnginfo=info)


def write_pdf(pages: Pages, book: Book, path: Path) -> None:
    writer = PdfWriter()
    for read in pages.values():
        picture = Image.fromarray(read())
        dots = max(picture.width / PAGE_WIDTH_INCHES, picture.height / LONGEST_PDF_INCHES)
        sheet = io.BytesIO()
        picture.save(sheet, "PDF", resolution=dots, **JPEG)
        writer.append(sheet)
    writer.add_metadata({"/Title": book.title, "/Author": book.credits, "/Creator": "Inkwalk"})
    direction = NameObject("/R2L" if _is_rtl(book) else "/L2R")
    writer.create_viewer_preferences()[NameObject("/Direction")] = direction
    writer.write(path)


def write_cbz(pages: Pages, book: Book, path: Path) -> None:
    info = ElementTree.Element("ComicInfo")
    fields = {  # In the order of the ComicInfo schema.
        "Title": book.title,
        "Notes": book.credits,
        "PageCount": str(len(pages)),
        "Manga": "YesAndRightToLeft" if _is_rtl(book) else "No",
    }
    for tag, text in fields.items():
        ElementTree.SubElement(info, tag).text = text
    with zipfile.ZipFile(path, "w") as archive:
        for number, read in pages.items():
            archive.writestr(f"page-{number + 1:05}.png", encode_png(read()))
        archive.writestr("ComicInfo.xml", ElementTree.tostring(info, "utf-8", xml_declaration=True))


def _page_or_blank(comic: Comic, number: int, size: tuple[int, int]) -> Rgb:
    """A damaged page keeps its place, so that facing pages still face each other."""
    try:
        return comic.page(number)
    except InkwalkError:
        logging.getLogger(__name__).warning("Page %d is blank or damaged: left white.", number + 1)
        return np.array(Image.new("RGB", size, "white"))


def _is_rtl(book: Book) -> bool:
    return book.pages[book.adventure.page].reading.direction == "rtl"


def _stored(folder: Path, book: Book, ending: Ending) -> Pages:
    return {
        book.pages[page.page].number: partial(read_picture, folder, page.file)
        for page in pages_of(ending)
    }
