"""Makes the book from its set, its hero and its story, as any author can."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from inkwalk.pipeline.make import make
from inkwalk.pipeline.redraw import draw_as_written
from inkwalk.schema import Book, PageReading, Panel
from inkwalk.showcase.biscuit.dog import make_biscuit
from inkwalk.showcase.scenery.clearing import PALETTE, make_clearing

STORY = Path(__file__).with_name("storm-night.toml")
PAGE_SIZE = (1500, 2060)
FRAMES = [
    (50, 50, 1400, 700),
    (50, 774, 552, 560),
    (626, 774, 400, 560),
    (1050, 774, 400, 560),
    (50, 1358, 520, 652),
    (594, 1358, 856, 652),
]
FRAME_LINE = 5


def make_storm_night(book: Path) -> Book:
    """The page is drawn from a first book, made of empty frames, and the real one from that."""
    world, hero = make_clearing(FRAMES[0][2:]), make_biscuit()
    with TemporaryDirectory() as scratch:
        blank, draft, page = (Path(scratch, name) for name in ("blank.png", "draft", "page.webp"))
        reading = _rule_frames(blank)
        make(blank, draft, reading=reading, panel=0, world=world, hero=hero, story=STORY)
        pixels, reading = draw_as_written(draft, most_pixels=4 * math.prod(PAGE_SIZE))
        Image.fromarray(pixels).save(page, quality=84, method=6)
        return make(
            page,
            book,
            reading=reading,
            panel=0,
            world=world,
            hero=hero,
            story=STORY,
            title="Storm Night",
        )


def _rule_frames(file: Path) -> PageReading:
    page, panels = Image.new("RGB", PAGE_SIZE, PALETTE.paper), []
    for x, y, width, height in FRAMES:
        right, bottom = x + width, y + height
        ImageDraw.Draw(page).rectangle(
            (x, y, right - 1, bottom - 1), PALETTE.sky, PALETTE.ink, FRAME_LINE
        )
        corners = [(x, y), (right, y), (right, bottom), (x, bottom)]
        panels.append(Panel(box=(x, y, width, height), polygon=corners, scene=0))
    page.save(file)
    return PageReading(size=PAGE_SIZE, direction="ltr", panels=panels, best_panel=0)
