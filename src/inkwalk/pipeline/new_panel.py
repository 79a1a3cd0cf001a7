"""Draws the beats of an ending into a page's openings: rendered, painted and lettered."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from inkwalk.arrays import Mask, Rgb
from inkwalk.ink.hand import Hand
from inkwalk.ink.layout import PageLayout
from inkwalk.ink.lettering import Letterer
from inkwalk.ink.panel import ink_render, seen_of
from inkwalk.ink.rasters import Plane
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.panel_words import letter_beat
from inkwalk.pipeline.set_dressing import Dresser
from inkwalk.splats import Camera, Frame, Gaussians, concatenate, render
from inkwalk.story.beats import Beat
from inkwalk.story.staging import Tableau

SUPERSAMPLING = 2.0
MOST_PIXELS = 4_000_000
"""For a page's new panels together. Larger ones are enlarged: the world holds no more detail."""
MOST_HEADROOM = 0.42
"""Of a panel's height, that the hero gives up to the words."""
RECEDING = {"wide": 0.3, "medium": 0.45, "low": 0.5, "detail": 0.5, "close": 0.85}
"""The closer the shot, the less background an artist draws, and the less detail ours has."""
RETONING = ((0.7, 0.9), (0.0, 0.75))
"""The mood's light, and how far a panel takes the page's tones: a night has to stay dark."""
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
    retone: float
    action: str
    """The hero's clip."""


@dataclass(frozen=True)
class _Shot:
    beat: Beat
    tableau: Tableau
    plate: Plate
    letterer: Letterer


Painter = Callable[[Plate], Rgb]
"""Makes a picture of the plate's size, with everything where the plate has it, and no words."""


def inked(plate: Plate) -> Rgb:
    return ink_render(
        plate.scene, plate.actors, plate.air, plate.hand, plate.zoom, plate.recede, plate.retone
    )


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

        def finish(index: int, shot: _Shot) -> Drawn:
            drawn = self._finish(layout, index, shot)
            layout.set_panel(index, drawn.picture)
            return drawn

        # Each panel is inked while the next is rendered.
        inking: dict[int, Future[Drawn]] = {}
        with ThreadPoolExecutor(1) as inker:
            for index, (opening, beat) in enumerate(zip(layout.openings, beats, strict=True)):
                if opening.has_picture:
                    shot = self._shoot(layout, index, beat, zoom, index == entry)
                    for earlier in inking.values():
                        earlier.result()  # After a painter fails, nothing more is asked of it.
                    inking[index] = inker.submit(finish, index, shot)
        drawings = [inking[at].result() if at in inking else None for at in range(len(beats))]
        for index, beat in enumerate(beats):
            layout.set_prose(index, beat.words)
        return drawings

    def draw(self, layout: PageLayout, index: int, beat: Beat, zoom: float) -> Drawn:
        return self._finish(layout, index, self._shoot(layout, index, beat, zoom, is_entry=False))

    def _shoot(
        self, layout: PageLayout, index: int, beat: Beat, zoom: float, is_entry: bool
    ) -> _Shot:
        opening, stage = layout.openings[index], self.dresser.stage
        size = (round(opening.panel.box[2] * zoom), round(opening.panel.box[3] * zoom))
        left, top, right, bottom = (edge * zoom for edge in layout.visible_area(index))
        is_large = min(opening.panel.box[2:]) > LARGE_PANEL * layout.hand.unit
        if is_large:
            beat = replace(beat, size="low" if beat.size == "close" else "wide")
        scale = zoom * (LARGE_LETTERS if is_large and len(layout.openings) == 1 else 1)
        letterer = Letterer(Image.new("RGB", size), (left, top, right, bottom), layout.hand, scale)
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
        scenery = [one if is_authors else _unobstructing(one, tableau) for one in dressed.scenery]
        scene = render(concatenate([*scenery, dressed.actors]), camera)
        seen = seen_of(render(dressed.actors, camera), scene)
        air = [render(cloud, camera) for cloud in dressed.air]
        recede = 0 if is_authors else RECEDING[beat.size]
        retone = 0 if is_authors else float(np.interp(np.mean(beat.mood.outside), *RETONING))
        plate = Plate(scene, seen, air, layout.hand, zoom, recede, retone, beat.action)
        return _Shot(beat, tableau, plate, letterer)

    def _finish(self, layout: PageLayout, index: int, shot: _Shot) -> Drawn:
        letterer, with_words = shot.letterer, not layout.openings[index].prose
        letterer.panel.paste(Image.fromarray(self._paint(shot.plate)))
        letter_beat(self.adventure, letterer, shot.beat, shot.tableau, layout.backwards, with_words)
        return Drawn(letterer.panel, shot.plate.actors > 0.5)


def _unobstructing(scenery: Gaussians, tableau: Tableau) -> Gaussians:
    """Clears what stands right before the lens, and whatever still hides the hero's face."""
    camera, face, heights = tableau.camera, tableau.hero.head, scenery.means[:, 1]
    ahead = -camera.world_from_camera[:3, 2]
    depths = scenery.means @ np.float32(ahead) - np.float32(camera.eye @ ahead)
    nearest = camera.project(tableau.hero.body)[1].min()
    kept = (depths > TOO_NEAR * nearest) | ((heights < 0.03) & (depths > 0))
    between = np.flatnonzero(kept & (depths < nearest) & (heights > 0.05))
    way, offsets = face.mean(axis=0) - camera.eye, scenery.means[between] - camera.eye
    along = offsets @ way / (way @ way)
    aside = np.linalg.norm(offsets - along[:, None] * way, axis=1)
    kept[between[aside < 0.7 * np.ptp(face, axis=0).max() * along]] = False
    return replace(scenery, opacities=scenery.opacities * kept)
