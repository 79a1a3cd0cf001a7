"""Makes every page of a long comic in one run, and shows time and memory lap by lap.

    python benchmarks/catalogue.py OUT PAGE... [--count 100]

The comic repeats the pages, each lap with one more pixel trimmed so that no cache knows them.
The baseline is each page made alone, by the real command in a fresh process. Times are processor
seconds, so that they hold on a busy machine. Memory is read from Linux's /proc.
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

import inkwalk


def write_comic(path: Path, pages: list[Path], count: int) -> None:
    with zipfile.ZipFile(path, "w") as comic:
        for number in range(count):
            lap, index = divmod(number, len(pages))
            page = Image.open(pages[index]).convert("RGB")
            page.crop((lap, 0, *page.size)).save(file := io.BytesIO(), "png", compress_level=1)
            comic.writestr(f"{number:04}.png", file.getvalue())


def alone(page: Path, book: Path) -> tuple[float, float]:
    """Processor seconds, and the peak in GB."""
    command = [sys.executable, "-m", "inkwalk", "make", page, "-o", book]
    run = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise SystemExit(f"{page} could not be made.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def resident_gb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e9


def main(out: Path, pages: list[Path], count: int) -> None:
    out.mkdir(parents=True)
    write_comic(out / "long.cbz", pages, count)
    seconds, peaks = zip(*(alone(page, out / page.stem) for page in pages), strict=True)
    print("| Pages | Seconds a page | GB between pages | Peak GB |\n|---|---|---|---|")
    print(f"| Each alone | {np.mean(seconds):.1f} | | {max(peaks):.2f} |", flush=True)
    resident, began = [], time.process_time()

    def report(outcome: inkwalk.Outcome) -> None:
        nonlocal began
        if outcome.status != "made":
            raise SystemExit(outcome.reason)
        resident.append(resident_gb())
        if len(resident) % len(pages) == 0:
            each = (time.process_time() - began) / len(pages)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
            held = np.mean(resident[-len(pages) :])
            print(f"| To {len(resident)} | {each:.1f} | {held:.2f} | {peak:.2f} |", flush=True)
            began = time.process_time()

    inkwalk.make_all(out / "long.cbz", out / "book", report=report)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=100)
    main(**vars(parser.parse_args()))
