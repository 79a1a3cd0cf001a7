"""Who is in one picture or panel, and which of them is meant."""

from dataclasses import dataclass

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.characters.sightings import prominence
from inkwalk.comic.figures import clicked_figure, find_figures
from inkwalk.comic.objects import ANIMAL_NOUNS, Found
from inkwalk.comic.survey import USUAL, survey_panel
from inkwalk.comic.window import Window, panel_window
from inkwalk.schema import Appearance, Balloon, BodyKind, Character, PageReading, Point
from inkwalk.vision import sam
from inkwalk.vision.detr import Detection, detect

CERTAIN = 0.99  # DETR is this sure of a photo's subject, and seldom of a drawing's.
LIKELY = 0.9
SAME_FIGURE = 0.7  # The share of a mask that a surer one holds, when DETR names it twice.
NEAR_MISS = 0.2  # Of a figure's size: how far a click may fall from it, as between its legs.
PET_FAVOUR = 1.6  # A snapshot of a dog and its owner is meant for the dog.
LEAST_UNASKED_MERIT = 0.4  # Rocks and bushes reach less. A click vouches for a figure instead.
LEAST_RIVAL = 0.25  # Of the chosen figure's prominence: anyone less is only a passer-by.


@dataclass(frozen=True)
class Spotted:
    reading: PageReading
    """Its characters are the figures of one panel, and its hero is the one that is meant."""
    rivals: list[Point]
    """A point on each other figure that might have been meant."""
    is_certain: bool
    """Whether DETR knew it at once, as it does a photo's subject."""


def detect_figures(image: Rgb, least_score: float = LIKELY) -> list[Detection]:
    nouns = {"person", *ANIMAL_NOUNS}
    return [one for one in detect(image) if one.noun in nouns and one.score >= least_score]


def spot_figure(page: Rgb, reading: PageReading, panel: int, at: Point | None) -> Spotted | None:
    """The figure at a point of the page, or the panel's most prominent. None if there is none."""
    window = panel_window(page, reading.panels[panel])
    click = None if at is None else tuple(window.from_page(at).tolist())
    found = _photographed(window.image) if len(reading.panels) == 1 else []
    chosen, balloons = _choose(found, click, leeway=0), []
    is_certain = chosen is not None
    if chosen is None:
        survey = survey_panel(page, reading.panels, panel, USUAL)
        drawn, balloons = find_figures(survey), survey.balloons
        found = [*found, *_apart_from(found, drawn)]
        chosen = _choose(found, click, NEAR_MISS)
        if chosen is None and at is not None:
            chosen = clicked_figure(survey, at)
    if chosen is None:
        return None
    others = [one for one in found if one is not chosen]
    rivals = [one for one in others if _standing(one) > LEAST_RIVAL * _standing(chosen)]
    cast = {
        "characters": [_as_character(one, window, panel) for one in (chosen, *others)],
        "balloons": [
            Balloon(panel=panel, box=box, outline=outline)
            for box, outline in map(window.place_on_page, balloons)
        ],
        "hero": 0,
    }
    points = [window.to_page(masks.inner_points(one.mask, 1)[0]) for one in rivals]
    return Spotted(reading.model_copy(update=cast), points, is_certain)


def _photographed(image: Rgb) -> list[Found]:
    """DETR's figures, if it is at home in this picture. The layout head knows only drawings."""
    if not detect_figures(image, CERTAIN):
        return []
    detections = detect_figures(image)
    prompts = [sam.Prompt(one.box_xyxy) for one in detections]
    found: list[Found] = []
    proposals = sam.segment(sam.embed(image, USUAL.sam_side), prompts)
    for detection, proposal in zip(detections, proposals, strict=True):
        readings = [masks.without_specks(proposal.logits(index) > 0) for index in range(4)]
        fills = masks.box_overlap(np.array([*map(masks.corners_of, readings)]), detection.box_xyxy)
        best = int(np.argmax(fills + proposal.quality))
        mask = readings[best]
        figure = Found(
            "person" if detection.noun == "person" else "animal",
            mask,
            merit=detection.score,
            quality=float(proposal.quality[best]),
        )
        found += _apart_from(found, [figure] if mask.any() else [])
    return found


def _apart_from(known: list[Found], more: list[Found]) -> list[Found]:
    return [
        one
        for one in more
        if all(masks.share_in(one.mask, other.mask) < SAME_FIGURE for other in known)
    ]


def _choose(found: list[Found], click: Point | None, leeway: float) -> Found | None:
    if click is None:
        sure = [one for one in found if one.merit >= LEAST_UNASKED_MERIT]
        return max(sure, key=_standing, default=None)
    near = [one for one in found if miss_of(one.mask, click) <= leeway]
    return min(near, key=lambda one: (miss_of(one.mask, click), one.mask.sum()), default=None)


def miss_of(mask: Mask, click: Point) -> float:
    """How far a click is from a mask, as a share of the root of its area."""
    rows, columns = np.nonzero(mask)
    pixels = np.hypot(columns - int(click[0]), rows - int(click[1])).min()
    return float(pixels / np.sqrt(len(rows)))


def _standing(found: Found) -> float:
    # Prominence stops counting size early, as a comic's close-ups need not be of its hero.
    favour = PET_FAVOUR if found.kind == "animal" else 1
    return float(prominence(found) * found.mask.mean() ** 0.25 * favour)


def _as_character(found: Found, window: Window, panel: int) -> Character:
    box, outline = window.place_on_page(found.mask)
    body: BodyKind = "quadruped" if found.kind == "animal" else "biped"
    return Character(body=body, appearances=[Appearance(panel=panel, box=box, outline=outline)])
