"""A reader's corrections to a page's reading, for `make(reading=...)`.

`correct` answers at once and runs no model. `settle` then has the models look at what changed.
"""

from dataclasses import dataclass

from shapely import Polygon

from inkwalk.arrays import Rgb
from inkwalk.comic import reshaping, roster
from inkwalk.comic.masks import outline_of_box
from inkwalk.comic.order import reading_order
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_panel, check_panel
from inkwalk.pipeline.read import read_words
from inkwalk.schema import Appearance, Balloon, Hints, PageReading, Panel
from inkwalk.schema import corrections as kinds
from inkwalk.schema.api import PageProof

SAME_PICTURE = 0.93  # An outline that overlaps its old self by this much holds the same figures.
LEAST_THING = 4  # Pixels each way.
MOST_THINGS = 40
MOST_PANELS = 500


@dataclass(frozen=True)
class _Slot:
    """A panel of the corrected page, and the old ones that it is made from."""

    panel: Panel
    sources: tuple[int, ...]
    is_new: bool = False


def correct(proof: PageProof, correction: kinds.Correction) -> PageProof:
    proof = proof.model_copy(deep=True)
    match correction:
        case kinds.ClickFigure():
            _click(proof, correction)
        case kinds.SetHints(panel=index, hints=hints):
            check_panel(proof.reading, index)
            panel = proof.reading.panels[index]
            panel.hints, proof.panel = _checked(hints, panel), index
            return proof
        case _:
            _rearrange(proof, _slots(proof.reading, correction))
    proof.reworded = True
    return proof


def settle(page: Rgb, proof: PageProof) -> tuple[PageReading, list[str]]:
    """The finished reading, and why any click came to nothing."""
    reading, misses = proof.reading.model_copy(deep=True), []
    if proof.unseen or proof.clicks:
        from inkwalk.comic.characters import character_at, find_cast_again  # Imports PyTorch.

        if proof.unseen:
            find_cast_again(page, reading, proof.unseen)
        for click in proof.clicks:
            try:
                if click.kind == "figure_in":
                    character_at(page, reading, click.at)
                elif roster.figure_at(reading, click.at):
                    roster.remove_figure(reading, click.at)
            except InkwalkError as error:
                misses.append(str(error))
    if proof.reworded:
        read_words(page, reading)
        reading.best_panel = best_panel(reading)
    return reading, misses


def _click(proof: PageProof, click: kinds.ClickFigure) -> None:
    if click.kind == "figure_out":
        roster.remove_figure(proof.reading, click.at)
    # Work that is still to come might bring the figure back.
    if click.kind == "figure_in" or proof.unseen or proof.clicks:
        proof.clicks.append(click)


def _checked(hints: Hints, panel: Panel) -> Hints:
    _, top, _, height = panel.box
    if len(hints.things) > MOST_THINGS:
        raise InkwalkError(f"A panel can have {MOST_THINGS} boxes. Take one away first.")
    for box in set(hints.things) - set(panel.hints.things):
        if min(box[2:]) < LEAST_THING or not reshaping.holds(reshaping.shape_of(panel), box):
            raise InkwalkError("That box is empty, or outside the panel. Draw it round the thing.")
    if hints.ground_y is not None and not top <= hints.ground_y <= top + height:
        raise InkwalkError("The ground has to end inside the panel. Move its line there.")
    return hints.model_copy(update={"not_characters": panel.hints.not_characters})


def _slots(reading: PageReading, correction: kinds.Correction) -> list[_Slot]:
    slots = [_Slot(panel, (index,)) for index, panel in enumerate(reading.panels)]
    shapes = [reshaping.shape_of(panel) for panel in reading.panels]
    match correction:
        case kinds.ReshapePanel(panel=index, polygon=corners):
            check_panel(reading, index)
            shape = reshaping.on_page(corners, reading.size)
            outline = {"box": reshaping.panel_of(shape).box, "polygon": shape.exterior.coords[:-1]}
            is_new = reshaping.likeness(shape, shapes[index]) < SAME_PICTURE
            slots[index] = _Slot(reading.panels[index].model_copy(update=outline), (index,), is_new)
        case kinds.SplitPanel(line=line):
            index, parts = reshaping.cut(shapes, line)
            slots[index : index + 1] = _ordered(
                [_made_of(part, reading, index) for part in parts], reading
            )
        case kinds.MergePanels(panels=pair):
            first, second = sorted(pair)
            check_panel(reading, second)
            if first == second:
                raise InkwalkError("That is the same panel. Choose another to merge it with.")
            others = [shape for index, shape in enumerate(shapes) if index not in pair]
            shape = reshaping.joined(shapes[first], shapes[second], others)
            slots[first] = _made_of(shape, reading, first, second)
            del slots[second]
        case kinds.AddPanel(box=box):
            added = _made_of(reshaping.on_page(outline_of_box(box), reading.size), reading)
            before = _ordered([*slots, added], reading)
            place = before.index(added)
            slots.insert(slots.index(before[place - 1]) + 1 if place else 0, added)
        case kinds.RemovePanel(panel=index):
            check_panel(reading, index)
            if len(slots) == 1:
                raise InkwalkError("A page needs one panel at least. Reshape this one instead.")
            del slots[index]
        case kinds.MovePanel(panel=index, to=place):
            check_panel(reading, max(index, place))
            slots.insert(place, slots.pop(index))
        case kinds.SetDirection():
            reading.direction, reading.by_columns = correction.direction, correction.by_columns
            slots = _ordered(slots, reading)
    if len(slots) > max(MOST_PANELS, len(reading.panels)):
        raise InkwalkError(f"A page can have {MOST_PANELS} panels. Remove one first.")
    return slots


def _made_of(shape: Polygon, reading: PageReading, *sources: int) -> _Slot:
    panel = reshaping.panel_of(shape)
    for old in (reading.panels[index] for index in sources):
        hints, panel.appeal, panel.scene = panel.hints, old.appeal, old.scene
        hints.kind = hints.kind or old.hints.kind
        hints.things += [box for box in old.hints.things if reshaping.holds(shape, box)]
        hints.not_characters += old.hints.not_characters
    return _Slot(panel, sources, is_new=True)


def _ordered(slots: list[_Slot], reading: PageReading) -> list[_Slot]:
    order = reading_order([slot.panel.box for slot in slots], reading.direction, reading.by_columns)
    return [slots[index] for index in order]


def _rearrange(proof: PageProof, slots: list[_Slot]) -> None:
    """Gives the page its new panels, and takes along everything that is numbered by them."""
    reading = proof.reading
    heirs: dict[int | None, list[int]] = {}
    for index, slot in enumerate(slots):
        for source in slot.sources:
            heirs.setdefault(source, []).append(index)

    def follows(found: Appearance | Balloon) -> bool:
        for index in (places := heirs.get(found.panel, [])):
            if len(places) == 1 or reshaping.holds(
                reshaping.shape_of(slots[index].panel), found.box
            ):
                found.panel = index
                return True
        return False

    reading.balloons = sorted(filter(follows, reading.balloons), key=lambda one: one.panel)
    for character in reading.characters:
        kept = filter(follows, character.appearances)
        character.appearances = sorted(kept, key=lambda one: one.panel)
    reading.panels = [slot.panel for slot in slots]
    roster.drop_absent(reading)
    reading.best_panel = best_panel(reading)
    proof.panel = heirs.get(proof.panel, [None])[0]
    unseen = {index for old in proof.unseen for index in heirs.get(old, [])}
    proof.unseen = sorted(unseen | {index for index, slot in enumerate(slots) if slot.is_new})
