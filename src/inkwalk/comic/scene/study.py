"""The close look at a panel: everything in it, at the size of its survey's window."""

from dataclasses import dataclass, replace

from inkwalk.arrays import Mask
from inkwalk.comic import masks, naming
from inkwalk.comic.objects import FIGURES, SMALLEST, THINGS, find_objects
from inkwalk.comic.scene.fixtures import find_fixtures
from inkwalk.comic.scene.leftovers import with_leftovers, without_stray_legs
from inkwalk.comic.scene.noun_map import map_nouns
from inkwalk.comic.scene.seats import with_seat
from inkwalk.comic.scene.shadows import find_shadow
from inkwalk.comic.scene.water import find_water
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.setting import place_chances, scene_kind
from inkwalk.comic.survey import Survey
from inkwalk.comic.tracing import retrace
from inkwalk.ink.rasters import grow, union
from inkwalk.schema import Appearance, PageReading, SceneKind
from inkwalk.vision import nouns
from inkwalk.vision.siglip import gist_of

TRUSTED_WHOLENESS = 0.2  # A fragment in the reading is sought again, with the closer look.
SAME_FIGURE = 0.6  # The share of a cutout that lies within an appearance's outline.
APART = 12  # Pixels by which pieces are grown to see whether they meet.
SAT_ON = {
    "bench", "sofa", "armchair", "chair", "bed", "table", "desk", "boat", "log", "cart", "car",
}  # fmt: skip
STRANGER_ALIVE = 0.3  # A figure that the page's reading lacks must be this likely to be one.


@dataclass(frozen=True)
class Study:
    survey: Survey
    kind: SceneKind
    cutouts: list[Cutout]
    landmarks: tuple[Cutout, ...] = ()
    water: Mask | None = None
    water_label: str = ""


def study_closely(
    survey: Survey, reading: PageReading, drawn: list[tuple[int, Appearance]], hero: int | None
) -> Study:
    """`drawn` are the panel's characters, by index and with the hero first."""
    cutouts = [_named(one, survey) for one in _cutouts(survey, reading, drawn, hero)]
    cutouts = [part for one in cutouts if one.mask.any() for part in _parted(one, survey)]
    seen = map_nouns(survey)
    standing, landmarks = find_fixtures(survey, seen, cutouts)
    cutouts += standing
    setting, _ = nouns.likeliest(place_chances(survey.window.image, survey.layout))
    water, water_label = find_water(survey, seen, cutouts, setting)
    covered = union([one.mask for one in cutouts], ~survey.free)
    cutouts = [
        replace(one, shadow=find_shadow(one.mask, survey, covered))
        if one.character is not None
        else one
        for one in cutouts
    ]
    return Study(survey, scene_kind(survey), cutouts, tuple(landmarks), water, water_label)


def _cutouts(
    survey: Survey, reading: PageReading, drawn: list[tuple[int, Appearance]], hero: int | None
) -> list[Cutout]:
    outlines = {index: survey.window.mask_of(one.outline) for index, one in drawn}
    trusted = [index for index, one in drawn if index == hero or one.wholeness > TRUSTED_WHOLENESS]
    cutouts, free = [], survey.free
    for index in trusted:
        others = union([outlines[other] for other in trusted if other != index], ~free)
        mask = retrace(survey.window.image, survey.embedding, outlines[index], others)
        cutouts.append(as_figure(reading, index, mask if index == hero else mask & free))
        free = free & ~mask
    found = find_objects(survey, (FIGURES, THINGS), free)
    cutouts += [Cutout(one.kind, one.mask, one.label) for one in found]
    cutouts = with_leftovers(cutouts, survey)
    if hero in trusted:
        sitter, *rest = cutouts
        cutouts = [sitter, *without_stray_legs(with_seat(rest, sitter.mask, survey), sitter)]
    unclaimed = {index: mask for index, mask in outlines.items() if index not in trusted}
    return [_claimed(one, unclaimed) for one in cutouts]


def as_figure(reading: PageReading, index: int, mask: Mask) -> Cutout:
    is_animal = reading.characters[index].body == "quadruped"
    return Cutout("animal" if is_animal else "person", mask, character=index)


def _claimed(cutout: Cutout, unclaimed: dict[int, Mask]) -> Cutout:
    """With the character in whose outline it lies, which is then taken out of `unclaimed`."""
    if cutout.kind in FIGURES and cutout.character is None:
        for index, outline in unclaimed.items():
            if masks.share_in(cutout.mask, outline) > SAME_FIGURE:
                del unclaimed[index]
                return replace(cutout, character=index)
    return cutout


def _parted(cutout: Cutout, survey: Survey) -> list[Cutout]:
    """Pieces far apart are things of their own, unless they are the two ends of a seat."""
    if cutout.kind != "thing" or cutout.label in SAT_ON:
        return [cutout]
    pieces = masks.pieces_of(grow(cutout.mask, APART), SMALLEST)
    if len(pieces) < 2:
        return [cutout]
    return [_named(Cutout("thing", cutout.mask & piece), survey) for piece in pieces]


def _named(cutout: Cutout, survey: Survey) -> Cutout:
    """A label that it has is DETR's, which stands where SigLIP is unsure."""
    if cutout.character is not None:
        return cutout
    scores = gist_of(survey.window.image).of(cutout.mask)
    if cutout.kind in FIGURES and naming.figure_chance(scores) > STRANGER_ALIVE:
        return replace(cutout, label=naming.name_figure(scores, cutout.kind == "animal"))
    label = naming.name_thing(scores) or cutout.label
    return Cutout("plant" if label in nouns.of("plant") else "thing", cutout.mask, label)
