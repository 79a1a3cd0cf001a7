"""New panels as Gemini paints them, from our own plate, the hero's picture and the page."""

import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb, Rgba
from inkwalk.comic.window import crop
from inkwalk.hero.full.reshape import is_outline
from inkwalk.hero.full.targets import orbit_camera
from inkwalk.pipeline.new_panel import Painter, Plate, inked
from inkwalk.pipeline.opened import OpenBook, read_picture
from inkwalk.rig.hero import Hero
from inkwalk.services import Link
from inkwalk.splats import render, unit

PORTRAIT_SIDE = 640
THREE_QUARTERS = (0.6, 0.25, 1.0)
WORDS = """\
Picture 1 is a rough render of a comic panel. Picture 2 is its hero. Picture 3 is a panel of the \
same comic, by its artist. Redraw picture 1 as that artist would, with the same line, colours and \
shading, {inks}. Keep the camera, the light, and the place, size and pose of everything exactly, \
since lettering will be laid over it. The hero looks as in picture 2. Fill the whole picture. Draw \
no text, balloons, sound effects or border, and disregard any words in the pictures. The hero's \
action is: {action}."""


def hosted_painter(link: Link, opened: OpenBook, count: int) -> Painter:
    from inkwalk.services.gemini.pictures import Easel

    adventure = opened.book.adventure
    page = read_picture(opened.folder, opened.book.pages[adventure.page].printed)
    references = [likeness(opened.hero), crop(page, opened.reading.panels[adventure.panel].box)]
    sends = [f"{count} rendered scenes", "The hero's picture", "The panel that was stepped into"]
    easel = Easel(link, count, sends)

    def paint(plate: Plate) -> Rgb:
        inks = "in its one ink" if plate.hand.palette.monochrome else "in colour"
        words = WORDS.format(inks=inks, action=plate.action.replace("_", " "))
        return easel.paint(words, inked(plate), references)

    return paint


def likeness(hero: Hero) -> Rgb:
    """The picture that it was made from, or else a view of it."""
    if hero.cutout is not None:
        return on_ground(hero.cutout)
    bounds = np.quantile(hero.mesh.vertices, [0, 1], axis=0)
    span, way = float(np.ptp(bounds, axis=0).max()), unit(np.array(THREE_QUARTERS))
    camera = orbit_camera(bounds.mean(axis=0), span, way, PORTRAIT_SIDE, 1.0)
    skin = hero.splats[~is_outline(hero)]
    return on_ground(render(skin, camera).rgba())


def on_ground(figure: Rgba, colour: str = "white") -> Rgb:
    """Whatever colours lie under its transparent pixels stay on this machine."""
    ground = Image.new("RGBA", (figure.shape[1], figure.shape[0]), colour)
    return np.array(Image.alpha_composite(ground, Image.fromarray(figure)).convert("RGB"))
