"""A panel's world from Marble."""

from collections.abc import Callable, Set
from dataclasses import replace

from inkwalk.arrays import Rgb
from inkwalk.comic.scene import study_panel
from inkwalk.comic.scene_types import Cutout, Scene
from inkwalk.errors import InkwalkError
from inkwalk.ink.inpaint import inpaint
from inkwalk.pipeline.opened import encode_png
from inkwalk.schema import PageReading
from inkwalk.services import Link
from inkwalk.services.marble import generate_world
from inkwalk.world.foreign.adopt import adopt_world
from inkwalk.world.survey.drawing import prepare_drawing
from inkwalk.world.types import World


def marble_world(
    link: Link, page: Rgb, reading: PageReading, panel: int, lifted: Set[int]
) -> World:
    """`lifted` are the characters, besides the hero, that extras play."""
    scene = study_panel(page, reading, panel, reading.hero)
    picture = _empty_stage(scene)
    height, width, _ = picture.shape
    sends = [f"Panel {panel + 1}, with its characters and balloons painted out ({width}x{height})"]
    # Not the painted picture: another hero, or a model's rounding, would then be paid for anew.
    figures = sum(seen.panel == panel for one in reading.characters for seen in one.appearances)
    inputs: list[str | bytes] = [scene.image.tobytes(), f"{scene.image.shape} {figures}"]
    made = generate_world(link, inputs, encode_png(picture), sends)
    try:
        cast = _without(scene, lambda one: one.character in lifted)
        return adopt_world(cast, made.splats, made.collider)
    except InkwalkError as error:
        raise link.error("invalid", str(error).split(";")[0], "Choose another panel") from None


def _empty_stage(scene: Scene) -> Rgb:
    """A figure that Marble saw would stand in its world for good, as a statue."""
    drawing = prepare_drawing(_without(scene, lambda one: one.character is not None))
    return inpaint(drawing.image, ~drawing.shown, drawing.shown)


def _without(scene: Scene, is_lifted: Callable[[Cutout], bool]) -> Scene:
    return replace(scene, cutouts=[replace(one, lifted=is_lifted(one)) for one in scene.cutouts])
