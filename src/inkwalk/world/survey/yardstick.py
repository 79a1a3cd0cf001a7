"""The figure that gives a panel its scale, and the eye's height that follows from it."""

import numpy as np

from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import grow
from inkwalk.world.survey.drawing import Drawing
from inkwalk.world.survey.outlines import beyond_frame, rests_on, row_range

USUAL_HEIGHTS = {"person": 1.6, "animal": 0.7}
KNOWN_HEIGHTS = {
    "horse": 1.9, "cow": 1.4, "calf": 1.0, "donkey": 1.3, "deer": 1.3, "elephant": 2.8, "bear": 1.3,
    "giraffe": 3.5, "camel": 2.1, "zebra": 1.6, "rider": 2.3, "boy": 1.35, "girl": 1.35,
}  # fmt: skip
TALLEST_PERSON = 1.9
EYE_HEIGHT = 1.5
EYE_RANGE = (1.15, 1.65)
SMALLEST_FIGURE = 0.85
"""Of life size. Ground that would make a figure smaller than this is really upright."""


def likely_height(figure: Cutout, horizon: float) -> float:
    """What an eye at the usual height would make of it, within what is usual for its kind."""
    (top, foot), usual = row_range(figure.mask), _usual_height(figure)
    # Animals vary more in size than people, and a larger one makes a larger picture to walk in.
    most = 1.5 if figure.kind == "animal" else 1.1
    metres = EYE_HEIGHT * (foot - top) / max(foot - horizon, 1.0)
    return float(np.clip(metres, 0.95 * usual, most * usual))


def _usual_height(figure: Cutout) -> float:
    return KNOWN_HEIGHTS.get(figure.label, USUAL_HEIGHTS[figure.kind])


def standing_figure(drawing: Drawing) -> Cutout | None:
    """The hero, or else the largest figure, provided that its feet are in the picture."""
    figures = sorted([*drawing.extras, *drawing.cutouts], key=lambda cutout: -cutout.mask.sum())[:3]
    hiding = beyond_frame(drawing.inside)
    # People vary less in size than animals do, so a person as large as the hero measures better.
    people = [c for c in figures if c.kind == "person"]
    if drawing.hero and drawing.hero.kind == "animal":
        figures = [
            *(c for c in people if c.mask.sum() > 0.7 * drawing.hero.mask.sum()),
            drawing.hero,
            *figures,
        ]
    elif drawing.hero:
        figures.insert(0, drawing.hero)
    for figure in figures:
        if figure.kind not in USUAL_HEIGHTS or rests_on(figure.mask, hiding):
            continue
        bottom = row_range(figure.mask)[1]
        # With a whole smaller person below it in the picture, it is a giant or stands on something.
        if any(row_range(c.mask)[0] > bottom and c.mask.sum() < figure.mask.sum() for c in people):
            continue
        feet = grow(figure.mask, 0.05 * drawing.span) & ~figure.mask
        feet[: bottom - round(0.04 * drawing.span)] = False
        on_ground = feet.any() and drawing.classes["ground"][feet].mean() > 0.25
        in_the_open = drawing.kind != "close_up" and not rests_on(
            figure.mask, grow(drawing.covered(), 0.02 * drawing.span)
        )
        if on_ground or (figure is drawing.hero and in_the_open):
            return figure
    return None


def highest_head(drawing: Drawing) -> int | None:
    people = [c for c in (*drawing.actors, *drawing.cutouts) if c.kind == "person"]
    return min((row_range(person.mask)[0] for person in people), default=None)


def scaled_by(figure: Cutout, horizon: float, lowest: float) -> tuple[float, float]:
    """The horizon and eye height nearest the guess at which the figure has a likely size."""
    top, foot = row_range(figure.mask)
    usual = _usual_height(figure)
    metres, per_eye = likely_height(figure, horizon), (foot - top) / max(foot - horizon, 1.0)
    eye_height = float(np.clip(metres / per_eye, *EYE_RANGE))
    highest = foot - EYE_RANGE[1] * (foot - top) / (SMALLEST_FIGURE * usual)
    horizon = min(foot - eye_height * (foot - top) / metres, max(lowest, highest))
    return horizon, float(np.clip(metres * (foot - horizon) / (foot - top), *EYE_RANGE))
