"""Scores character finding against a folder's labels.json, using its labelled panel boxes.

With --books, it scores the books that `benchmarks/make.py` left there, panel finding included.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

from inkwalk.book.store import load_book
from inkwalk.comic.characters import find_cast
from inkwalk.comic.load import load_page
from inkwalk.comic.masks import box_overlap, corners_of_box, outline_of_box
from inkwalk.schema import Box, Character, Panel

MATCH = 0.5  # Intersection over union at which a box counts as found.


def rectangular_panel(box: Box) -> Panel:
    return Panel(box=box, polygon=outline_of_box(box))


def boxes_held(character: Character, labelled: list[dict]) -> np.ndarray:
    """Whether each labelled box is one of the character's appearances."""
    found = [corners_of_box(one.box) for one in character.appearances]
    return np.array(
        [box_overlap(corners_of_box(one["box"]), found).max() >= MATCH for one in labelled]
    )


def score_page(folder: Path, labels: dict, books: Path | None) -> dict[str, float]:
    started = time.process_time()
    if books:
        reading = load_book(books / Path(labels["file"]).stem / "book").pages[0].reading
        characters, hero = reading.characters, reading.hero
    else:
        panels = [rectangular_panel(box) for box in labels["panels"]]
        _, characters, hero = find_cast(load_page(folder / labels["file"]), panels)
    seconds = time.process_time() - started
    labelled = labels["hero"]["boxes"]
    held = np.array([boxes_held(one, labelled) for one in characters]).reshape(-1, len(labelled))
    right = hero is not None and 2 * held[hero].sum() >= min(
        len(labelled), len(characters[hero].appearances)
    )
    return {
        "boxes": len(labelled),
        "found": held.any(axis=0).sum(),
        "grouped": held.sum(axis=1).max(initial=0),
        "hero": right,
        "body": right and characters[hero].body == labels["hero"]["body"],
        "cpu_s": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--books", type=Path)
    options = parser.parse_args()
    folder = options.folder
    pages = [
        page for page in json.loads((folder / "labels.json").read_text())["pages"] if page["hero"]
    ]
    totals: dict[str, float] = {}
    for labels in pages:
        scores = score_page(folder, labels, options.books)
        totals = {name: totals.get(name, 0) + value for name, value in scores.items()}
        print(
            f"{labels['file']:34}",
            *(f"{name} {value:3.0f} " for name, value in scores.items()),
            flush=True,
        )
    print(
        f"{f'{len(pages)} pages':34}", *(f"{name} {value:3.0f} " for name, value in totals.items())
    )


if __name__ == "__main__":
    main()
