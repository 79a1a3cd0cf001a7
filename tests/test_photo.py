import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from sample_page import PAGE_SIZE, PANEL_BOXES, draw_sample_page
from sample_photos import TABLES, photograph

import inkwalk
from benchmarks.panels import load_cases, match
from inkwalk.comic.files.photo import flatten_photo


@pytest.mark.parametrize(("seed", "table"), [*enumerate(TABLES)])
def test_a_photographed_page_is_straightened_and_evenly_lit(seed, table):
    original = np.asarray(draw_sample_page())
    photo, corners = photograph(original, table, seed, 1000)
    page, found = flatten_photo(photo)
    assert np.abs(corners - found).max() < 4
    assert page.shape[1] / page.shape[0] == pytest.approx(PAGE_SIZE[0] / PAGE_SIZE[1], rel=0.03)
    small, wanted = (
        cv2.resize(one, (22, 18), interpolation=cv2.INTER_AREA) for one in (page, original)
    )
    assert cv2.absdiff(small, wanted).mean() < 12


def test_panels_are_found_on_the_straightened_page(tmp_path):
    Image.fromarray(photograph(np.asarray(draw_sample_page()))[0]).save(tmp_path / "photo.jpg")
    page = inkwalk.read(tmp_path / "photo.jpg", panels_only=True).pages[0]
    truth = np.array(PANEL_BOXES) * page.size[0] / PAGE_SIZE[0]
    assert match([panel.box for panel in page.panels], truth) == [(i, i) for i in range(4)]
    assert len(page.photo_corners) == 4


@pytest.mark.parametrize("margin", ["white", "black", "wheat", "navy"])
def test_a_page_with_any_margin_is_left_alone(margin):
    page = np.asarray(ImageOps.expand(draw_sample_page(), 70, margin))
    assert flatten_photo(page)[0] is page


def test_a_skewed_scan_of_one_panel_is_left_alone():
    x, y, width, height = PANEL_BOXES[0]
    page = ImageOps.expand(draw_sample_page().crop((x, y, x + width, y + height)), 50, "wheat")
    assert flatten_photo(np.asarray(page.rotate(2, fillcolor="wheat")))[1] is None


def test_real_scans_and_their_panels_are_left_alone(comics):
    for name, case in load_cases(comics).items():
        panels = [case.page[y : y + height, x : x + width] for x, y, width, height in case.boxes]
        assert not any(flatten_photo(picture)[1] for picture in [case.page, *panels]), name
