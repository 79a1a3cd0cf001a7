"""Bytes that a plain host sends before a published book is readable, and before it is playable.

Beside them stand those of `play.html`, which plays the same book's folder as it is.

    python -m benchmarks.published [BOOK]
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import inkwalk
from inkwalk.showcase import shipped_books

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser.alone import PLAYER, browsing, step_in_again
from browser.hosting import hosting


def measure(browser, site: Path, page_name: str) -> tuple[int, int]:
    """What follows each moment is held back, so that a quick link does not blur them."""
    with hosting(site) as host, browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(0)
        send_way = host.withhold("/way-")
        if any(site.glob("book/coarse-*")):
            host.withhold("/world-")
        page.goto(f"{host.url}{page_name}?stepped")
        page.wait_for_function("document.querySelector('img').naturalWidth && document.fonts.ready")
        readable = host.bytes_sent
        send_way()
        step_in_again(page).enter(mouse=False)
        playable = host.bytes_sent
        for name, size in sorted(host.sent, key=lambda file: -file[1])[:8]:
            print(f"  {size:>10,}  {name}")
    return readable, playable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, nargs="?", default=shipped_books()[0])
    book = parser.parse_args().book
    with TemporaryDirectory() as scratch, browsing() as browser:
        site, bare = Path(scratch, "site"), Path(scratch, "bare")
        inkwalk.publish(book, site)
        shutil.copytree(PLAYER, bare)
        shutil.copytree(book, bare / "book")
        for label, folder, name in (("published", site, ""), ("play.html", bare, "play.html")):
            readable, playable = measure(browser, folder, name)
            print(f"{label}: readable after {readable:,} bytes, playable after {playable:,}")


if __name__ == "__main__":
    main()
