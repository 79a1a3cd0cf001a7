import cv2
import numpy as np
from sample_page import CHILD_BOXES, draw_sample_page

from benchmarks.characters import rectangular_panel
from inkwalk.comic.cutout import cut_out, cut_out_roughly
from inkwalk.pipeline.choices import best_view
from inkwalk.schema import Appearance, Character, PageReading

BLACK = (0, 0, 0)


def reading_of(page, *outlines):
    """One panel, and one character that appears within each outline."""
    size = page.shape[1::-1]
    appearances = [
        Appearance(panel=0, box=cv2.boundingRect(np.array(line)), outline=line, wholeness=0.5)
        for line in outlines
    ]
    return PageReading(
        size=size,
        direction="ltr",
        panels=[rectangular_panel((0, 0, *size))],
        characters=[Character(body="biped", appearances=appearances)],
        hero=0,
    )


def alpha_on_page(page, outline, faces=()):
    """The cut-out's mask. Each page here is the figure's box and its margin, or less."""
    reading = reading_of(page, outline)
    cutout = cut_out(page, reading, reading.characters[0].appearances[0], faces).pixels
    mask = cutout[..., 3] > 127
    assert np.array_equal(cutout[mask, :3], page[mask])
    return mask


def test_a_stick_figure_is_cut_out_without_the_paper_between_its_limbs():
    page = np.full((300, 140, 3), 255, np.uint8)
    cv2.circle(page, (70, 50), 32, BLACK, 5)
    limbs = [[(20, 190), (70, 90), (120, 190)], [(30, 285), (70, 180), (110, 285)]]
    cv2.polylines(page, [*np.array(limbs), np.array([(70, 82), (70, 180)])], False, BLACK, 5)
    loosely = [(36, 14), (104, 14), (104, 70), (80, 90), (126, 192), (84, 170), (116, 288)]
    loosely += [(70, 230), (24, 288), (56, 170), (14, 192), (60, 90), (36, 70)]
    mask = alpha_on_page(page, loosely)
    assert mask[50, 70]
    assert mask[100:][page[100:, :, 0] == 0].mean() > 0.9
    assert mask[100:].sum() < 1.4 * (page[100:, :, 0] == 0).sum()


def test_a_white_coat_with_gaps_in_its_outline_keeps_its_cloth():
    page = np.full((300, 120, 3), 255, np.uint8)
    coat = [(30, 70), (90, 70), (105, 285), (15, 285)]
    cv2.circle(page, (60, 42), 28, BLACK, -1)
    cv2.polylines(page, [np.array(coat)], True, BLACK, 2)
    page[130:160, 80:] = page[200:230, :40] = 255
    mask = alpha_on_page(page, [(32, 14), (88, 14), *coat[1:], coat[0]])
    assert mask[90:270, 40:80].all()


def child():
    x, y, width, height = CHILD_BOXES[0]
    return np.asarray(draw_sample_page())[y - 4 : y + height + 4, x - 4 : x + width + 4]


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def test_of_two_people_in_one_outline_only_the_first_faces_owner_is_kept():
    page = np.hstack([child(), child()])
    height, width = page.shape[:2]
    mask = alpha_on_page(page, rectangle(2, 2, width - 3, height - 3), [(0.75, 0.2), (0.25, 0.2)])
    assert mask[height // 2, 3 * width // 4]
    assert not mask[height // 2, width // 4]


def test_a_whole_figure_is_chosen_over_its_own_legs():
    page = np.hstack([child(), child()])
    height, width = child().shape[:2]
    legs = rectangle(2, height // 2, width - 3, height - 3)
    reading = reading_of(page, legs, rectangle(width + 2, 2, 2 * width - 3, height - 3))
    view = best_view(page, reading, reading.characters[0], played=0)
    assert (len(view.cutout), view.body) == (height, "biped")


def test_a_huge_figure_is_shrunk():
    page = np.zeros((3000, 1200, 3), np.uint8)
    reading = reading_of(page, rectangle(0, 0, 1199, 2999))
    assert cut_out_roughly(page, reading, reading.characters[0].appearances[0]).shape[0] == 1000
