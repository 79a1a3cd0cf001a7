"""Score panel finding on a folder of labelled pages, as they are and as altered copies.

Usage: python benchmarks/panels.py FOLDER   (the folder holds the pages and labels.json)
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from inkwalk.arrays import Rgb
from inkwalk.comic.load import load_page
from inkwalk.comic.panels import find_panels
from inkwalk.schema import Box, Direction

MIN_IOU = 0.8


@dataclass(frozen=True)
class Case:
    page: Rgb
    boxes: list[Box]
    direction: Direction
    """True for this copy, and given to the finder only where `told` is set."""
    told: bool = False


def iou(a: Box, b: Box) -> float:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    shared = max(width, 0) * max(height, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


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
    "as they are": lambda case: case,
    "scaled by 0.7": lambda case: rescaled(case, 0.7),
    "scaled by 1.9": lambda case: rescaled(case, 1.9),
    "JPEG quality 40": recompressed,
    "mirrored": mirrored,
}


def load_cases(folder: Path) -> dict[str, Case]:
    labels = json.loads((folder / "labels.json").read_text())["pages"]
    return {
        label["file"]: Case(load_page(folder / label["file"]), label["panels"], label["direction"])
        for label in labels
    }


def report(title: str, cases: dict[str, Case]) -> None:
    matched = total = directions = 0
    wrong = []
    started = time.process_time()
    for name, case in cases.items():
        panels, direction = find_panels(case.page, case.direction if case.told else None)
        pairs = match([panel.box for panel in panels], case.boxes)
        matched += len(pairs)
        total += len(panels) + len(case.boxes)
        directions += direction == case.direction
        if not len(panels) == len(case.boxes) == sum(i == j for i, j in pairs):
            wrong.append(Path(name).stem)
    seconds = (time.process_time() - started) / len(cases)
    print(
        f"{title:16} F1 {2 * matched / total:.3f}, {len(cases) - len(wrong)}/{len(cases)} pages "
        f"right, {directions} directions right, {seconds:.2f} CPU s a page\n"
        f"{'':16} wrong: {', '.join(wrong)}"
    )


if __name__ == "__main__":
    originals = load_cases(Path(sys.argv[1]))
    for title, alter in COPIES.items():
        report(title, {name: alter(case) for name, case in originals.items()})
