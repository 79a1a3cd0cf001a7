"""Score and time panel finding on a folder of labelled pages.

Usage: python -m benchmarks.panels FOLDER [--kumiko PATH] [--copies] [--synthetic N] [--long-book]
"""

import argparse
import json
import sys
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from scipy.optimize import linear_sum_assignment

from inkwalk.arrays import Rgb
from inkwalk.comic.files import open_comic
from inkwalk.comic.load import load_page
from inkwalk.comic.masks import box_overlap, corners_of_box
from inkwalk.comic.panels import find_panels
from inkwalk.pipeline.read import read
from inkwalk.schema import Box, Direction
from training.panels.layouts import STYLES, Style
from training.panels.pages import print_page

MIN_IOU = 0.8
MIN_PICTURE_SIDE = 240
UNSEEN_SEEDS = 1_000_000  # Training uses those below.
LONG_BOOK = 500


@dataclass(frozen=True)
class Case:
    page: Rgb
    boxes: list[Box]
    direction: Direction
    """True for this copy, and given to the finder only where `told` is set."""
    told: bool = False
    file: Path = Path()


Finder = Callable[[Case], tuple[list[Box], Direction]]


def iou(a: Box, b: Box) -> float:
    return float(box_overlap(corners_of_box(a), corners_of_box(b)))


def match(found: list[Box], truth: list[Box]) -> list[tuple[int, int]]:
    """Pairs of indexes, one to one."""
    close = np.array([[iou(a, b) >= MIN_IOU for b in truth] for a in found])
    pairs = zip(*linear_sum_assignment(close, maximize=True), strict=True)
    return [(i, j) for i, j in pairs if close[i, j]]


def rescaled(case: Case, scale: float) -> Case:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    page = cv2.resize(case.page, None, fx=scale, fy=scale, interpolation=method)
    boxes = [tuple(round(side * scale) for side in box) for box in case.boxes]
    return Case(page, boxes, case.direction)


def recompressed(case: Case) -> Case:
    _, data = cv2.imencode(".jpg", case.page[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 40])
    return Case(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), case.boxes, case.direction)


def mirrored(case: Case) -> Case:
    """Mirroring reverses the order but not the lettering, so the direction has to be given."""
    boxes = [(case.page.shape[1] - x - w, y, w, h) for x, y, w, h in case.boxes]
    direction = "ltr" if case.direction == "rtl" else "rtl"
    return Case(case.page[:, ::-1].copy(), boxes, direction, told=True)


COPIES: dict[str, Callable[[Case], Case]] = {
    "scaled by 0.7": lambda case: rescaled(case, 0.7),
    "scaled by 1.9": lambda case: rescaled(case, 1.9),
    "JPEG quality 40": recompressed,
    "mirrored": mirrored,
}


def load_cases(folder: Path) -> dict[str, Case]:
    labels = json.loads((folder / "labels.json").read_text())["pages"]
    return {
        label["file"]: Case(
            load_page(folder / label["file"]),
            label["panels"],
            label["direction"],
            file=folder / label["file"],
        )
        for label in labels
    }


