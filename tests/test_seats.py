"""What is found, and not found, round the hero's legs."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from inkwalk.comic.scene.leftovers import without_stray_legs
from inkwalk.comic.scene.seats import with_seat
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.survey import USUAL, survey_panel
from inkwalk.schema import Panel

SIDE = 560
SITTER = (240, 150, 320, 440)
BENCH = [(130, 260, 430, 300), (130, 320, 430, 360), (140, 260, 165, 440), (395, 260, 420, 440)]


def mask_of(*boxes):
    mask = np.zeros((SIDE, SIDE), bool)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = True
    return mask


def surveyed(bench):
    page = Image.new("RGB", (SIDE, SIDE), (190, 220, 240))
    pen = ImageDraw.Draw(page)
    pen.rectangle((0, 380, SIDE, SIDE), (140, 180, 100))
    for box in bench:
        pen.rectangle(box, (150, 90, 40), "black", 3)
    pen.rounded_rectangle(SITTER, 30, (220, 40, 60), "black", 3)
    corners = [(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE)]
    return survey_panel(np.array(page), [Panel(box=(0, 0, SIDE, SIDE), polygon=corners)], 0, USUAL)


def test_a_bench_that_shows_on_both_sides_of_its_sitter_is_one_thing():
    survey, sitter = surveyed(BENCH), mask_of(SITTER)
    [seat] = with_seat([], sitter, survey)
    assert seat.kind == "thing"
    assert seat.mask[mask_of(*BENCH) & ~sitter].mean() > 0.7
    assert not seat.mask[sitter].any()
    assert len(with_seat([seat], sitter, survey)) == 1


def test_someone_standing_alone_gets_no_seat():
    assert with_seat([], mask_of(SITTER), surveyed([])) == []


@pytest.mark.parametrize(
    ("box", "kind"),
    [
        ((200, 400, 242, 470), "thing"),
        ((200, 280, 242, 440), "person"),
        ((20, 400, 60, 470), "person"),
    ],
    ids=["a shoe", "a child by the hand", "someone apart"],
)
def test_only_what_hangs_from_the_heros_knees_stops_being_a_person(box, kind):
    hero = Cutout("person", mask_of(SITTER))
    [other] = without_stray_legs([replace(hero, mask=mask_of(box))], hero)
    assert other.kind == kind
