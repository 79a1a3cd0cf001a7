from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from sample_page import PANEL_BOXES, draw_sample_page

from benchmarks.panels import UNSEEN_SEEDS, iou, load_cases, match
from inkwalk.comic.order import reading_order
from inkwalk.comic.panels import find_panels
from training.panels.layouts import STYLES
from training.panels.pages import print_page


def sample_pictures():
    page = draw_sample_page()
    return [page.crop((x + 4, y + 4, x + w - 4, y + h - 4)) for x, y, w, h in PANEL_BOXES]


def printed(style, seed=UNSEEN_SEEDS):
    return print_page(STYLES[style], [np.asarray(one) for one in sample_pictures()], seed)


def boxes_of(page, direction="ltr"):
    return [panel.box for panel in find_panels(np.asarray(page), direction)[0]]


def assert_same_in_order(found, truth, least_iou=0.85):
    assert len(found) == len(truth)
    assert min(map(iou, found, truth)) > least_iou


@pytest.mark.parametrize("scale", [0.35, 1, 3])
def test_finds_the_sample_page_at_any_size(scale):
    page = ImageOps.scale(draw_sample_page(), scale)
    panels, direction = find_panels(np.asarray(page))
    assert direction == "ltr"
    assert_same_in_order([panel.box for panel in panels], scale * np.array(PANEL_BOXES), 0.96)


def test_a_given_direction_sets_the_order():
    assert_same_in_order(boxes_of(draw_sample_page(), "rtl"), np.array(PANEL_BOXES)[[1, 0, 3, 2]])


@pytest.mark.parametrize("style", STYLES)
def test_finds_panels_in_each_style(style):
    page = printed(style)
    assert_same_in_order(boxes_of(page.pixels), page.boxes, 0.8)


def test_polygons_follow_slanted_borders():
    page = printed("slanted").pixels
    covers = np.zeros(page.shape[:2], int)
    for panel in find_panels(page, "ltr")[0]:
        mask = Image.new("1", page.shape[1::-1])
        ImageDraw.Draw(mask).polygon(panel.polygon, 1)
        covers += np.asarray(mask)
    assert covers.max() == 1
    assert (page[covers == 0] > 200).mean() > 0.97


def test_finds_round_panels():
    page = Image.new("RGB", (1000, 700), "white")
    truth = [(40, 60, 420, 420), (480, 200, 440, 440)]
    for (x, y, w, h), picture in zip(truth, sample_pictures(), strict=False):
        mask = Image.new("1", (w, h))
        ImageDraw.Draw(mask).ellipse((0, 0, w, h), 1)
        page.paste(picture.resize((w, h)), (x, y), mask)
        ImageDraw.Draw(page).ellipse((x, y, x + w, y + h), outline="black", width=4)
    assert_same_in_order(boxes_of(page), truth)


def draw_snowmen(size, places):
    page = Image.new("RGB", size, "white")
    for x, y in places:
        ImageDraw.Draw(page).ellipse((x + 100, y, x + 220, y + 120), outline="black", width=4)
        ImageDraw.Draw(page).ellipse((x, y + 120, x + 320, y + 340), outline="black", width=4)
    return page


def test_a_grid_of_frameless_drawings_is_a_comic_but_a_row_is_a_picture():
    places = [(40, 40), (440, 40), (40, 440), (440, 440)]
    truth = [(x, y, 320, 340) for x, y in places]
    assert_same_in_order(boxes_of(draw_snowmen((800, 820), places)), truth)
    assert boxes_of(draw_snowmen((800, 420), places[:2])) == [(0, 0, 800, 420)]


