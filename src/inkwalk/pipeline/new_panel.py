"""Draws the beats of an ending into a page's openings: rendered, painted and lettered."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from inkwalk.arrays import Mask, Rgb
from inkwalk.ink.hand import CAPTION_YELLOW, Hand
from inkwalk.ink.layout import PageLayout
from inkwalk.ink.lettering import Bounds, Letterer
from inkwalk.ink.panel import ink_render, seen_of
from inkwalk.ink.rasters import Plane
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.set_dressing import Dresser
from inkwalk.schema import Colour, Vec3
from inkwalk.splats import Camera, Frame, Gaussians, concatenate, render
from inkwalk.story.actors import Points
from inkwalk.story.beats import Beat
from inkwalk.story.staging import Tableau

SUPERSAMPLING = 2.0
MOST_PIXELS = 4_000_000
"""For a page's new panels together. Larger ones are enlarged: the world holds no more detail."""
MOST_HEADROOM = 0.42
"""Of a panel's height, that the hero gives up to the words."""
RECEDING = {"wide": 0.3, "medium": 0.45, "low": 0.5, "detail": 0.5, "close": 0.85}
"""The closer the shot, the less background an artist draws, and the less detail ours has."""
LARGE_PANEL = 560
"""Across, in an ordinary page's pixels. A hero has too little detail to fill a larger one."""
LARGE_LETTERS = 1.4
TOO_NEAR = 0.45
"""What is within this share of the way to the hero would only be a blur."""


@dataclass(frozen=True)
class Drawn:
    picture: Image.Image
    figures: Mask
    """Where the actors show."""


@dataclass(frozen=True)
class Plate:
    """A moment as it is rendered, with the arguments that `ink_render` describes."""

    scene: Frame
    actors: Plane
    air: list[Frame]
    hand: Hand
    zoom: float
    recede: float
    action: str
    """The hero's clip."""


Painter = Callable[[Plate], Rgb]
"""Makes a picture of the plate's size, with everything where the plate has it, and no words."""


def inked(plate: Plate) -> Rgb:
    return ink_render(plate.scene, plate.actors, plate.air, plate.hand, plate.zoom, plate.recede)


