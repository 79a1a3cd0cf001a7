import numpy as np
import pytest
from PIL import Image, ImageDraw
from places import PALETTE

from inkwalk.ink.frame import measure_frame, rule_frame
from inkwalk.ink.layout import PageLayout
from inkwalk.schema import Balloon, PageReading, Panel

WHITE, OLD, NEW = (255, 255, 255), (200, 40, 40), (20, 90, 220)
SLANTED = [
    [(20, 20), (500, 20), (400, 380), (20, 380)],
    [(520, 20), (880, 20), (880, 380), (420, 380)],
]
INSET = [(60, 60), (200, 60), (200, 160), (60, 160)]


def panel_of(polygon):
    (left, top), (right, bottom) = np.min(polygon, axis=0), np.max(polygon, axis=0)
    return Panel(box=(left, top, right - left, bottom - top), polygon=polygon)


def page_of(polygons, outline="black", width=3):
    page = Image.new("RGB", (900, 440), WHITE)
    for polygon in polygons:
        ImageDraw.Draw(page).polygon(polygon, fill=OLD, outline=outline, width=width)
    return np.array(page)


def redrawn(page, polygons, played, direction="ltr", balloons=()):
    panels = list(map(panel_of, polygons))
    reading = PageReading(size=(900, 440), direction=direction, panels=panels, balloons=balloons)
    layout = PageLayout(page, reading, played, PALETTE)
    for index in range(len(layout.panels)):
        layout.set_panel(index, Image.new("RGB", (50, 50), NEW))
    return layout


def test_a_slanted_panel_is_replaced_with_what_sticks_out_of_it_and_nothing_else():
    page = page_of(SLANTED)
    page[380:405, 600:620] = OLD
    page[410:420, 700:730] = 0  # The page number.
    after = redrawn(page, SLANTED, played=0).page
    assert np.array_equal(after[:, :415], page[:, :415])
    assert np.array_equal(after[:100, :490], page[:100, :490])
    assert [tuple(after[at]) for at in [(360, 450), (395, 610), (415, 710)]] == [
        NEW,
        WHITE,
        (0, 0, 0),
    ]


def test_an_inset_in_the_played_panel_stays():
    polygons = [SLANTED[0], INSET, SLANTED[1]]
    layout = redrawn(page_of(polygons), polygons, played=0)
    assert [panel.polygon for panel in layout.panels] == [SLANTED[1]]


@pytest.mark.parametrize(("direction", "sign"), [("ltr", 1), ("rtl", -1)])
def test_an_added_strip_reads_the_way_the_page_does(direction, sign):
    layout = redrawn(page_of(SLANTED), SLANTED, played=1, direction=direction)
    assert np.sign(np.diff([panel.box[0] for panel in layout.panels])).tolist() == [sign, sign]


def test_a_frame_is_ruled_as_printed_and_an_open_panel_gets_none():
    page, blank = page_of([INSET]), np.full((100, 140, 3), NEW, np.uint8)
    ruled = rule_frame(blank, measure_frame(page, panel_of(INSET)))
    assert ruled[50, :3].max() < 40
    assert (ruled[50, 3:5] == NEW).all()
    borderless = panel_of([(70, 70), (190, 70), (190, 150), (70, 150)])
    assert (rule_frame(blank[:80, :120], measure_frame(page, borderless)) == NEW).all()


def test_a_frame_scanned_askew_is_followed_and_no_art_is_copied():
    large = Image.new("RGB", (800, 1600), WHITE)
    corners = [(40, 20), (780, 20), (764, 1580), (24, 1580)]
    ImageDraw.Draw(large).polygon(corners, fill=OLD, outline="black", width=8)
    page = np.array(large.reduce(4))
    upright = panel_of([(6, 5), (195, 5), (195, 395), (6, 395)])
    printed = page[5:395, 6:195].copy()
    page[200:210, 11:30] = NEW
    ruled = rule_frame(np.full_like(printed, OLD), measure_frame(page, upright))
    assert np.abs(ruled.astype(int) - printed)[10:-10, :6].mean() < 12
    assert ruled[200:205, 6:20, 2].max() < 100


BOXES = [[(x, 20), (x + 420, 20), (x + 420, 360), (x, 360)] for x in (20, 460)]


@pytest.mark.parametrize(("colour", "width"), [((0, 0, 0), 2), ((70, 30, 0), 5)])
def test_a_new_frame_has_the_width_and_colour_of_the_old(colour, width):
    after = redrawn(page_of(BOXES, colour, width), BOXES, played=0).page
    ruled = np.abs(after[200, 460:480].astype(int) - colour).max(axis=1) < 40
    assert ruled[0]
    assert ruled.sum() == pytest.approx(width, abs=1)


def test_a_painted_panel_without_a_frame_gets_none_and_a_vignette_fades():
    painted = redrawn(page_of(BOXES, OLD), BOXES, played=0).page
    assert (painted[200, 461:470] == NEW).all()
    sketches = page_of([[(x + 40, 60), (x + 380, 60), (x + 200, 320)] for x in (20, 460)])
    faded = redrawn(sketches, BOXES, played=0).page
    assert [tuple(faded[200, x]) for x in (462, 670)] == [WHITE, NEW]


def test_prose_is_set_anew_where_it_stood():
    page, words = page_of(BOXES), (500, 375, 340, 50)
    page[380:420, 505:835] = OLD
    prose = Balloon(panel=1, box=words, outline=[(500, 375), (840, 425)], kind="prose")
    layout = redrawn(page, BOXES, played=-1, balloons=[prose])
    layout.set_prose(1, "And they all went home to tea.")
    assert not (layout.page == OLD).all(axis=2).any()
    rows, columns = np.nonzero(layout.page[365:].max(axis=2) < 128)
    assert 10 < rows.min() < rows.max() < 60
    assert 500 < columns.min() < columns.max() - 100 < 740


def test_a_single_picture_gets_two_rows_of_new_panels():
    page = page_of(BOXES[:1])[:, :460]
    reading = PageReading(size=(460, 440), direction="ltr", panels=[panel_of(BOXES[0])])
    boxes = np.array([panel.box for panel in PageLayout(page, reading, 0, PALETTE).panels])
    assert (len(set(boxes[:, 0])), len(set(boxes[:, 1])), boxes[:, 1].min() > 440) == (2, 2, True)
