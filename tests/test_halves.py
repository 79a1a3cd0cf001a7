from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageColor
from sample_page import SHADOW, SUPERSAMPLE, Pen, draw_child, draw_dog, draw_meadow

from benchmarks.characters import rectangular_panel
from inkwalk.comic import objects
from inkwalk.comic.figures import find_figures
from inkwalk.comic.halves import are_halves
from inkwalk.comic.survey import USUAL, survey_panel

SIZE = (510, 410)


def drawn(ground, *figures):
    image = Image.new("RGB", tuple(SUPERSAMPLE * side for side in SIZE))
    if ground:
        draw_meadow(Pen(image), 0)
    for draw, *place in figures:
        draw(Pen(image, *place))
    return np.asarray(image.resize(SIZE, Image.LANCZOS if ground else Image.NEAREST))


def scene(*figures):
    """Its survey, and what shows of each figure. The last is in front."""
    survey = survey_panel(drawn(True, *figures), [rectangular_panel((0, 0, *SIZE))], 0, USUAL)
    free, shown = survey.free, []
    for figure in reversed(figures):
        alone = drawn(False, figure)
        is_shadow = (alone == ImageColor.getrgb(SHADOW)).all(axis=2)
        mask = Image.fromarray(alone.any(axis=2) & ~is_shadow)
        shown.append(free & np.asarray(mask.resize(free.shape[::-1])))
        free = free & ~shown[-1]
    return survey, shown


def test_a_figure_that_comes_in_halves_is_joined(monkeypatch):
    survey, [dog] = scene((draw_dog, 250, 385, 1.6))
    [whole] = find_figures(survey)
    front = np.indices(dog.shape)[1] > np.nonzero(dog)[1].mean()
    halves = [replace(whole, mask=dog & side) for side in (front, ~front)]
    monkeypatch.setattr(objects, "_claim", lambda *_: halves)
    monkeypatch.setattr(objects, "_reconsidered", lambda half, *_: half)
    [joined] = find_figures(survey)
    assert np.array_equal(joined.mask, dog)


@pytest.mark.parametrize(
    "figures",
    [
        [(draw_child, 215, 380, 1.3), (draw_child, 280, 385, 1.3)],
        [(draw_child, 230, 330, 1.1), (draw_child, 250, 400, 1.0, -1)],
        [(draw_child, 235, 310, 1.0), (draw_dog, 250, 385, 1.3)],
    ],
    ids=["side by side", "one behind", "riding"],
)
def test_two_that_touch_stay_two(figures):
    survey, (front, back) = scene(*figures)
    assert not are_halves(front, back, survey)
