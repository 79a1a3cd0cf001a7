"""What the layout head passes over: things that it takes for walls, and landmarks."""

from dataclasses import replace

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.comic.naming import name_thing
from inkwalk.comic.scene.noun_map import NounMap
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import grow, shrink, union
from inkwalk.vision import nouns, sam
from inkwalk.vision.layout import stretch
from inkwalk.vision.siglip import gist_of

BUILT_IN = nouns.of("building") | {
    "door", "window", "curtain", "picture", "mirror", "stairs", "fireplace", "fence", "gate",
    "bookshelf", "hedge", "flowers", "sail",
}  # fmt: skip
# Nouns that the model divides its chance between, for one and the same object.
KINDRED = (
    {"house", "cabin", "barn", "shop"},
    {"tree", "palm tree", "bush", "hedge"},
    {"boat", "ship"},
    {"car", "van", "truck", "bus"},
    {"chair", "armchair", "sofa", "bench", "stool"},
    {"table", "desk"},
    {"box", "crate", "chest"},
    {"log", "woodpile"},
)
LIKELY = 0.4
SMALLEST = 0.006  # Share of the panel.
HALO = 12  # Pixels by which the map of a noun overhangs its object.
FLAT = 0.6  # With this chance of ground, an area is only a pattern on the floor.
MOST_AREAS = 7
LEAST_FIT = 0.4  # Overlap of SAM's mask with the area.
CRISP = 0.7  # SAM's own opinion, below which a mask is too rough to stand free.
GROUND_BESIDE = 0.4  # The chance of ground round the foot of something that stands free.
POLE_WIDTHS = (5, 41)  # Pixels.
POLE_HEIGHT = 111
POLE_CONTRAST = 35
POLE_ON_GROUND = 25  # Pixels of its height that have ground on both sides.
MOST_POLES = 3


def find_fixtures(
    survey: Survey, seen: NounMap, cutouts: list[Cutout]
) -> tuple[list[Cutout], list[Cutout]]:
    """More cutouts, which stand free on the ground, and landmarks, which stay in the backdrop."""
    free = ~union([one.mask for one in cutouts], ~survey.free)
    ground = stretch(survey.layout.chance_of("ground"), free.shape)
    standing, landmarks = _poles(survey, ground, free), []
    free &= ~union([one.mask for one in standing], ~free)
    for names, area in _areas(seen, shrink(free, HALO), ground):
        if masks.share_in(area, free) < 0.5:
            continue
        mask, quality = _traced(area, survey, free)
        chances = nouns.chances(gist_of(survey.window.image).of(mask), *nouns.OBJECTS)
        noun, _ = nouns.likeliest(chances * np.isin(nouns.NOUNS, list(names)))
        found = Cutout("plant" if noun in nouns.of("plant") else "thing", mask, noun)
        if noun not in BUILT_IN and quality > CRISP and _stands_free(mask, ground, free):
            standing.append(found)
            free &= ~mask
        elif noun in BUILT_IN or found.kind == "plant" or noun == "ship":
            landmarks.append(found)
    return standing, _one_of_each(landmarks)


def _one_of_each(landmarks: list[Cutout]) -> list[Cutout]:
    """A wall or a house shows in pieces, which are joined. Of doors or trees, the first stands."""
    kept: dict[str, Cutout] = {}
    for one in landmarks:
        first = kept.setdefault(one.label, one)
        if one.label in nouns.of("building") | {"fence", "hedge"}:
            kept[one.label] = replace(first, mask=first.mask | one.mask)
    return list(kept.values())


def _areas(seen: NounMap, free: Mask, ground: Array) -> list[tuple[set[str], Mask]]:
    """Where the map sees something that no cutout covers, the surest and largest first."""
    single = nouns.of("thing", "plant", "building").difference(*KINDRED)
    areas = []
    for names in (*KINDRED, *({noun} for noun in sorted(single))):
        if seen.peak_of(names) > LIKELY:
            chance = seen.chance_of(names)
            areas += [
                (chance[area].sum(), names, area)
                for area in masks.pieces_of((chance > LIKELY) & free, SMALLEST)
                if ground[area].mean() < FLAT and masks.depth(area).max() > HALO
            ]
    areas.sort(key=lambda one: -one[0])
    return [(names, area) for _, names, area in areas[:MOST_AREAS]]


def _traced(area: Mask, survey: Survey, free: Mask) -> tuple[Mask, float]:
    """SAM's mask for the area and its opinion of it; or, if none fits, the area and zero."""
    prompt = sam.Prompt(masks.corners_of(grow(area, 8)), masks.inner_points(area, 2))
    [proposal] = sam.segment(survey.embedding, [prompt])
    readings = [masks.without_specks(proposal.logits(index) > 0) & free for index in range(4)]
    fits = np.array([masks.overlap(one, area) for one in readings])
    best = int(np.argmax(fits + proposal.quality / 2))
    if fits[best] < LEAST_FIT:
        return area, 0
    return masks.without_pinholes(readings[best]), float(proposal.quality[best])


def _stands_free(mask: Mask, ground: Array, free: Mask) -> bool:
    """Whether there is ground beside its lower part, and so behind it."""
    _, top, _, height = masks.box_of(mask)
    beside = grow(mask, 25) & ~grow(mask, 8) & free
    beside[: top + height * 2 // 3] = beside[top + height :] = False
    return bool(beside.any() and ground[beside].mean() > GROUND_BESIDE)


def _poles(survey: Survey, ground: Array, free: Mask) -> list[Cutout]:
    """Dark upright bars that rise out of the ground. They are too thin for any patch to show."""
    grey = cv2.cvtColor(survey.window.image, cv2.COLOR_RGB2GRAY)
    upright = cv2.blur(grey, (1, 15))
    thinnest, widest = POLE_WIDTHS
    darker = cv2.morphologyEx(upright, cv2.MORPH_BLACKHAT, np.ones((1, widest), np.uint8))
    dark = ((darker > POLE_CONTRAST) & free).astype(np.uint8)
    dark = cv2.morphologyEx(dark, cv2.MORPH_CLOSE, np.ones((21, 1), np.uint8))
    bars = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((POLE_HEIGHT, thinnest), np.uint8)) > 0
    bars[:, :widest] = bars[:, -widest // 2 :] = False  # The frame is such a bar too.
    flanked = np.minimum(*(np.roll(ground, side * widest // 2, axis=1) for side in (-1, 1))) > 0.5
    poles = []
    for bar in masks.pieces_of(bars, 0)[:MOST_POLES]:
        rows_on_ground = np.count_nonzero((bar & flanked).any(axis=1))
        if POLE_ON_GROUND < rows_on_ground < np.count_nonzero(bar.any(axis=1)) - POLE_ON_GROUND:
            prompt = sam.Prompt(inside=masks.inner_points(bar, 3))
            answers = sam.readings(survey.embedding, [prompt])
            readings = [masks.without_specks(logits > 0) for logits, _ in answers]
            best = max(readings, key=lambda one: masks.overlap(one, bar))
            mask = (bar | best if masks.overlap(best, bar) > LEAST_FIT else bar) & free
            is_tree = name_thing(gist_of(survey.window.image).of(mask)) == "tree"
            poles.append(
                Cutout("plant", mask, "tree") if is_tree else Cutout("thing", mask, "pole")
            )
    return poles
