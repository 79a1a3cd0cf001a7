"""The way in's painted frames, by which the printed panel turns into the live view."""

import io
from pathlib import Path

from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft
from inkwalk.comic.window import crop
from inkwalk.pipeline.opened import OpenBook
from inkwalk.schema import Adventure, Book
from inkwalk.services import Link, Services
from inkwalk.splats import Camera, render

STAGES = (
    "Keep all of picture 1's ink, but for its balloons and captions, which are fading away. Light"
    " and shade begin to round the forms.",
    "Paint it halfway between the two. The lettering is gone, the ink lines are thinning, and the"
    " forms have weight and depth.",
    "Paint it almost as picture 2, with only the last traces of ink at the edges of things.",
)
WORDS = """\
Picture 1 is a frame of a film in which a comic panel comes to life. Picture 2 is the film's last \
frame: the same scene in 3D, from the same camera. Paint the frame after picture 1. {stage} \
Nothing moves or changes size, and nothing is added. Disregard any words in the pictures."""
SENDS = ["The panel, and the frames that are painted from it", "A view of its world"]
LONGEST_SIDE = 1400


def frames_kept(earlier: Adventure | None, now: Adventure, draft: Draft) -> list[str]:
    """The earlier frames, if they still show this world and these figures."""
    if earlier is None or not draft.has(*earlier.between):
        return []
    before, after = ((one.world.splats, one.hero, one.extras) for one in (earlier, now))
    return earlier.between if before == after else []


def with_way_in_painted(folder: Path, book: Book, services: Services) -> Book:
    """`book` is already the folder's, so it plays whatever becomes of this."""
    if "between" not in services.use:
        return book
    draft, link = Draft(folder), services.chosen("between")
    frames = _frames(link, OpenBook(folder)) if link else []
    book.adventure.between = [draft.add("between", ".webp", _webp(frame)) for frame in frames]
    return draft.commit(book)


def _frames(link: Link, opened: OpenBook) -> list[Rgb]:
    """Each is painted from the one before, so that they follow on."""
    from inkwalk.pipeline.book_pictures import peopled_world
    from inkwalk.services.gemini.pictures import Easel

    adventure = opened.book.adventure
    place, easel = adventure.world.place, Easel(link, len(STAGES), SENDS)
    live = render(peopled_world(opened), Camera.of_panel(place.camera)).over(place.palette.paper)
    frames = [crop(opened.page, opened.reading.panels[adventure.panel].box)]
    for stage in STAGES:
        frames.append(easel.paint(WORDS.format(stage=stage), frames[-1], [live]))
    return frames[1:]


def _webp(frame: Rgb) -> bytes:
    image, file = Image.fromarray(frame), io.BytesIO()
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(file, "WEBP", quality=88)
    return file.getvalue()
