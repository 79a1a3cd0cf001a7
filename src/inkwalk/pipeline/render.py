"""Pictures of a book, a hero or splats, drawn without a browser."""

from contextlib import suppress
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError
from PIL.PngImagePlugin import PngInfo

from inkwalk.arrays import Array, Rgb
from inkwalk.errors import InkwalkError
from inkwalk.hero.sheet import hero_views
from inkwalk.ink.frame import measure_frame, rule_frame
from inkwalk.pipeline.contact_sheet import Views, contact_sheet, in_rows
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.redraw import draw_ending
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.skinning import pose_hero
from inkwalk.splats import (
    Camera,
    Gaussians,
    concatenate,
    load_splats,
    render_around,
    world_from_stance,
)
from inkwalk.splats import render as rasterise
from inkwalk.story.playthrough import best_playthrough
from inkwalk.world.sheet import world_views

SIGNATURE = ("Software", "Inkwalk")
"""Written into each picture, so that only our own are ever replaced."""
BOOK_PICTURES = ("panel", "around", "ending", "sheet")
ORBIT = {"front": (0, 0.2, 1), "right": (1, 0.2, 0), "back": (0, 0.2, -1), "above": (0, 1, 0.2)}


def render(thing: str | PathLike[str], folder: str | PathLike[str]) -> list[Path]:
    """Draws a book, a hero's GLB, or a PLY or SPZ of splats into `folder`; returns the files.

    There is always `sheet.png`. A book also gives `panel.png`, `around.png` and `ending.png`.
    """
    thing, folder = Path(thing), Path(folder)
    if not thing.exists():
        raise InkwalkError(f"There is nothing at {thing}; name a book, a hero or a splat file.")
    paths = {
        name: folder / f"{name}.png" for name in (BOOK_PICTURES if thing.is_dir() else ["sheet"])
    }
    for path in paths.values():
        _check_replaceable(path)
    if thing.is_dir():
        pictures = _book_pictures(OpenBook(thing))
    elif thing.suffix.lower() == ".glb":
        pictures = {"sheet": contact_sheet(in_rows(hero_views(load_hero(thing)), 4))}
    else:
        pictures = {"sheet": contact_sheet([_orbit(load_splats(thing))])}

    folder.mkdir(parents=True, exist_ok=True)
    signed = PngInfo()
    signed.add_text(*SIGNATURE)
    for name, picture in pictures.items():
        Image.fromarray(picture).save(paths[name], pnginfo=signed, compress_level=3)
    return list(paths.values())


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    with suppress(UnidentifiedImageError), Image.open(path) as picture:
        if SIGNATURE in picture.info.items():
            return
    raise InkwalkError(f"{path} was not drawn by Inkwalk; move it, or choose another folder.")


def _book_pictures(opened: OpenBook) -> dict[str, Array]:
    adventure = opened.book.adventure
    place, cast = adventure.world.place, adventure.hero
    camera = Camera.of_panel(place.camera)
    action = "as_drawn" if cast.as_drawn else "idle"
    hero = pose_hero(opened.hero, action, 0, world_from_stance(cast.start, cast.scale), camera.eye)
    peopled = concatenate([opened.world, hero])
    in_panel = opened.world if place.hero_drawn_height is None else peopled

    frame = measure_frame(opened.page, opened.reading.panels[adventure.panel])
    panel = rule_frame(rasterise(in_panel, camera).over(place.palette.paper), frame)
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


def _orbit(splats: Gaussians) -> list[tuple[str, Rgb]]:
    if not len(splats):
        raise InkwalkError("That file holds no splats; choose another.")
    middle = np.median(splats.means, axis=0)
    # Captures have strays, so frame the bulk.
    radius = max(np.quantile(np.linalg.norm(splats.means - middle, axis=1), 0.9), 1e-3)
    # The near plane is in metres, and a capture may be in any unit.
    in_radii = np.diag([1 / radius] * 3 + [1.0])
    in_radii[:3, 3] = -middle / radius
    splats = splats.transformed(in_radii)
    cameras = {
        name: Camera.looking_at(np.multiply(eye, 2.6), (0, 0, 0), (460, 460))
        for name, eye in ORBIT.items()
    }
    return [
        (name, rasterise(splats, camera).over((235, 235, 235))) for name, camera in cameras.items()
    ]
