"""Notices that a book's story file has been changed in a text editor."""

from contextlib import suppress
from pathlib import Path

from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf
from inkwalk.book.store import INDEX, is_as_written
from inkwalk.errors import InkwalkError

LONGEST_STORY = 2**23  # Bytes: more than the compiler takes.


def pick_up_story(book_id: str, shelf: Shelf, jobs: Jobs) -> None:
    """Compiles the file once for each change. A broken one leaves the book as it was."""
    book, folder, bench = shelf.book(book_id), shelf.folder(book_id), jobs.bench(book_id)
    if book is None or bench.work or shelf.is_in_package(book_id):
        return
    name = book.adventure.story
    story = folder / name
    if not story.is_file() or (text := _start_of(story)) == bench.story_checked:
        return
    # A file that is newer than the book may have been changed back to what Inkwalk wrote.
    is_newer = story.stat().st_mtime > (folder / INDEX).stat().st_mtime
    bench.story_problem = None
    if not is_newer and is_as_written(folder, book, name):
        bench.story_checked = text
        return
    from inkwalk.pipeline.story_files import retell

    with suppress(InkwalkError), jobs.editing(book_id):  # If it is busy, the next visit does.
        bench.story_checked = text
        try:
            retell(folder)
        except InkwalkError as error:
            bench.story_problem = str(error)


def _start_of(story: Path) -> bytes:
    with story.open("rb") as file:
        return file.read(LONGEST_STORY)
