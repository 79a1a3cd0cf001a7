"""A book's world, hero and best ending as pictures."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from inkwalk.arrays import Array, Rgb
from inkwalk.hero.sheet import hero_views
from inkwalk.ink.frame import measure_frame, rule_frame
from inkwalk.pipeline.contact_sheet import Views, contact_sheet, in_rows
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.redraw import draw_ending
from inkwalk.pipeline.set_dressing import Dresser
from inkwalk.schema import CastHero, Mood
from inkwalk.splats import Camera, Gaussians, concatenate, render, render_around
from inkwalk.story.beats import Telling
from inkwalk.story.playthrough import best_playthrough
from inkwalk.story.whereabouts import Mark
from inkwalk.world.sheet import world_views

BOOK_PICTURES = ("panel", "around", "ending", "sheet")


def book_pictures(opened: OpenBook) -> dict[str, Array]:
    adventure = opened.book.adventure
    place, peopled = adventure.world.place, peopled_world(opened)
    camera = Camera.of_panel(place.camera)
    frame = measure_frame(opened.page, opened.reading.panels[adventure.panel])
    shows_hero = place.hero_drawn_height is not None or place.hero_yaw is not None
    in_panel = peopled if shows_hero else peopled_world(opened, with_hero=False)
    panel = rule_frame(render(in_panel, camera).over(place.palette.paper), frame)
    with ThreadPoolExecutor(1) as beside:
        redrawing = beside.submit(draw_ending, opened, best_playthrough(adventure.graph))
        around, views = render_around(peopled, camera.eye), world_views(peopled, place)
        hero = hero_views(opened.hero)
    ending = _stacked(redrawing.result()[0])
    x, y, width, height = opened.reading.panels[adventure.panel].box
    pages: Views = [
        ("page", opened.page),
        ("ending", ending),
        (f"panel {adventure.panel + 1}", opened.page[y : y + height, x : x + width]),
        ("rebuilt", panel),
    ]
    surroundings = [*views, ("around", around.over((255, 0, 255)))]
    sheet = contact_sheet([pages, *in_rows(surroundings, 4), hero])
    return {"panel": panel, "around": around.rgba(), "ending": ending, "sheet": sheet}


def peopled_world(opened: OpenBook, with_hero: bool = True) -> Gaussians:
    """The world with its characters as the panel shows them.

    A story's props and weather are in it only where that story drew the panel.
    """
    adventure, dresser = opened.book.adventure, Dresser(opened)
    beat = Telling(adventure, best_playthrough(adventure.graph)).opening
    if not adventure.graph.page:
        beat = replace(beat, state=beat.state.model_copy(update={"props": []}), mood=Mood())
    extras = [cast for cast in adventure.extras if cast.character is not None]
    marks = {cast.character or 0: Mark(cast.start, _first_action(cast)) for cast in extras}
    beat = replace(beat, action=_first_action(adventure.hero), seconds=0, marks=marks)
    camera = Camera.of_panel(adventure.world.place.camera)
    tableau = dresser.stage.as_cast(beat, camera, adventure.hero.start)
    dressed = dresser.dress(beat, tableau, with_hero)
    return concatenate([*dressed.scenery, dressed.actors, *dressed.air])


def _first_action(cast: CastHero) -> str:
    return "as_drawn" if cast.as_drawn else "idle"


def _stacked(pages: list[Rgb]) -> Rgb:
    """One under another, as wide as the widest."""
    width = max(page.shape[1] for page in pages)
    padded = (
        ImageOps.pad(Image.fromarray(page), (width, len(page)), color="white") for page in pages
    )
    return np.vstack([np.array(page) for page in padded])
