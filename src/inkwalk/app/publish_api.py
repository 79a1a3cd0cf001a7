"""`inkwalk.publish` and `inkwalk.export`."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path

from inkwalk import disk
from inkwalk.app.publish_books import find_book, readied
from inkwalk.book.packed import SUFFIX, pack_book
from inkwalk.book.site_folder import INDEX, files_to_replace
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.sharing.contents import listed_pages
from inkwalk.schema import Book
from inkwalk.schema.site import ListedPage

SITE_PLAYER = Path(__file__).parent / "static" / "site"
FORMATS = (".png", ".pdf", ".cbz", SUFFIX)


def publish(
    book: str | PathLike[str],
    site: str | PathLike[str],
    *,
    title: str | None = None,
    credits: str | None = None,
    address: str = "",
    on_pages: Callable[[list[ListedPage]], None] = lambda _: None,
    progress: Callable[[str], None] | None = None,
) -> Path:
    """Writes a book as a static website in the folder `site`, and returns its `index.html`.

    `book` is a folder, a one-file book, or the title of one on the shelf. It keeps `title` and
    `credits`. `address` is where the site will be, which others need to show a picture with a link.
    `on_pages` is first given the original pages that will be included, and may raise to stop.
    """
    site, source = Path(site), find_book(book)
    if not SITE_PLAYER.is_dir():
        raise InkwalkError("The web player has not been built. Run `make install`.")
    if address and not address.startswith(("https://", "http://")):
        raise InkwalkError(f"{address} is not a web address; start it with https://.")
    if address and not address.endswith(("/", INDEX)):
        address += "/"
    files_to_replace(site)
    with readied(source, credits, title) as (folder, opened):
        on_pages(listed_pages(opened))
        from inkwalk.pipeline.sharing.site import write_site

        write_site(folder, opened, site, SITE_PLAYER, address, progress or (lambda _: None))
    return site / INDEX


def export(
    book: str | PathLike[str],
    output: str | PathLike[str],
    *,
    ending: str | int | None = None,
    comic: str | PathLike[str] | None = None,
    title: str | None = None,
    credits: str | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Writes what the suffix of `output` asks for, and returns the files.

    `.inkwalk` is the whole book. `.png` is the new page, or numbered files where there are several.
    `.pdf` and `.cbz` are the book's pages with the new ones in place; `comic` supplies the rest.
    `ending` is one of the story's by name, or a playthrough by its number, from 1. The usual one is
    the last that was played, or else the story's best.
    """
    output, source = Path(output), find_book(book)
    suffix = output.suffix.lower()
    if suffix not in FORMATS:
        raise InkwalkError(f"Cannot tell what {output} should be; end it in {', '.join(FORMATS)}.")
    if suffix == SUFFIX and ending is not None:
        raise InkwalkError(f"A {SUFFIX} file holds every ending; leave out --ending.")
    if suffix in (".png", SUFFIX) and comic is not None:
        raise InkwalkError(
            "Only a .pdf or a .cbz takes the comic's other pages; leave out --comic."
        )
    _check_free(output, overwrite)
    with readied(source, credits, title) as (folder, opened):
        if suffix == SUFFIX:
            return _write({output: partial(pack_book, folder)}, overwrite)
        choice = None if ending is None else str(ending)
        return _export_pages(folder, opened, output, choice, comic, overwrite)


def _export_pages(
    folder: Path,
    book: Book,
    output: Path,
    choice: str | None,
    comic: str | PathLike[str] | None,
    overwrite: bool,
) -> list[Path]:
    from inkwalk.comic.files import open_comic
    from inkwalk.pipeline.sharing import pages

    new = pages.new_pages(folder, book, choice)
    if output.suffix.lower() == ".png":
        names = {n: f"{output.stem}-{n + 1}" if len(new) > 1 else output.stem for n in new}
        writers = {output.with_stem(names[n]): partial(pages.write_png, new[n], book) for n in new}
        return _write(dict(writers), overwrite)
    write = pages.write_pdf if output.suffix.lower() == ".pdf" else pages.write_cbz
    with nullcontext() if comic is None else open_comic(comic) as rest:
        whole = pages.whole_comic(folder, book, new, rest)
        return _write({output: partial(write, whole, book)}, overwrite)


def _write(writers: dict[Path, Callable[[Path], None]], overwrite: bool) -> list[Path]:
    """Each file appears whole or not at all."""
    for path in writers:
        _check_free(path, overwrite)
    for path, write in writers.items():
        with disk.explaining(path), disk.staging(path.parent) as staged:
            write(staged / path.name)
            disk.put_in_place(staged / path.name, path)
    return list(writers)


def _check_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise InkwalkError(f"{path} is a folder; name a file to write.")
    if path.exists() and not overwrite:
        raise InkwalkError(f"{path} exists already; choose another name, or pass --overwrite.")
