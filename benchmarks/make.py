"""Times `inkwalk make` by step, in passes, and the redrawing of each book's ending.

    python benchmarks/make.py OUT PAGE...

A pass is the plain float32 image encoder of SAM 2.1 tiny at 1024², timed here in the same run.
Each page is made by the real command in a fresh process. OUT keeps the books and their pictures,
for benchmarks.worlds and benchmarks.stories.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import inkwalk
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.progress import LABELS
from inkwalk.showcase import shipped_books
from inkwalk.story.playthrough import best_playthrough

ONE_PASS = """
import time, torch, transformers
model = transformers.Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny").float().eval()
times = []
with torch.inference_mode():
    for _ in range(3):
        began = time.perf_counter()
        model.vision_encoder(torch.zeros(1, 3, 1024, 1024))
        times.append(time.perf_counter() - began)
print(min(times))
"""


def time_make(page: Path, book: Path) -> tuple[float, list[float], float]:
    """Seconds in all, seconds by step, and the peak memory in GB."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "inkwalk", "make", page, "-o", book]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        log = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise RuntimeError(log)
    steps = [float(seconds) for seconds in re.findall(r"\(([\d.]+) s\)", log)]
    return time.perf_counter() - began, steps, usage.ru_maxrss / 1e6


def time_redraw(book: Path) -> tuple[float, bool]:
    """Seconds for the best ending, and whether the panels up to the played one are intact."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(book, Path(scratch) / "book"))
        opened = OpenBook(copy)
        snapshot = best_playthrough(opened.book.adventure.graph)
        began = time.perf_counter()
        ending = inkwalk.redraw(copy, snapshot)
        seconds = time.perf_counter() - began
        redrawn = np.array(Image.open(copy / ending.file))[: len(opened.page)]
        kept = np.zeros(opened.page.shape[:2], np.uint8)
        for panel in opened.reading.panels[: ending.panel + 1]:
            cv2.fillPoly(kept, [np.rint(panel.polygon).astype(np.int32)], 1)
        return seconds, np.array_equal(redrawn[kept > 0], opened.page[kept > 0])


def main(out: Path, pages: list[Path]) -> None:
    one_pass = float(
        subprocess.check_output([sys.executable, "-c", ONE_PASS], stderr=subprocess.DEVNULL)
    )
    print(f"One pass: {one_pass:.2f} s. Steps are in seconds.\n")
    columns = ["page", "count", "extras", *LABELS, "all", "passes", "GB", "redraw", "kept"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for page in pages:
        book, pictures = out / page.stem / "book", out / page.stem
        if book.exists():
            raise SystemExit(f"{book} exists and would be reused; choose a new folder.")
        seconds, steps, memory = time_make(page, book)
        inkwalk.render(book, pictures)
        made = inkwalk.load_book(book)
        counts = len(made.pages[0].reading.panels), len(made.adventure.extras)
        redraw, kept = time_redraw(book)
        cells = [page.stem, *counts, *steps, f"{seconds:.1f}", f"{seconds / one_pass:.1f}"]
        cells += [f"{memory:.2f}", f"{redraw:.1f}", kept]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    for book in shipped_books():
        print(f"\nRedrawing {book.name}: {time_redraw(book)[0]:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(page) for page in sys.argv[2:]])
