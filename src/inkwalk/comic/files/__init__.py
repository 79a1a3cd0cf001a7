"""Comics as people have them: a picture, an archive, an e-book, a PDF or a folder."""

from inkwalk.comic.files.comic import Comic, Page, open_comic

__all__ = ["Comic", "Page", "open_comic"]
