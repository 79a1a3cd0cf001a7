"""What sharing a book takes from it. This is quick to import, so that it can be listed first."""

from inkwalk.errors import InkwalkError
from inkwalk.schema import Adventure, Book, Ending, RedrawnPage
from inkwalk.schema.site import EndingChoice, ListedPage


def page_indexes(book: Book) -> list[int]:
    """The pages that playing needs, in the comic's order."""
    needed = {index for way in book.adventures for index in (way.page, *way.ending_pages)}
    return sorted(needed, key=lambda index: book.pages[index].number)


def listed_pages(book: Book) -> list[ListedPage]:
    played = {way.page for way in book.adventures}
    pages = {index: book.pages[index] for index in page_indexes(book)}
    return [
        ListedPage(number=page.number, file=page.file, is_played=index in played)
        for index, page in pages.items()
    ]


def reachable_endings(way: Adventure) -> list[str]:
    """The names of a story's endings, the best first."""
    earned = {state.ending for state in way.graph.states.values()}
    names = [name for name in way.graph.endings if name in earned]
    return sorted(names, key=lambda name: not way.graph.endings[name].best)


def ending_choices(book: Book) -> list[EndingChoice]:
    """Each playthrough by its number, the latest first; then the story's endings by name."""
    played = [
        EndingChoice(name=str(number), title=ending.title or "Your ending", is_played=True)
        for number, ending in enumerate(book.endings, 1)
    ]
    written = [
        EndingChoice(name=name, title=book.adventure.graph.endings[name].title, is_played=False)
        for name in reachable_endings(book.adventure)
        if not any(_is_from(ending, book.adventure, name) for ending in book.endings)
    ]
    return [*reversed(played), *written]


def played_ending(book: Book, choice: str | None) -> Ending | None:
    """The stored ending that `choice` means, or None for one that is still to be drawn."""
    if choice is None:
        return book.endings[-1] if book.endings else None
    if choice in reachable_endings(book.adventure):
        takes = [ending for ending in book.endings if _is_from(ending, book.adventure, choice)]
        return takes[-1] if takes else None
    by_number = {str(number): ending for number, ending in enumerate(book.endings, 1)}
    if choice not in by_number:
        known = ", ".join(reachable_endings(book.adventure))
        numbers = f", or a playthrough from 1 to {len(by_number)}" if by_number else ""
        raise InkwalkError(f"This book has no ending {choice!r}. Choose one of: {known}{numbers}.")
    return by_number[choice]


def pages_of(ending: Ending) -> list[Ending | RedrawnPage]:
    return [ending, *ending.more_pages]


def played_page(ending: Ending) -> int:
    return ending.page if ending.played_page is None else ending.played_page


def _is_from(ending: Ending, way: Adventure, name: str) -> bool:
    return (played_page(ending), ending.panel, ending.name) == (way.page, way.panel, name)
