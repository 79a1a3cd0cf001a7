"""A book's world, hero and best ending as pictures."""

from inkwalk.arrays import Array
from inkwalk.hero.sheet import hero_views
from inkwalk.ink.frame import measure_frame, rule_frame
from inkwalk.pipeline.contact_sheet import Views, contact_sheet, in_rows
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.redraw import draw_ending
from inkwalk.rig.skinning import pose_hero
from inkwalk.splats import Camera, concatenate, render, render_around, world_from_stance
from inkwalk.story.playthrough import best_playthrough
from inkwalk.world.sheet import world_views

BOOK_PICTURES = ("panel", "around", "ending", "sheet")


def book_pictures(opened: OpenBook) -> dict[str, Array]:
    adventure = opened.book.adventure
    place, cast = adventure.world.place, adventure.hero
    camera = Camera.of_panel(place.camera)
    action = "as_drawn" if cast.as_drawn else "idle"
    hero = pose_hero(opened.hero, action, 0, world_from_stance(cast.start, cast.scale), camera.eye)
    peopled = concatenate([opened.world, hero])
    in_panel = opened.world if place.hero_drawn_height is None else peopled

    frame = measure_frame(opened.page, opened.reading.panels[adventure.panel])
    panel = rule_frame(render(in_panel, camera).over(place.palette.paper), frame)
    around = render_around(peopled, camera.eye)
    ending, _ = draw_ending(opened, best_playthrough(adventure.graph))
    x, y, width, height = opened.reading.panels[adventure.panel].box
    pages: Views = [
        ("page", opened.page),
        ("ending", ending),
        (f"panel {adventure.panel + 1}", opened.page[y : y + height, x : x + width]),
        ("rebuilt", panel),
    ]
    surroundings = [*world_views(peopled, place), ("around", around.over((255, 0, 255)))]
    sheet = contact_sheet([pages, *in_rows(surroundings, 4), hero_views(opened.hero)])
    return {"panel": panel, "around": around.rgba(), "ending": ending, "sheet": sheet}
