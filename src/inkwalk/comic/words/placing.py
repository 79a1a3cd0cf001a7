"""Giving each block of text its balloon, its panel, its kind and its speaker."""

from typing import Literal

import cv2
import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.comic.masks import outline_of_box
from inkwalk.comic.order import reading_order
from inkwalk.comic.words.blocks import (
    Block,
    centre_of,
    group_lines,
    joined,
    legible,
)
from inkwalk.comic.words.grounds import Ground, ground_of, is_boxy
from inkwalk.comic.words.tails import Tail, pointed_tail, speaker_of, stroke_tail
from inkwalk.schema import Balloon, PageReading, Panel, Point
from inkwalk.vision.ocr import read_lines

Kind = Literal["speech", "caption", "prose"]
Contents = list[tuple[Block, Ground]]
"""What a balloon holds, the longest block first."""

SENTENCE_WORDS = 3  # Fewer, on the picture and with no full stop, are a sign or a signature.
SENTENCE_ENDS = tuple(".!?…。\uff01\uff1f")
PROSE_WORDS = 5
PICTURE_BOOK_PANELS = 2


def place_words(page: Rgb, reading: PageReading) -> list[Balloon]:
    """The reading's balloons with their text, and more for other lettering, in reading order."""
    balloons = [
        Balloon(panel=one.panel, box=one.box, outline=one.outline) for one in reading.balloons
    ]
    lines = legible(read_lines(page, [balloon.box for balloon in balloons]))
    centres = [centre_of(line.box) for line in lines]
    blocks = group_lines(
        lines,
        [_balloon_at(centre, balloons) for centre in centres],
        [_nearest_panel(centre, reading.panels) for centre in centres],
    )
    written: dict[int, Contents] = {}
    for block in sorted(blocks, key=lambda block: -block.word_count):
        ground = ground_of(page, block)
        homes = [_balloon_at(centre_of(line.box), balloons) for line in block.lines]
        home = max({one for one in homes if one is not None}, key=homes.count, default=None)
        if ground.is_enclosed:
            home = _sharing(ground, written, default=home)
        if home is None:
            if not _is_said(block, ground):
                continue
            home = len(balloons)
            balloons.append(_balloon_round(ground.outline))
        elif ground.is_enclosed and _spills(block, balloons[home]):
            balloons[home] = _balloon_round(ground.outline)
        written.setdefault(home, []).append((block, ground))
    for index, contents in written.items():
        _fill_in(page, balloons[index], contents, reading)
    for balloon in balloons:
        if not balloon.text:
            balloon.panel = _nearest_panel(centre_of(balloon.box), reading.panels)
    return _in_reading_order(balloons, reading)


def _in_reading_order(balloons: list[Balloon], reading: PageReading) -> list[Balloon]:
    ordered = []
    for panel in sorted({balloon.panel for balloon in balloons}):
        own = [balloon for balloon in balloons if balloon.panel == panel]
        ordered += [own[i] for i in reading_order([one.box for one in own], reading.direction)]
    return ordered


def _sharing(ground: Ground, written: dict[int, Contents], default: int | None) -> int | None:
    """The balloon with text in the same enclosure: one that lies over a gutter is seen twice."""
    for index, contents in written.items():
        if _depth(centre_of(contents[0][0].box), ground.outline) > 0:
            return index
    return default


def _spills(block: Block, balloon: Balloon) -> bool:
    corners = [corner for line in block.lines for corner in outline_of_box(line.box)]
    return min(_depth(corner, balloon.outline) for corner in corners) < -block.letter_height


def _fill_in(page: Rgb, balloon: Balloon, contents: Contents, reading: PageReading) -> None:
    block, ground = contents[0]
    direction = "rtl" if block.is_columns else reading.direction
    order = reading_order([one.box for one, _ in contents], direction)
    balloon.text = joined([contents[index][0].text for index in order])
    balloon.letter_height = round(block.letter_height, 1)
    balloon.panel = _nearest_panel(centre_of(block.box), reading.panels)
    tail = _tail(page, balloon, block, ground, reading.panels[balloon.panel])
    balloon.kind = _kind(balloon, block, ground, tail is not None, reading.panels)
    if tail and balloon.kind == "speech":
        balloon.speaker = speaker_of(tail, balloon.panel, reading.characters)


def _tail(page: Rgb, balloon: Balloon, block: Block, on: Ground, panel: Panel) -> Tail | None:
    """The fill's own shape shows it best: the balloon's outline takes in stray ink."""
    letter = block.letter_height
    if on.is_enclosed and (tail := pointed_tail(on.outline, letter, panel.polygon)):
        return tail
    if on.is_enclosed and is_boxy(on.outline, letter):
        return None
    if block.is_columns and not on.is_enclosed:  # Bare columns are thoughts.
        return None
    return pointed_tail(balloon.outline, letter, panel.polygon) or stroke_tail(
        page, balloon.outline, letter
    )


def _kind(balloon: Balloon, block: Block, on: Ground, has_tail: bool, panels: list[Panel]) -> Kind:
    is_outside = _depth(centre_of(block.box), panels[balloon.panel].polygon) < 0
    is_typeset = block.word_count >= PROSE_WORDS and not block.text.isupper()
    is_plate = len(panels) <= PICTURE_BOOK_PANELS and not has_tail and not block.is_columns
    if not on.is_enclosed and is_typeset and (is_outside or is_plate):
        return "prose"
    boxed = is_boxy(on.outline if on.is_enclosed else balloon.outline, block.letter_height)
    return (
        "caption" if (boxed and not has_tail) or (is_outside and not on.is_enclosed) else "speech"
    )


def _is_said(block: Block, ground: Ground) -> bool:
    """Whether lettering outside the known balloons is the page's voice, and not in its picture."""
    if block.word_count >= 2 * SENTENCE_WORDS:
        return True
    is_sentence = block.word_count >= SENTENCE_WORDS or block.text.endswith(SENTENCE_ENDS)
    return block.word_count > 0 and is_sentence and (ground.is_enclosed or ground.is_plain)


def _balloon_round(outline: list[Point]) -> Balloon:
    x, y, width, height = cv2.boundingRect(np.array(outline, np.float32))
    return Balloon(panel=0, box=(x, y, width, height), outline=outline)


def _balloon_at(point: Point, balloons: list[Balloon]) -> int | None:
    return next((i for i, one in enumerate(balloons) if _depth(point, one.outline) >= 0), None)


def _nearest_panel(point: Point, panels: list[Panel]) -> int:
    """Of those under the point, the smallest: an inset lies on its host."""
    return min(
        range(len(panels)),
        key=lambda i: (max(0, -_depth(point, panels[i].polygon)), np.prod(panels[i].box[2:])),
    )


def _depth(point: Point, polygon: list[Point]) -> float:
    return cv2.pointPolygonTest(np.array(polygon, np.float32), point, measureDist=True)
