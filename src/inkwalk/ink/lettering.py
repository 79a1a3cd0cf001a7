"""Captions, balloons and sound effects, lettered onto a panel."""

import math

import cv2
import numpy as np
from PIL import Image, ImageDraw

from inkwalk.arrays import Array
from inkwalk.ink.glyphs import draw_line, line_width
from inkwalk.ink.hand import Hand
from inkwalk.ink.rasters import depth_inside
from inkwalk.ink.typesetting import Block, set_text, write
from inkwalk.schema import Colour, Point

MOST_OF_PANEL = 0.3
"""Lettering shrinks until one caption or balloon is no taller than this share of its panel."""
FACE = 30.0
"""Covering a face, or other words, is this much worse than covering a body."""
SOUND_SIZES = (3.0, 2.3, 1.7, 1.2)
"""Times that of a caption, tried in turn."""
TILTS = (9, -7, 12)
SUBPIXEL_BITS = 4

Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Letterer:
    """Letters one panel inside `area`, keeping each piece clear of the others.

    `zoom` is the picture's size over that of its place on the page.
    """

    def __init__(self, panel: Image.Image, area: Bounds, hand: Hand, zoom: float) -> None:
        self.panel, self.area, self.hand, self.size = panel, area, hand, hand.letter * zoom
        self.taken: list[tuple[Bounds, float]] = []
        self.pen, self.ink = ImageDraw.Draw(panel), hand.palette.ink
        self.line = max(1, round(hand.pen * zoom))
        self.width, self.height = area[2] - area[0], area[3] - area[1]

    def keep_clear(self, place: Bounds, weight: float = FACE) -> None:
        self.taken.append((place, weight))

    def room_for(self, caption: str, speech: str) -> float:
        """How much of the panel's top these words will take."""
        height = self._caption(caption)[2] if caption else 0
        return height + (self._balloon(speech)[2] + self.size if speech else 0)

    def caption(self, text: str, backwards: bool = False) -> Bounds:
        """In the first corner that is free, in the order of reading."""
        block, width, height = self._caption(text)
        left, top, right, bottom = self.area
        sides = (left, right - width)[:: -1 if backwards else 1]
        box = self._claim(
            [(x, y, x + width, y + height) for y in (top, bottom - height) for x in sides]
        )
        self.pen.rectangle(box, fill=self.hand.caption_fill, outline=self.ink, width=self.line)
        write(self.panel, block, _middle(box), self.ink)
        return box

    def balloon(self, text: str, head: Bounds | None) -> Bounds:
        """With its tail towards the speaker's `head`, or to the edge for one out of sight."""
        block, width, height = self._balloon(text)
        left, _, right, bottom = self.area
        places = self._places(width, height, self.size / 3)
        if head is None:
            box = self._claim(sorted(places, key=lambda place: place[1] + place[0] / 4))
            x, y = _middle(box)
            target = (left if x - left < right - x else right, min(y + height * 0.7, bottom))
        else:
            gap = 0.9 * self.size  # The shortest tail.
            self.keep_clear((head[0] - gap, head[1] - gap, head[2] + gap, head[3] + gap), 2.0)
            ideal = ((head[0] + head[2]) / 2, head[1] - height / 2 - 1.6 * self.size)
            box = self._claim(sorted(places, key=lambda place: math.dist(_middle(place), ideal)))
            target = _rim_towards(head, _middle(box))
        self._fill_outlined(self._outline(box, target, head is None))
        write(self.panel, block, _middle(box), self.ink)
        return box

    def sound(self, text: str, source: Point, fill: Colour) -> None:
        """Large, tilted letters near the noise's source; left out where there is no room."""
        widest = 0.8 * self.width / max(line_width(text, "shout", 1), 1)
        for share in SOUND_SIZES:
            word = self._shouted(text, max(6, min(share * self.size, widest)), fill)
            places = self._places(word.width, word.height, self.size / 2)
            allowed = 0.06 * word.width * word.height
            if free := [place for place in places if self._crowding(place) <= allowed]:
                box = min(free, key=lambda place: math.dist(_middle(place), source))
                self.panel.paste(word, (round(box[0]), round(box[1])), word)
                self.keep_clear(box)
                return

    def _set(self, text: str, width: float) -> Block:
        cased = text.upper() if self.hand.capitals else text
        return set_text(cased, "hand", self.size, width, self.height * MOST_OF_PANEL)

    def _caption(self, text: str) -> tuple[Block, float, float]:
        pad = self.size * 0.45
        block = self._set(text, min(self.width - 3 * pad, 24 * self.size))
        return block, block.width + 2 * pad, block.height + 1.3 * pad

    def _balloon(self, text: str) -> tuple[Block, float, float]:
        # Short lines stack into a round balloon.
        round_width = self.size * max(6, 1.45 * math.sqrt(len(text)))
        block = self._set(text, min(self.width * 0.66, round_width))
        return block, block.width * 1.22 + self.size, block.height * 1.22 + self.size

    def _outline(self, box: Bounds, target: Point, touching: bool) -> tuple[Array, Array]:
        """The body, squarer than an ellipse as letterers draw it, and a curved tail."""
        turn = np.linspace(0, 2 * np.pi, 72)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        centre, radii = np.array(_middle(box)), np.subtract(box[2:], box[:2]) / 2
        body = centre + radii * np.sign(circle) * np.abs(circle) ** 0.78
        distance = max(math.dist(target, centre), 1e-6)
        towards = (target - centre) / distance
        edge = 1 / max(float(np.linalg.norm(towards / radii)), 1e-6)
        short_of = 0 if touching else 0.4 * self.size
        length = np.clip(distance - short_of, edge + 0.9 * self.size, edge + 7 * self.size)
        along = np.linspace(0, 1, 12)[:, None]
        side = towards[::-1] * (1, -1) * self.size
        bow = math.copysign(0.3, towards[0] * towards[1]) * np.sin(np.pi * along)
        spine = centre + towards * (0.7 * edge + along * (length - 0.7 * edge)) + bow * side
        half = 0.6 * (1 - along) * side
        return body, np.vstack([spine + half, (spine - half)[::-1]])

    def _fill_outlined(self, shapes: tuple[Array, ...]) -> None:
        corners = [np.rint(shape * 2**SUBPIXEL_BITS).astype(np.int32) for shape in shapes]
        picture, smooth = np.array(self.panel), (cv2.LINE_AA, SUBPIXEL_BITS)
        cv2.polylines(picture, corners, True, self.ink, 2 * self.line, *smooth)
        for shape in corners:
            cv2.fillPoly(picture, [shape], self.hand.balloon_fill, *smooth)
        self.panel.paste(Image.fromarray(picture))

    def _shouted(self, text: str, size: float, fill: Colour) -> Image.Image:
        tilt = TILTS[len(text) % len(TILTS)]
        letters = draw_line(text, "shout", size).rotate(tilt, Image.Resampling.BICUBIC, expand=True)
        away = depth_inside(np.array(letters) < 128)
        word = Image.new("RGB", letters.size, self.ink)
        word.paste(self.hand.palette.paper if self.hand.palette.monochrome else fill, mask=letters)
        word.putalpha(Image.fromarray((255 * (1.5 + size / 12 - away).clip(0, 1)).astype(np.uint8)))
        return word.crop(word.getbbox())

    def _places(self, width: float, height: float, gap: float) -> list[Bounds]:
        left, top, right, bottom = self.area
        return [
            (x, y, x + width, y + height)
            for x in np.linspace(left + gap, right - width - gap, 11).tolist()
            for y in np.linspace(top + gap, bottom - height - gap, 15).tolist()
        ]

    def _claim(self, places: list[Bounds]) -> Bounds:
        """The first of the least crowded places."""
        place = min(places, key=self._crowding)
        self.keep_clear(place)
        return place

    def _crowding(self, place: Bounds) -> float:
        return sum(
            weight
            * max(0, min(place[2], other[2]) - max(place[0], other[0]))
            * max(0, min(place[3], other[3]) - max(place[1], other[1]))
            for other, weight in self.taken
        )


def _middle(box: Bounds) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _rim_towards(box: Bounds, point: Point) -> Point:
    """Where a line from the middle of the box to the point leaves the ellipse within it."""
    middle, radii = np.array(_middle(box)), np.subtract(box[2:], box[:2]) / 2 + 1
    x, y = middle + (point - middle) / max(1.0, float(np.linalg.norm((point - middle) / radii)))
    return x, y
