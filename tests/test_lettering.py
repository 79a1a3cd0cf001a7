import numpy as np
import pytest
from PIL import Image, ImageDraw
from places import PALETTE

from inkwalk.ink.glyphs import draw_line, line_width
from inkwalk.ink.hand import Hand, measure_hand
from inkwalk.ink.lettering import Letterer
from inkwalk.ink.typesetting import set_text
from inkwalk.schema import Balloon, PageReading, Panel

WHITE, ART = (255, 255, 255), (20, 90, 220)
HAND = Hand(PALETTE, 1, 1.5, 15, True, WHITE, WHITE, 0, np.linspace(20, 250, 7))


def lettered(work):
    picture = Image.new("RGB", (400, 400), ART)
    work(Letterer(picture, (50, 50, 350, 350), HAND, 1.5))
    return (np.array(picture) != ART).any(axis=2)


def test_a_caption_stays_in_its_area_and_off_a_face():
    def work(letterer):
        letterer.keep_clear((50, 50, 120, 120))
        letterer.caption("A caption <b>far</b> too long to fit at the size that was asked " * 2)

    rows, columns = np.nonzero(lettered(work))
    assert 120 < rows.min() < rows.max() <= 350
    assert 50 <= columns.min() < columns.max() <= 350


@pytest.mark.parametrize("head", [(70, 250, 130, 310), (270, 60, 330, 120), (170, 170, 230, 230)])
def test_a_balloon_points_at_its_speaker_and_leaves_the_face_clear(head):
    def work(letterer):
        letterer.keep_clear(head)
        letterer.balloon("Over here, quickly!", head)

    rows, columns = np.nonzero(lettered(work))
    middle = np.add(head[:2], head[2:]) / 2
    assert 24 < np.hypot(columns - middle[0], rows - middle[1]).min() < 48


@pytest.mark.parametrize(
    "name", ["Żółć", "Шарик", "Ἄργος", "ポチ", "旺财", "바둑이", "כלב", "كلب", "मोती", "หมา"]
)
def test_a_name_in_any_script_has_letters_of_its_own(name):
    def drawn(text):
        return draw_line(text, "hand", 30).tobytes()

    unknown = "\U000f0000"
    assert len({drawn(letter) for letter in {*name, unknown}}) == len({*name, unknown})
    assert np.count_nonzero(np.array(draw_line(name, "hand", 30))) > 100


def test_arabic_is_joined_and_hebrew_runs_leftwards():
    assert line_width("ببب", "hand", 30) < 0.8 * 3 * line_width("ب", "hand", 30)
    ink = np.array(draw_line("שי", "hand", 30)).sum(axis=0)
    inked = np.flatnonzero(ink)
    assert ink[: inked[0] + 7].sum() < ink[inked[-1] - 6 :].sum()


@pytest.mark.parametrize(
    "text", ["犬は鍵を掘り出して、扉を開けた。" * 2, "W" * 60, "a few short words " * 4]
)
def test_any_text_is_broken_to_fit_and_none_is_lost(text):
    block = set_text(text, "hand", 20, 150, 200)
    assert (block.width <= 150, block.height <= 200, block.size > 12) == (True, True, True)
    assert "".join(block.lines).replace(" ", "") == text.replace(" ", "")
    assert not any(line[0] in "、。" for line in block.lines)


@pytest.mark.parametrize(("pen", "words", "capitals"), [(1, "HELLO!", True), (3, "Hello!", False)])
def test_the_hand_is_that_of_the_page(pen, words, capitals):
    page = Image.new("RGB", (900, 600), WHITE)
    for x in range(120, 700, 60):
        ImageDraw.Draw(page).ellipse((x, 200, x + 45, 300), outline="black", width=pen)
    ImageDraw.Draw(page).rectangle((10, 10, 200, 60), fill=(255, 220, 220))
    caption = Balloon(panel=0, box=(10, 10, 190, 50), outline=[], kind="caption", text=words)
    panel = Panel(box=(0, 0, 900, 600), polygon=[])
    reading = PageReading(size=page.size, direction="ltr", panels=[panel], balloons=[caption])
    hand = measure_hand(np.array(page), reading, PALETTE)
    assert hand.pen == pytest.approx(pen, abs=0.5)
    assert (hand.capitals, hand.caption_fill, hand.grain) == (capitals, (255, 220, 220), 0)