def synthetic_cases(originals: dict[str, Case], style: Style, count: int) -> dict[str, Case]:
    """Pages of one style, filled with the insides of the real pages' panels."""
    pictures = [
        case.page[y + h // 9 : y + h - h // 9, x + w // 9 : x + w - w // 9]
        for case in originals.values()
        for x, y, w, h in case.boxes
        if min(w, h) > MIN_PICTURE_SIDE
    ]
    first = UNSEEN_SEEDS + zlib.crc32(repr(style).encode())
    pages = (print_page(style, pictures, first + seed) for seed in range(count))
    return {str(i): Case(page.pixels, page.boxes, "ltr", told=True) for i, page in enumerate(pages)}


def inkwalk(case: Case) -> tuple[list[Box], Direction]:
    panels, direction = find_panels(case.page, case.direction if case.told else None)
    return [panel.box for panel in panels], direction


def inkwalk_from_file(case: Case) -> tuple[list[Box], Direction]:
    with open_comic(case.file) as comic:
        return inkwalk(replace(case, page=comic.page(0)))


def kumiko_at(checkout: Path) -> Finder:
    """It is told the direction, and handed line segments in the shape that OpenCV 4 gave them."""
    sys.path.insert(0, str(checkout))
    from kumikolib import Kumiko

    segments = cv2.createLineSegmentDetector(0)
    detector = SimpleNamespace(detect=lambda grey: [segments.detect(grey)[0].reshape(-1, 1, 4)])

    def find(case: Case) -> tuple[list[Box], Direction]:
        finder = Kumiko({"rtl": case.direction == "rtl"})
        with patch("cv2.createLineSegmentDetector", lambda _: detector):
            finder.parse_image(str(case.file))
        return finder.get_infos()[0]["panels"], case.direction

    return find


def report(title: str, cases: dict[str, Case], find: Finder = inkwalk) -> float:
    """Prints the scores, and returns the CPU seconds a page."""
    matched = total = directions = 0
    wrong = []
    started = time.process_time()
    for name, case in cases.items():
        boxes, direction = find(case)
        pairs = match(boxes, case.boxes)
        matched += len(pairs)
        total += len(boxes) + len(case.boxes)
        directions += direction == case.direction
        if not len(boxes) == len(case.boxes) == sum(i == j for i, j in pairs):
            wrong.append(Path(name).stem)
    seconds = (time.process_time() - started) / len(cases)
    guessed = "" if any(case.told for case in cases.values()) else f"{directions} directions, "
    print(
        f"{title:17} F1 {2 * matched / total:.3f}, {len(cases) - len(wrong)}/{len(cases)} pages "
        f"right, {guessed}{seconds:.2f} CPU s a page; wrong: {', '.join(wrong)}"
    )
    return seconds


def time_long_book(page: Path) -> None:
    """The first page of a long CBZ, PDF and folder, against a book of that page alone."""

    def cbz(path: Path, count: int) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for number in range(count):
                archive.write(page, f"{number}.jpg")

    def pdf(path: Path, count: int) -> None:
        Image.open(page).save(path.with_suffix(".one"), "PDF")
        book = pdfium.PdfDocument.new()
        book.import_pages(pdfium.PdfDocument(path.with_suffix(".one")), [0] * count)
        book.save(path)

    def folder(path: Path, count: int) -> None:
        path.mkdir()
        for number in range(count):
            (path / f"{number}.jpg").symlink_to(page.resolve())

    def seconds(path: Path) -> float:
        runs = repeat(lambda: read(path, 0, panels_only=True), number=1, timer=time.process_time)
        return min(runs)

    with TemporaryDirectory() as scratch:
        for write in (cbz, pdf, folder):
            short, long = (Path(scratch, f"{write.__name__}{count}") for count in (1, LONG_BOOK))
            write(short, 1)
            write(long, LONG_BOOK)
            ratio = seconds(long) / seconds(short)
            print(f"First page of a {LONG_BOOK}-page {write.__name__}: {ratio:.2f} times one alone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the pages and labels.json")
    parser.add_argument("--kumiko", type=Path, help="a checkout of Kumiko, to score and time too")
    parser.add_argument("--copies", action="store_true", help="rescaled, recompressed, mirrored")
    parser.add_argument("--synthetic", type=int, default=0, help="pages of each generated style")
    parser.add_argument("--long-book", action="store_true", help="time a long book's first page")
    options = parser.parse_args()
    originals = load_cases(options.folder)
    seconds = report("Inkwalk", originals, inkwalk_from_file)
    if options.kumiko:
        told = {name: replace(case, told=True) for name, case in originals.items()}
        ratio = seconds / report("Kumiko", told, kumiko_at(options.kumiko))
        print(f"CPU time, decoding included: {ratio:.2f} of Kumiko's")
    for title, alter in COPIES.items() if options.copies else ():
        report(title, {name: alter(case) for name, case in originals.items()})
    for title, style in STYLES.items() if options.synthetic else ():
        report(title, synthetic_cases(originals, style, options.synthetic))
    if options.long_book:
        time_long_book(next(iter(originals.values())).file)


if __name__ == "__main__":
    main()
