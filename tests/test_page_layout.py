import numpy as np
import pytest
from PIL import Image, ImageDraw
from places import PALETTE

from inkwalk.ink.frame import measure_frame, rule_frame
from inkwalk.ink.hand import Hand
from inkwalk.ink.layout import PageLayout
from inkwalk.ink.lettering import Letterer
from inkwalk.schema import PageReading, Panel

WHITE, OLD, NEW = (255, 255, 255), (200, 40, 40), (20, 90, 220)
SLANTED = [
    [(20, 20), (500, 20), (400, 380), (20, 380)],
    [(520, 20), (880, 20), (880, 380), (420, 380)],
]
INSET = [(60, 60), (200, 60), (200, 160), (60, 160)]
HAND = Hand(PALETTE, 1, 1.5, 15, True, WHITE, WHITE, 0)


def panel_of(polygon):
    (left, top), (right, bottom) = np.min(polygon, axis=0), np.max(polygon, axis=0)
    return Panel(box=(left, top, right - left, bottom - top), polygon=polygon)


def page_of(polygons):
    page = Image.new("RGB", (900, 440), WHITE)
    for polygon in polygons:
        ImageDraw.Draw(page).polygon(polygon, fill=OLD, outline="black", width=3)
    return np.array(page)


def redrawn(page, polygons, played, direction="ltr"):
    reading = PageReading(
        size=(900, 440), direction=direction, panels=list(map(panel_of, polygons))
    )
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


def test_lettering_stays_in_its_area_and_off_a_face():
    picture = Image.new("RGB", (400, 400), NEW)
    letterer = Letterer(picture, (50, 50, 350, 350), HAND, 2)
    letterer.keep_clear((50, 50, 120, 120))
    letterer.caption("A caption <b>far</b> too long to fit at the size that was asked for it " * 2)
    rows, columns = np.nonzero((np.array(picture) != NEW).any(axis=2))
    assert 120 < rows.min() < rows.max() <= 350
    assert 50 <= columns.min() < columns.max() <= 350
