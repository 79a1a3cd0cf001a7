"""Enters and leaves a world again and again, and shows what the browser holds after each visit.

python -m benchmarks.visits [BOOK] [--times N]

Without a book it is Storm Night. Under software GL, the GPU process's memory is the GPU's.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser

from inkwalk.showcase import shipped_books

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser.alone import browsing, serving, step_in_again
from browser.census import Census, visit


def process_bytes(browser: Browser) -> dict[str, int]:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    held = {}
    for kind in ("renderer", "GPU"):
        ids = ",".join(str(each["id"]) for each in processes if each["type"] == kind)
        kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", ids], text=True).split()
        held[f"{kind.lower()}_process_bytes"] = 1024 * sum(map(int, kilobytes))
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, nargs="?", default=shipped_books()[0])
    parser.add_argument("--times", type=int, default=20)
    options = parser.parse_args()
    with browsing() as browser, serving(options.book) as url:
        page = browser.new_page(viewport={"width": 360, "height": 240}, reduced_motion="reduce")
        census = Census(page)
        page.goto(f"{url}?stepped")
        for count in range(1, options.times + 1):
            visit(step_in_again(page))
            held = census.take() | process_bytes(browser)
            figures = [
                f"{name.removesuffix('_bytes')} {value / 1e6:.1f} MB"
                if name.endswith("_bytes")
                else f"{name} {value}"
                for name, value in held.items()
            ]
            print(f"{count}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
