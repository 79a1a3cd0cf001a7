"""From a picture as people save it to the figure in it."""

import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms
from sample_page import CHILD_BOXES, DOG_BOXES, PANEL_BOXES, draw_sample_page

from inkwalk.comic import masks
from inkwalk.comic.alone import cut_out_opaque, cut_out_sketch
from inkwalk.comic.correcting import correct
from inkwalk.comic.cutout import cut_along
from inkwalk.comic.load import Picture, load_picture
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hero_figure import find_figure

PHONE = Path(__file__).parent / "data" / "phone.heic"
"""The sample page's second panel, lying on its side, with a rotation and a place in its tags."""


def picture_of(pixels):
    rgba = np.array(Image.fromarray(pixels).convert("RGBA"))
    return Picture(rgba, rgba.shape[1::-1])


def mask_of(cutout, shape):
    x, y, width, height = cutout.box
    mask = np.zeros(shape[:2], bool)
    mask[y : y + height, x : x + width] = cutout.pixels[..., 3] > 127
    return mask


def gingerbread(left=100):
    """A figure whose feet nearly touch."""
    mask = np.zeros((400, 500), np.uint8)
    cv2.circle(mask, (left + 60, 70), 45, 1, -1)
    for x, y, width, height in [
        (10, 105, 100, 140),
        (-50, 125, 220, 24),
        (10, 240, 26, 120),
        (84, 240, 26, 120),
        (10, 345, 45, 18),
        (65, 345, 45, 18),
    ]:
        mask[y : y + height, left + x : left + x + width] = 1
    return mask > 0


def test_line_art_is_filled_across_a_gap_but_not_between_its_feet():
    figure = gingerbread()
    lamp = np.linspace(225, 180, 500)[:, None] * [1, 0.97, 0.9]
    paper = (lamp + np.random.default_rng(0).normal(0, 2, (400, 500, 3))).astype(np.uint8)
    page = paper.copy()
    page[figure & (masks.depth(figure) < 4)] = (60, 50, 120)
    page[190:200, 200:220] = paper[190:200, 200:220]
    mask = mask_of(cut_out_sketch(page, None)[0], page.shape)
    assert masks.overlap(mask, figure) > 0.93
    assert not mask[300, 160]


def test_alpha_is_the_mask_and_what_it_hides_stays_behind():
    large, other = gingerbread(70), gingerbread(320)
    other[:110] = False
    pixels = np.full((400, 500, 4), (0, 255, 0, 0), np.uint8)
    pixels[large | other] = (200, 40, 40, 255)
    cutout, (rival,) = cut_out_opaque(picture_of(pixels), None)
    assert np.array_equal(mask_of(cutout, pixels.shape), large)
    assert (cutout.pixels[..., :3] == (200, 40, 40)).all()
    chosen, _ = cut_out_opaque(picture_of(pixels), rival)
    assert np.array_equal(mask_of(chosen, pixels.shape), other)


@pytest.mark.parametrize("corner", [0, 40, 200])
def test_the_alpha_of_a_frame_is_no_mask(corner):
    inner = np.zeros((400, 401), np.uint8)
    inner[corner : 401 - corner, corner : 401 - corner] = 1
    alpha = 255 * (cv2.distanceTransform(1 - inner, cv2.DIST_L2, 5) <= corner).astype(np.uint8)
    assert cut_out_opaque(picture_of(np.dstack([alpha] * 4)), None) is None


def test_a_click_just_beside_a_figure_on_a_page_finds_it_and_names_the_other():
    page = np.array(draw_sample_page())
    x, y, width, height = CHILD_BOXES[0]
    figure = find_figure(picture_of(page), (x - 3, y + height * 0.55))
    found = masks.corners_of(mask_of(figure.cutout, page.shape))
    assert masks.box_overlap(found, (x, y, x + width, y + height)) > 0.8
    assert figure.body == "biped"
    (rival,) = figure.rivals
    assert np.all(np.abs(np.subtract(rival, DOG_BOXES[0][:2])) < DOG_BOXES[0][2:])


def test_clicks_add_and_take_away_one_part_and_leave_the_rest():
    page = np.full((400, 500, 3), (120, 190, 110), np.uint8)
    figure, ball = gingerbread(), np.zeros((400, 500), np.uint8)
    ball = cv2.circle(ball, (300, 137), 32, 1, -1) > 0
    page[figure], page[ball] = (150, 80, 30), (30, 60, 220)
    without = cut_along(page, (30, 10, 245, 380), figure[10:390, 30:275] & ~ball[10:390, 30:275])
    added = correct(page, without, (305, 137), add=True)
    assert masks.overlap(mask_of(added, page.shape), figure | ball) > 0.98
    taken = correct(page, added, (305, 137), add=False)
    assert masks.overlap(mask_of(taken, page.shape), figure & ~ball) > 0.98


def test_a_heic_photo_is_upright():
    x, y, width, height = PANEL_BOXES[1]
    panel = np.array(draw_sample_page())[y + 10 : y + height - 10, x + 10 : x + width - 10]
    assert np.abs(load_picture(PHONE).on_paper - panel.astype(int)).mean() < 6


def test_a_truncated_heic_is_refused(tmp_path):
    (tmp_path / "half.heic").write_bytes(PHONE.read_bytes()[:3000])
    with pytest.raises(InkwalkError, match=r"half\.heic is .*damaged"):
        load_picture(tmp_path / "half.heic")


def test_a_large_photo_is_reduced_upright_and_remembers_its_size(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = Image.new("L", (4000, 3000), 200)
    photo.paste(0, (0, 0, 1000, 1000))
    photo.save(tmp_path / "photo.jpg", exif=exif)
    picture = load_picture(tmp_path / "photo.jpg")
    assert (picture.size, picture.step, picture.pixels.shape) == ((3000, 4000), 2, (2000, 1500, 4))
    assert picture.pixels[100, -100, 0] < 10


def test_a_wide_gamut_profile_is_applied_and_alpha_survives_it(tmp_path):
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    display_p3 = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, primary in display_p3.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(65536 * part) for part in primary))
    pixels = gingerbread()[..., None] * np.array([234, 51, 35, 255], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "red.png", icc_profile=bytes(profile))
    loaded = load_picture(tmp_path / "red.png").pixels
    assert loaded[180, 160] == pytest.approx((255, 0, 0, 255), abs=4)
    assert loaded[0, 0, 3] == 0
