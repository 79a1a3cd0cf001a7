"""The people and animals of a panel: all that can be found, or the one under a click."""

from dataclasses import replace

import numpy as np

from inkwalk.comic import masks
from inkwalk.comic.objects import (
    FIGURES,
    Found,
    chance_within,
    family_of,
    figure_kind,
    find_objects,
)
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import union
from inkwalk.schema import Point
from inkwalk.vision import sam
from inkwalk.vision.detr import detect
from inkwalk.vision.layout import stretch

CROWD = 3  # Among so many figures, the layout head is unsure where each ends.
LEAST_EXPLAINED = 0.75  # Of what the head takes for figures, that those found must cover.
TRACE = 0.03  # Of the panel. The head takes this much for a figure even where there is none.
CLICKED_SHARES = (0.001, 0.7)  # Of the panel. Outside these a click hit a speck or the backdrop.
LEAST_CLICKED_CHANCE = 0.25


def find_figures(survey: Survey) -> list[Found]:
    """DETR costs half as much as all the rest, and changes little where the rest is sure."""
    found = find_objects(survey, (FIGURES,), survey.free)
    if survey.effort.detr == "in_doubt" and _leave_doubt(found, survey):
        detections = detect(survey.window.image)
        if any(family_of(one.noun) == FIGURES for one in detections):
            return find_objects(replace(survey, detections=detections), (FIGURES,), survey.free)
    return found


def _leave_doubt(found: list[Found], survey: Survey) -> bool:
    likely = chance_within(survey, FIGURES, survey.free) > 0.5
    explained = masks.share_in(likely, union([one.mask for one in found], np.zeros_like(likely)))
    return len(found) >= CROWD or bool(likely.mean() > TRACE and explained < LEAST_EXPLAINED)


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
