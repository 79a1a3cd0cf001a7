"""Gives a comic page a story of your own, and publishes it as a website."""

import argparse
from pathlib import Path

import inkwalk

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("comic", type=Path)
parser.add_argument("book", type=Path, help="the folder to make")
parser.add_argument("site", type=Path, help="the folder to put on any web host")
parser.add_argument("--story", type=Path, default=Path(__file__).with_name("buried_bell.toml"))
parser.add_argument("--credits", help="who made it, as the site should say")
given = parser.parse_args()

try:
    book = inkwalk.make(given.comic, given.book, story=given.story)
except inkwalk.InkwalkError as mistake:
    # Such as a step that can never be done, with its line in the story.
    raise SystemExit(mistake) from None

story = book.adventure.graph
print(f"{story.title} can end as:", ", ".join(one.title for one in story.endings.values()))
print("Published:", inkwalk.publish(given.book, given.site, credits=given.credits))
