"""Makes a book of every comic in a folder, and lists what became of each page.

Run it again after a stop, or with more comics: it skips what is done.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

import inkwalk

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("comics", type=Path, help="a folder of pictures, CBZ files or PDFs")
parser.add_argument("books", type=Path, help="the folder that gets a book for each")
parser.add_argument("--ray", metavar="ADDRESS", help="a Ray cluster to share the work")
given = parser.parse_args()

outcomes = inkwalk.make_all(
    sorted(given.comics.glob("[!.]*")),
    given.books,
    ray=given.ray,
    report=lambda one: print(one.comic.name, one.status, one.reason),
)

with (given.books / "pages.csv").open("w", newline="", encoding="utf-8") as file:
    table = csv.writer(file)
    table.writerow(["comic", "page", "status", "reason"])
    for one in outcomes:
        page = "" if one.page is None else one.page + 1
        table.writerow([one.comic.name, page, one.status, one.reason])
print(dict(Counter(one.status for one in outcomes)))
