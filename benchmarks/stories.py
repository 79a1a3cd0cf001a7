"""A bot walks through the story of every book in OUT/NAME/book, in the real player.

python -m benchmarks.stories OUT [NAME...] [--pictures]

It uses real keys and mouse, and moves time on without drawing. The status is 1 unless it
finishes every story. With --pictures, OUT/NAME/played-N.png shows each step as it is done.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from playwright.sync_api import Browser, Error

from inkwalk.book.store import load_book

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser.alone import browsing, serving, step_in_alone

MOST_STEPS = 200


def play(browser: Browser, folder: Path, pictures: bool) -> tuple[bool, str]:
    """Whether the story was finished, and how it went."""
    with (
        serving(folder) as url,
        browser.new_context(viewport={"width": 720, "height": 480}) as context,
    ):
        page = context.new_page()
        try:
            driver = step_in_alone(page, url)
            driver.enter()
            for count in range(MOST_STEPS):
                if driver.state["finished"]:
                    break
                driver.take_step()
                if pictures:
                    driver.advance(0.3)
                    driver.picture().save(folder.parent / f"played-{count + 1}.png")
            state = driver.state
        except (TimeoutError, Error) as error:
            return False, f"{str(error)[:400]} {page.locator('output').text_content()}"
    steps = " > ".join(deed["name"] for deed in state["deeds"] if deed["kind"] == "step")
    return state["finished"], f"{steps}; ending {state['ending']}; {driver.seconds:.0f} s of play"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", help="only these books")
    parser.add_argument("--pictures", action="store_true")
    options = parser.parse_args()
    names = options.names or sorted(p.parts[-3] for p in options.out.glob("*/book/book.json"))
    if not names:
        parser.error(f"there is no NAME/book in {options.out}")
    plots: Counter[str] = Counter()
    with browsing() as browser:
        for name in names:
            folder = options.out / name / "book"
            plot = load_book(folder).adventure.premise.plot or "an author's"
            finished, story = play(browser, folder, options.pictures)
            plots[plot] += finished
            print(f"{name}: {plot}, {'finished' if finished else 'STUCK'}: {story}", flush=True)
    counts = ", ".join(f"{plot} {count}" for plot, count in (+plots).most_common())
    print(f"{plots.total()} of {len(names)} finished, in {len(+plots)} plots: {counts}")
    sys.exit(plots.total() < len(names))


if __name__ == "__main__":
    main()
