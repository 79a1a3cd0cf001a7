"""From any picture to the figure in it, cut out, and the kind of body that it has."""

from dataclasses import dataclass

from inkwalk.arrays import Rgb
from inkwalk.comic.alone import Choice, cut_out_opaque, cut_out_sketch
from inkwalk.comic.characters import find_cast, panel_at
from inkwalk.comic.cutout import Cutout, cut_out, cut_out_photo, cut_out_roughly
from inkwalk.comic.load import Picture
from inkwalk.comic.panels import find_panels
from inkwalk.comic.spotting import Spotted, spot_figure
from inkwalk.hero.fitting.evidence import working_copy
from inkwalk.hero.surfaces.medium import is_photo
from inkwalk.hero.views import find_faces, likeliest_body
from inkwalk.pipeline.choices import best_view
from inkwalk.schema import BodyKind, PageReading, Point
from inkwalk.vision.parts import read_anatomy

MOST_RIVALS = 5


@dataclass(frozen=True)
class Figure:
    """In the pixels of `Picture.pixels`."""

    cutout: Cutout
    body: BodyKind
    rivals: list[Point]
    """A point on each other figure that might have been meant."""


def find_figure(picture: Picture, at: Point | None) -> Figure | None:
    """The figure at a point, or the most prominent. None if there is none."""
    if alone := cut_out_opaque(picture, at):
        return _unnamed(alone)
    page = picture.on_paper
    panels, direction = find_panels(page, "ltr")
    reading = PageReading(size=(page.shape[1], page.shape[0]), direction=direction, panels=panels)
    if len(panels) == 1 and (alone := cut_out_sketch(page, at)):
        return _unnamed(alone)
    if len(panels) > 1 and at is None:
        return _hero_of_page(page, reading)
    panel = 0 if at is None else panel_at(reading, at)
    spotted = None if panel is None else spot_figure(page, reading, panel, at)
    return None if spotted is None else _traced(page, spotted)


def _unnamed(alone: Choice) -> Figure:
    """No detector has said what this figure is."""
    cutout, rivals = alone
    upright = read_anatomy(working_copy(cutout.pixels), "biped").kind_odds > 0.5
    return Figure(cutout, "biped" if upright else "quadruped", rivals)


def _traced(page: Rgb, spotted: Spotted) -> Figure:
    reading = spotted.reading
    character = reading.characters[0]
    appearance, rivals = character.appearances[0], spotted.rivals[:MOST_RIVALS]
    rough = cut_out_roughly(page, reading, appearance)
    if spotted.is_certain and is_photo(rough):
        return Figure(cut_out_photo(page, reading, appearance), character.body, rivals)
    cutout = cut_out(page, reading, appearance, find_faces(rough, character.body))
    return Figure(cutout, likeliest_body(cutout.pixels, character.body), rivals)


def _hero_of_page(page: Rgb, reading: PageReading) -> Figure | None:
    """The hero that a book of this page would have."""
    reading.balloons, reading.characters, reading.hero = find_cast(page, reading.panels)
    if not reading.characters:
        return None
    hero, *others = reading.characters
    view = best_view(page, reading, hero, played=None)
    boxes = [max(one.appearances, key=lambda a: a.wholeness).box for one in others[:MOST_RIVALS]]
    rivals = [(x + width / 2, y + height / 2) for x, y, width, height in boxes]
    return Figure(Cutout(view.cutout, view.box), view.body, rivals)