@pytest.mark.parametrize("sky", ["white", "skyblue"])
@pytest.mark.parametrize("framed", [False, True])
def test_a_horizon_does_not_cut_a_picture(sky, framed):
    plate = Image.new("RGB", (800, 800), sky)
    draw = ImageDraw.Draw(plate)
    draw.rectangle((-9, 400, 809, 809), "olivedrab", "black", 3)
    draw.circle((200, 150), 90, "gold", "black", 3)
    if framed:
        plate = ImageOps.expand(ImageOps.expand(plate, 3, "black"), 50, "white")
    assert_same_in_order(boxes_of(plate), [(50, 50, 806, 806) if framed else (0, 0, 800, 800)])


@pytest.mark.parametrize("size", [(64, 64), (64, 3000), (3000, 64), (500, 400)])
@pytest.mark.parametrize("levels", [1, 256])
def test_any_picture_has_a_panel(size, levels):
    noise = np.random.default_rng(0).integers(levels, size=(*size[::-1], 3), dtype=np.uint8)
    assert boxes_of(noise, None) == [(0, 0, *size)]


@pytest.mark.parametrize(
    "boxes",
    [
        [(0, 0, 40, 100), (45, 0, 50, 45), (45, 50, 50, 50), (0, 105, 95, 40)],
        [(0, 0, 50, 45), (0, 50, 50, 50), (55, 0, 40, 100)],
        [(0, 0, 100, 60), (0, 45, 55, 60), (45, 50, 55, 55)],
        [(0, 0, 50, 100), (5, 60, 30, 30), (55, 0, 45, 40), (55, 45, 45, 55)],
        [(x, y, 50, 30) for x in (0, 70) for y in (0, 34, 68, 102)],
        [(page + x, y, 30, 45) for page in (0, 76) for y in (0, 48) for x in (0, 33)],
        [(0, 0, 70, 45), (0, 48, 33, 52), (36, 48, 34, 52), (72, 0, 70, 40), (72, 43, 70, 57)],
        [(x, y, 33, 31) for y in (0, 34, 68) for x in (0, 36, 72, 108)],
    ],
    ids=[
        "tall first",
        "stack first",
        "slanted",
        "inset",
        "two strips",
        "spread",
        "bleeding spread",
        "wide page",
    ],
)
def test_reading_order(boxes):
    backwards = list(reversed(range(len(boxes))))
    assert reading_order(boxes[::-1], "ltr") == backwards
    assert reading_order([(-x - w, y, w, h) for x, y, w, h in boxes[::-1]], "rtl") == backwards


def test_columns_may_be_read_first_under_a_title():
    boxes = [(0, 0, 100, 20), (0, 25, 48, 30), (52, 25, 48, 30), (0, 60, 48, 30), (52, 60, 48, 30)]
    assert reading_order(boxes, "ltr", by_columns=True) == [0, 1, 3, 2, 4]
    assert reading_order(boxes, "rtl", by_columns=True) == [0, 2, 4, 1, 3]


def test_a_framed_sign_is_not_an_inset():
    page = ImageOps.expand(ImageOps.expand(sample_pictures()[0].resize((800, 640)), 3), 40, "white")
    draw = ImageDraw.Draw(page)
    draw.rectangle((90, 90, 390, 260), "silver", "black", 3)
    draw.text((240, 175), "FRESH\nBREAD", "black", anchor="mm", font_size=48)
    assert len(boxes_of(page)) == 1


def test_a_very_tall_strip_is_read_from_the_top():
    style = replace(STYLES["tall strip"], aspect=16, rows=16)
    page = print_page(style, [np.asarray(one) for one in sample_pictures()], UNSEEN_SEEDS, 400)
    panels, direction = find_panels(page.pixels)
    assert direction == "ltr"
    assert_same_in_order([panel.box for panel in panels], page.boxes, 0.8)


def test_real_pages(comics):
    matched = total = 0
    for name, case in load_cases(comics).items():
        panels, direction = find_panels(case.page)
        assert direction == case.direction, name
        assert len(case.boxes) > 1 or len(panels) == 1, name
        matched += len(match([panel.box for panel in panels], case.boxes))
        total += len(panels) + len(case.boxes)
    assert 2 * matched / total > 0.93
