"""Times `inkwalk make` by step, in passes, and scores the books that it makes.

    python benchmarks/make.py OUT PAGE...

A pass is the plain float32 image encoder of SAM 2.1 tiny at 1024², timed here in the same run.
Each page is made by the real command in a fresh process. OUT keeps the books and their pictures.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.metrics import structural_similarity

import inkwalk
from inkwalk.ink.frame import measure_frame
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.progress import LABELS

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


def score_pictures(book: Path, pictures: Path) -> list[str]:
    """SSIM outside the boxes of balloons and characters, with the ruled frame and without; the
    opaque share all round; and whether the boxes of the panels up to the played one are intact."""
    opened = OpenBook(book)
    reading, played = opened.reading, opened.book.adventure.panel
    panel, around, ending = (
        np.array(Image.open(pictures / f"{name}.png")) for name in ("panel", "around", "ending")
    )
    scenery = np.ones(opened.page.shape[:2], bool)
    appearances = [a for character in reading.characters for a in character.appearances]
    for x, y, width, height in (found.box for found in [*appearances, *reading.balloons]):
        scenery[y : y + height, x : x + width] = False
    windows = [np.s_[y : y + h, x : x + w] for x, y, w, h in (p.box for p in reading.panels)]
    window = windows[played]
    similarity = structural_similarity(opened.page[window], panel, channel_axis=2, full=True)[1]
    untouched = all(np.array_equal(opened.page[w], ending[w]) for w in windows[: played + 1])
    frame = measure_frame(opened.page, reading.panels[played])
    drawn = ~np.any([side.covered for side in frame], axis=0)
    scores = [similarity[scenery[window] & where].mean() for where in (True, drawn)]
    return [*(f"{s:.3f}" for s in scores), f"{(around[..., 3] >= 250).mean():.4f}", str(untouched)]


def main(out: Path, pages: list[Path]) -> None:
    one_pass = float(
        subprocess.check_output([sys.executable, "-c", ONE_PASS], stderr=subprocess.DEVNULL)
    )
    print(f"One pass: {one_pass:.2f} s. Steps are in seconds.\n")
    columns = [
        "page",
        "count",
        *LABELS,
        "all",
        "passes",
        "GB",
        "SSIM",
        "unframed",
        "opaque",
        "kept",
    ]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for page in pages:
        book, pictures = out / page.stem / "book", out / page.stem
        if book.exists():
            raise SystemExit(f"{book} exists and would be reused; choose a new folder.")
        seconds, steps, memory = time_make(page, book)
        inkwalk.render(book, pictures)
        count = len(inkwalk.load_book(book).pages[0].reading.panels)
        cells = [page.stem, count, *steps, f"{seconds:.1f}", f"{seconds / one_pass:.1f}"]
        cells += [f"{memory:.2f}", *score_pictures(book, pictures)]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(page) for page in sys.argv[2:]])
