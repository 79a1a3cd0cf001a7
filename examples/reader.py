"""Makes a book from a comic page, and draws the page as its best ending leaves it."""

import argparse
from pathlib import Path

import inkwalk

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("comic", type=Path)
parser.add_argument("book", type=Path, help="the folder to make")
parser.add_argument("--wish", help='such as "the wolf and the lamb become friends"')
given = parser.parse_args()

book = inkwalk.make(given.comic, given.book, wish=given.wish)
story = book.adventure.graph
print(f"{story.title}, in panel {book.adventure.panel + 1}")

# A reader's own playthrough comes from the browser. This one does all that can be done.
playthrough = inkwalk.best_playthrough(story)
ending = inkwalk.redraw(given.book, playthrough)
print(*ending.captions, sep="\n")
print(f"The new page is {given.book / ending.file}")
print(f"Play it yourself: inkwalk play {given.book}")
