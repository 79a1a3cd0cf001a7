"""Films Storm Night in the real player, for the README.

python -m benchmarks.film [--stills SHEET.png] [--book FOLDER] [--player FOLDER]
"""

import argparse
import math
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.redraw import draw_ending
from inkwalk.schema import Snapshot
from inkwalk.showcase import BOOKS

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

from browser.alone import browsing, serving, step_in_alone  # noqa: E402
from browser.driver import Driver  # noqa: E402

FILM = ROOT / "docs" / "storm-night.webp"
VIEW, SIZE = (840, 490), (720, 420)
FRAME_SECONDS = 0.12
MOST_BYTES = 3_000_000


class Film:
    def __init__(self, stills: bool) -> None:
        self.stills = stills
        self.frames: list[tuple[Image.Image, float]] = []

    def show(self, picture: Image.Image, seconds: float = FRAME_SECONDS) -> None:
        self.frames.append((picture, seconds))

    def shoot(self, driver: Driver, seconds: float, speed: float = 1.0) -> None:
        """So many seconds of play. A still is taken two thirds of the way through."""
        count = round(seconds / speed / FRAME_SECONDS)
        for index in range(count):
            driver.advance(seconds / count)
            if not self.stills or index == 2 * count // 3:
                self.show(driver.picture(hud=False))
        self.frames[-1] = (self.frames[-1][0], 3 * FRAME_SECONDS)

    def save(self, file: Path) -> None:
        first, *rest = (picture.resize(SIZE, Image.LANCZOS) for picture, _ in self.frames)
        durations = [round(1000 * seconds) for _, seconds in self.frames]
        for quality in (70, 55, 40, 25):
            first.save(file, save_all=True, append_images=rest, duration=durations, quality=quality)
            if file.stat().st_size <= MOST_BYTES:
                return

    def save_sheet(self, file: Path) -> None:
        (width, height), rows = SIZE, math.ceil(len(self.frames) / 3)
        sheet = Image.new("RGB", (3 * width, rows * height))
        for index, (picture, _) in enumerate(self.frames):
            sheet.paste(
                picture.resize(SIZE, Image.LANCZOS), (index % 3 * width, index // 3 * height)
            )
        sheet.save(file)


def look_at_hero(driver: Driver, height: float = 0.45) -> None:
    state = driver.state
    x, _, z = np.subtract(state["hero"]["position"], state["reader"]["position"]).tolist()
    driver.look(math.atan2(x, z), math.atan2(height - 1.2, math.hypot(x, z)))


def begin(driver: Driver, step: str) -> None:
    driver.approach(step)
    driver.advance(0.6)
    driver.press(step)


def play(driver: Driver, film: Film) -> Snapshot:
    driver.advance(0.6)
    film.shoot(driver, 5.6, speed=2.4)
    driver.enter()

    begin(driver, "dig")
    driver.wait_until(lambda state: state["hero_action"] == "dig")
    look_at_hero(driver)
    film.shoot(driver, 1.4)
    driver.wait_until(lambda state: driver.has_done("dig", state))
    driver.take_step("key")

    begin(driver, "unlock")
    film.shoot(driver, 1.4, speed=1.5)
    driver.take_step("unlock")
    driver.advance(1)
    begin(driver, "open")
    film.shoot(driver, 1.6, speed=1.6)

    driver.take_step("enter")
    driver.wait_until(lambda state: state["hero_action"] == "shake_off")
    look_at_hero(driver)
    film.shoot(driver, 1.2)

    driver.take_step("wood")
    driver.advance(1)
    driver.walk_to((-1.6, 0, -7.2))
    driver.look(2.2, -0.02)
    driver.page.keyboard.down("w")
    film.shoot(driver, 0.8)
    driver.page.keyboard.up("w")
    driver.take_step("lay")
    driver.advance(2)
    begin(driver, "light")
    film.shoot(driver, 3.2, speed=1.8)

    driver.advance(3)
    driver.page.keyboard.press("p")
    driver.wait_until(lambda _: "hearts" in driver.scene["flying"])
    film.shoot(driver, 1.4)
    state = driver.state
    return Snapshot(**{field: state[field] for field in Snapshot.model_fields if field in state})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stills", type=Path, help="write one picture of each beat here instead")
    parser.add_argument("--book", type=Path, default=BOOKS / "storm-night")
    parser.add_argument("--player", type=Path, help="a build of the player")
    options = parser.parse_args()

    opened, film = OpenBook(options.book), Film(options.stills is not None)
    page = Image.open(options.book / opened.book.pages[0].file).convert("RGB")
    tall = page.width * VIEW[1] // VIEW[0]
    foot = (0, page.height - tall, page.width, page.height)
    film.show(page.crop((0, 0, page.width, tall)), 1.3)
    film.show(page.crop(foot), 1.8)

    whole = opened.book.model_copy(deep=True)
    whole.adventure.world.lighter = None
    with browsing() as browser, serving(options.book, whole, options.player) as url:
        tab = browser.new_page(viewport={"width": VIEW[0], "height": VIEW[1]})
        tab.set_default_timeout(300_000)
        snapshot = play(step_in_alone(tab, url), film)

    redrawn = Image.fromarray(draw_ending(opened, snapshot)[0][0]).crop(foot)
    film.show(page.crop(foot), 0.6)
    film.show(Image.blend(page.crop(foot), redrawn, 0.5))
    film.show(redrawn, 3)
    if options.stills:
        film.save_sheet(options.stills)
    else:
        film.save(FILM)
        print(f"{FILM}: {len(film.frames)} frames, {FILM.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
