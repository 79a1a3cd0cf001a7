"""Editing a page's list of characters, so that every index into it stays right. No model runs."""

import cv2
import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.schema import Appearance, PageReading, Point


def contains(polygon: list[Point], xy: Point) -> bool:
    point = (float(xy[0]), float(xy[1]))
    return cv2.pointPolygonTest(np.array(polygon, np.float32), point, False) >= 0


def figure_at(reading: PageReading, xy: Point) -> tuple[int, Appearance] | None:
    """The character's index and appearance under a click; of several, the smallest."""
    hits = [
        (index, appearance)
        for index, character in enumerate(reading.characters)
        for appearance in character.appearances
        if contains(appearance.outline, xy)
    ]
    return min(hits, key=lambda hit: hit[1].box[2] * hit[1].box[3], default=None)


def remove_figure(reading: PageReading, xy: Point) -> None:
    """Takes out the one drawing under a click. In a world it is then a thing, not somebody."""
    hit = figure_at(reading, xy)
    if hit is None:
        raise InkwalkError(
            f"No character is marked at {xy[0]:.0f},{xy[1]:.0f}. Choose a point inside an outline."
        )
    _dismiss(reading, hit[0], [hit[1]])


def remove_character(reading: PageReading, index: int) -> None:
    """Takes a character out of every panel."""
    if not 0 <= index < len(reading.characters):
        raise InkwalkError(f"This page has no character {index + 1}. Choose an outlined one.")
    _dismiss(reading, index, reading.characters[index].appearances)


def _dismiss(reading: PageReading, index: int, appearances: list[Appearance]) -> None:
    for appearance in appearances:
        panel = reading.panels[appearance.panel]
        boxes = [*panel.hints.not_characters, appearance.box]
        panel.hints = panel.hints.model_copy(update={"not_characters": boxes})
        for balloon in reading.balloons:
            if (balloon.speaker, balloon.panel) == (index, appearance.panel):
                balloon.speaker = None
    character = reading.characters[index]
    character.appearances = [one for one in character.appearances if one not in appearances]
    drop_absent(reading)


def drop_absent(reading: PageReading) -> None:
    """Removes characters with no appearance. If the hero goes, the first one left takes over."""
    kept = [index for index, character in enumerate(reading.characters) if character.appearances]
    places: dict[int | None, int] = {old: new for new, old in enumerate(kept)}
    for balloon in reading.balloons:
        balloon.speaker = places.get(balloon.speaker)
    reading.characters = [reading.characters[index] for index in kept]
    reading.hero = places.get(reading.hero, 0 if kept else None)
