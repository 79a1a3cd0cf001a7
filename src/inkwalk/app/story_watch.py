"""Notices that a book's story file has been changed in a text editor."""

from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf
from inkwalk.book.store import INDEX, is_as_written
from inkwalk.errors import InkwalkError


def pick_up_story(book_id: str, shelf: Shelf, jobs: Jobs) -> None:
    """Compiles the file once for each change. A broken one leaves the book as it was."""
    book, folder, bench = shelf.book(book_id), shelf.folder(book_id), jobs.bench(book_id)
    if book is None or bench.work or shelf.is_in_package(book_id):
        return
    name = book.adventure.story
    story = folder / name
    if not story.is_file() or (text := story.read_bytes()) == bench.story_checked:
        return
    # A file that is newer than the book may have been changed back to what Inkwalk wrote.
    is_newer = story.stat().st_mtime > (folder / INDEX).stat().st_mtime
    bench.story_problem = None
    if is_newer or not is_as_written(folder, book, name):
        from inkwalk.pipeline.story_files import retell

        with jobs.editing(book_id):
            try:
                retell(folder)
            except InkwalkError as error:
                bench.story_problem = str(error)
    bench.story_checked = text
