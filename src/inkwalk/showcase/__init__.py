"""Storm Night: its source, and the finished book that ships with Inkwalk."""

from pathlib import Path

BOOKS = Path(__file__).parent / "books"


def shipped_books() -> list[Path]:
    """The folders of the books that come with the package. Do not write to them."""
    return sorted(index.parent for index in BOOKS.glob("*/book.json"))