class Illustrator:
    def __init__(
        self, opened: OpenBook, most_pixels: int = MOST_PIXELS, painter: Painter = inked
    ) -> None:
        self.adventure, self.dresser = opened.book.adventure, Dresser(opened)
        self._most_pixels, self._paint, self._shots = most_pixels, painter, 0

    def fill(
        self, layout: PageLayout, beats: list[Beat], entry: int | None = None
    ) -> list[Drawn | None]:
        """The opening `entry` is the way in, and is drawn from the panel's own camera."""
        area = sum(panel.box[2] * panel.box[3] for panel in layout.panels)
        zoom = min(SUPERSAMPLING, math.sqrt(self._most_pixels / area))
        drawings: list[Drawn | None] = []
        for index, (opening, beat) in enumerate(zip(layout.openings, beats, strict=True)):
            drawn = (
                self.draw(layout, index, beat, zoom, index == entry)
                if opening.has_picture
                else None
            )
            if drawn:
                layout.set_panel(index, drawn.picture)
            drawings.append(drawn)
        for index, beat in enumerate(beats):
            layout.set_prose(index, beat.words)
        return drawings

    def draw(
        self, layout: PageLayout, index: int, beat: Beat, zoom: float, is_entry: bool = False
    ) -> Drawn:
        opening, stage = layout.openings[index], self.dresser.stage
        size = (round(opening.panel.box[2] * zoom), round(opening.panel.box[3] * zoom))
        left, top, right, bottom = (edge * zoom for edge in layout.visible_area(index))
        picture = Image.new("RGB", size)
        is_large = min(opening.panel.box[2:]) > LARGE_PANEL * layout.hand.unit
        if is_large:
            beat = replace(beat, size="low" if beat.size == "close" else "wide")
        scale = zoom * (LARGE_LETTERS if is_large and len(layout.openings) == 1 else 1)
        letterer = Letterer(picture, (left, top, right, bottom), layout.hand, scale)
        words = (
            0
            if opening.prose
            else letterer.room_for(beat.caption, beat.line.text if beat.line else "")
        )
        top += min(words, MOST_HEADROOM * (bottom - top))
        if is_entry:
            camera = Camera.of_panel(stage.place.camera)
            camera = replace(camera.scaled(size[0] / camera.size[0]), size=size)
            tableau = stage.as_cast(beat, camera, self.adventure.hero.start)
        else:
            clear = (round(left), round(top), round(right - left), round(bottom - top))
            tableau = self.dresser.stage_for(beat).shoot(beat, size, clear, self._shots)
        self._shots += 1

        dressed, camera = self.dresser.dress(beat, tableau), tableau.camera
        is_authors = is_entry or beat.framing is not None
        scenery = dressed.scenery if is_authors else _without_obstructions(dressed.scenery, tableau)
        scene = render(concatenate([scenery, dressed.actors]), camera)
        seen = seen_of(render(dressed.actors, camera), scene)
        air = [render(cloud, camera) for cloud in dressed.air]
        recede = 0 if is_authors else RECEDING[beat.size]
        plate = Plate(scene, seen, air, layout.hand, zoom, recede, beat.action)
        picture.paste(Image.fromarray(self._paint(plate)))
        self._letter(letterer, beat, tableau, layout.backwards, with_words=not opening.prose)
        return Drawn(picture, seen > 0.5)

    def _letter(
        self, letterer: Letterer, beat: Beat, tableau: Tableau, backwards: bool, with_words: bool
    ) -> None:
        camera = tableau.camera
        for pose in (tableau.hero, *tableau.extras.values()):
            if (face := _bounds(camera, pose.head)) and (body := _bounds(camera, pose.body)):
                letterer.keep_clear(face)
                letterer.keep_clear(body, 1.0)
        for thing in self.dresser.place.things:
            is_figure = thing.kind in ("person", "animal") and not thing.lifted
            if is_figure and (face := _bounds(camera, _crown(thing.position, thing.height))):
                letterer.keep_clear(face, 3.0)
        for emitter in beat.mood.emitters:
            if flame := _bounds(camera, _crown(emitter.position, emitter.size)):
                letterer.keep_clear(flame, 1.0)
        speaker = self._speaker(beat, tableau)
        if speaker:
            letterer.keep_clear(speaker)
        if with_words and beat.caption:
            letterer.caption(beat.caption, backwards)
        if with_words and beat.line and beat.line.spot:
            letterer.balloon(beat.line.text, speaker)
        elif with_words and beat.line:
            letterer.caption(beat.line.text, backwards)
        if beat.sound:
            head = None if beat.flash else _bounds(camera, tableau.hero.head)
            letterer.sound(beat.sound, head[:2] if head else (0, 0), _sound_colour(beat))

    def _speaker(self, beat: Beat, tableau: Tableau) -> Bounds | None:
        """Its head, if that is in the picture."""
        name = beat.line.spot if beat.line else None
        if name == "hero":
            return _bounds(tableau.camera, tableau.hero.head)
        if spot := self.adventure.graph.spots.get(name or ""):
            extra = None if spot.character is None else tableau.extras.get(spot.character)
            return _bounds(
                tableau.camera, extra.head if extra else _crown(spot.position, spot.height)
            )
        return None


def _sound_colour(beat: Beat) -> Colour:
    if beat.flash or beat.effect == "sparks":
        return (255, 186, 48)
    return (176, 226, 255) if beat.effect == "droplets" else CAPTION_YELLOW


def _crown(position: Vec3, height: float) -> Points:
    """The top third of a figure, which holds its face."""
    corners = np.array([[-1, 0, 1], [1, 0, -1], [1, -2, 1], [-1, -2, -1]])
    return np.asarray(np.add(position, (0, height, 0)) + corners * max(height / 6, 0.15))


def _without_obstructions(world: Gaussians, tableau: Tableau) -> Gaussians:
    """Leaves out what stands right before the lens, and whatever still hides the hero's face."""
    camera, face = tableau.camera, tableau.hero.head
    offsets = world.means - np.float32(camera.eye)
    depths = offsets @ np.float32(-camera.world_from_camera[:3, 2])
    nearest = camera.project(tableau.hero.body)[1].min()
    kept = (depths > TOO_NEAR * nearest) | ((world.means[:, 1] < 0.03) & (depths > 0))
    between = np.flatnonzero(kept & (depths < nearest) & (world.means[:, 1] > 0.05))
    way = face.mean(axis=0) - camera.eye
    along = offsets[between] @ way / (way @ way)
    aside = np.linalg.norm(offsets[between] - along[:, None] * way, axis=1)
    kept[between[aside < 0.7 * np.ptp(face, axis=0).max() * along]] = False
    return world[kept]


def _bounds(camera: Camera, points: Points) -> Bounds | None:
    """None if they are out of the picture."""
    pixels, depths = camera.project(points)
    (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
    is_shown = right > 0 and bottom > 0 and left < camera.size[0] and top < camera.size[1]
    return (left, top, right, bottom) if is_shown and depths.min() > 0 else None
