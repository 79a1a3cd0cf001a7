"""Letters a beat's words on its picture, clear of whatever the picture is about."""

import numpy as np

from inkwalk.ink.hand import CAPTION_YELLOW
from inkwalk.ink.lettering import Bounds, Letterer
from inkwalk.schema import Adventure, Colour, Vec3
from inkwalk.splats import Camera
from inkwalk.story.actors import Points
from inkwalk.story.beats import Beat
from inkwalk.story.staging import Tableau


def letter_beat(
    adventure: Adventure,
    letterer: Letterer,
    beat: Beat,
    tableau: Tableau,
    backwards: bool,
    with_words: bool,
) -> None:
    camera = tableau.camera
    for pose in (tableau.hero, *tableau.extras.values()):
        if (face := _bounds(camera, pose.head)) and (body := _bounds(camera, pose.body)):
            letterer.keep_clear(face)
            letterer.keep_clear(body, 1.0)
    for thing in adventure.world.place.things:
        is_figure = thing.kind in ("person", "animal") and not thing.lifted
        if is_figure and (face := _bounds(camera, _crown(thing.position, thing.height))):
            letterer.keep_clear(face, 3.0)
    for emitter in beat.mood.emitters:
        if flame := _bounds(camera, _crown(emitter.position, emitter.size)):
            letterer.keep_clear(flame, 1.0)
    speaker = _speaker(adventure, beat, tableau)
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


def _speaker(adventure: Adventure, beat: Beat, tableau: Tableau) -> Bounds | None:
    """Its head, if that is in the picture."""
    name = beat.line.spot if beat.line else None
    if name == "hero":
        return _bounds(tableau.camera, tableau.hero.head)
    if spot := adventure.graph.spots.get(name or ""):
        extra = None if spot.character is None else tableau.extras.get(spot.character)
        return _bounds(tableau.camera, extra.head if extra else _crown(spot.position, spot.height))
    return None


def _sound_colour(beat: Beat) -> Colour:
    if beat.flash or beat.effect == "sparks":
        return (255, 186, 48)
    return (176, 226, 255) if beat.effect == "droplets" else CAPTION_YELLOW


def _crown(position: Vec3, height: float) -> Points:
    """The top third of a figure, which holds its face."""
    corners = np.array([[-1, 0, 1], [1, 0, -1], [1, -2, 1], [-1, -2, -1]])
    return np.asarray(np.add(position, (0, height, 0)) + corners * max(height / 6, 0.15))


def _bounds(camera: Camera, points: Points) -> Bounds | None:
    """None if they are out of the picture."""
    pixels, depths = camera.project(points)
    (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
    is_shown = right > 0 and bottom > 0 and left < camera.size[0] and top < camera.size[1]
    return (left, top, right, bottom) if is_shown and depths.min() > 0 else None
