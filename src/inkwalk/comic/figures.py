"""The people and animals of a panel: all that can be found, or the one under a click."""

from inkwalk.comic import masks
from inkwalk.comic.objects import FIGURES, Found, figure_kind, find_objects
from inkwalk.comic.survey import Survey
from inkwalk.schema import Point
from inkwalk.vision import sam
from inkwalk.vision.layout import stretch

CLICKED_SHARES = (0.001, 0.7)  # Of the panel. Outside these a click hit a speck or the backdrop.
LEAST_CLICKED_CHANCE = 0.25


def find_figures(survey: Survey) -> list[Found]:
    return find_objects(survey, (FIGURES,), survey.free)


def clicked_figure(survey: Survey, xy: Point) -> Found | None:
    """The largest object at the click. Things count: a talking teapot may be a hero."""
    x, y = survey.window.from_page(xy)
    chance = stretch(survey.layout.chance_of(*FIGURES, "thing"), survey.free.shape)
    answers = sam.readings(survey.embedding, [sam.Prompt(inside=[(x, y)])])
    readings = [masks.solid(logits, survey.window.image) for logits, _ in answers]
    objects = [
        mask & survey.free
        for mask in readings
        if CLICKED_SHARES[0] < (mask & survey.free).mean() < CLICKED_SHARES[1]
        and chance[mask].mean() > LEAST_CLICKED_CHANCE
    ]
    if not objects:
        return None
    best = max(objects, key=lambda mask: (chance[mask] - LEAST_CLICKED_CHANCE).sum())
    return Found(figure_kind(best, survey.layout), best, merit=1, quality=1)
