"""Gemini reads a page and retouches a hero, through the real SDK and a stand-in."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw
from sample_page import DOG_BOXES, PANEL_BOXES, draw_sample_page
from stand_ins.gemini import TINT, candidate, pictures_in, said, sample_reading, shown
from stand_ins.serving import Reply

import inkwalk
from inkwalk.fit.views import View
from inkwalk.hero.full.targets import orbit_camera
from inkwalk.pipeline.hosted_painting import likeness
from inkwalk.pipeline.retouched_hero import GROUND, hosted_editor
from inkwalk.rig.gltf import load_hero
from inkwalk.services import ServiceError
from inkwalk.services.gemini.pictures import Easel
from inkwalk.showcase import shipped_books
from inkwalk.splats import render


def read_panels(google, comic, **options):
    return inkwalk.read(comic, panels_only=True, services=google.taking("read"), **options)


def test_its_boxes_take_our_frames_and_the_readers_direction(google, sample_file):
    [page] = read_panels(google, sample_file, direction="rtl").pages
    boxes = [PANEL_BOXES[index] for index in (1, 0, 3, 2)]
    assert np.abs(np.subtract([panel.box for panel in page.panels], boxes)).max() <= 2
    assert [seen.panel for seen in page.characters[1].appearances] == [1, 2]
    assert [(one.panel, one.text) for one in page.balloons] == [(1, "WHERE IS OUR BALL, PIP?")]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda page: page.update(panels=[]),
        lambda page: page["panels"][0].update(box_2d=[0, 0, 5000, 5000]),
        lambda page: page["panels"][0].update(box_2d=[500, 500, 100, 100]),
        lambda page: page["panels"][0].update(box_2d=[0, 0, 1, 1]),
        lambda page: page["balloons"][0].update(panel=9),
        lambda page: page["balloons"][0].update(speaker=-1),
        lambda page: page["characters"][0].update(body="octopod"),
    ],
)
def test_a_reading_that_cannot_be_is_refused(google, sample_file, spoil):
    spoil(page := sample_reading())
    google.fail("generate", said(page))
    with pytest.raises(ServiceError, match="Gemini sent a reply that cannot be used"):
        read_panels(google, sample_file)


def test_its_words_stay_words(google, sample_file):
    page = sample_reading()
    page["characters"][0]["label"] = "../dog"
    page["characters"][1]["appearances"] = []
    page["panels"][0]["setting"] = "http://127.0.0.1/"
    page["balloons"][0] |= {"text": "Hello\x1b\n there", "speaker": 1}
    google.fail("generate", said(page))
    [read] = read_panels(google, sample_file).pages
    assert [one.label for one in read.characters] == [""]
    assert [panel.setting for panel in read.panels] == ["", "park", "park", "park"]
    assert (read.balloons[0].text, read.balloons[0].speaker) == ("Hello there", None)


def test_a_comic_is_agreed_to_once_and_a_blocked_page_spares_the_rest(google, tmp_path):
    for number in range(3):
        ImageDraw.Draw(page := draw_sample_page()).text((5, 5), str(number), "black")
        page.save(tmp_path / f"{number}.png", compress_level=1)
    google.fail("generate", Reply({"promptFeedback": {"blockReason": "SAFETY"}}))
    quotes = []
    services = google.taking("read", agree=lambda quote: not quotes.append(quote))
    reading = inkwalk.read(tmp_path, panels_only=True, services=services)
    assert [page.number for page in reading.pages] == [1, 2]
    assert "Gemini blocked the request (SAFETY)" in reading.unread[0].reason
    assert len(quotes) == 1
    assert quotes[0].pictures


@pytest.mark.parametrize("size", [(300, 300), (900, 150), (170, 610), (2100, 1500)])
def test_a_painting_lies_exactly_over_its_picture(google, size):
    picture = np.full((size[1], size[0], 3), 230, np.uint8)
    picture[20:70, -60:-10] = 10
    painted = Easel(google.taking("paint").chosen("paint"), 1, []).paint("Paint.", picture)
    assert np.abs(painted - (0.7 * picture + 0.3 * np.array(TINT))).mean() < 2
    dark = (painted[..., 1] < 95).astype(np.uint8)
    assert cv2.boundingRect(dark) == pytest.approx((size[0] - 60, 20, 50, 50), abs=1)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (candidate(reason="IMAGE_SAFETY"), r"blocked the request \(IMAGE_SAFETY"),
        (candidate(reason="NO_IMAGE"), r"empty reply \(NO_IMAGE"),
        (candidate({"text": "I cannot draw that."}), "blocked.*I cannot draw that"),
        (candidate({"fileData": {"fileUri": "/painting.png"}}), "empty reply"),
        (shown(b"not a picture"), "damaged"),
        (shown(Image.new("RGB", (400, 100))), "400x100"),
        (shown(Image.new("1", (6000, 6000))), "6000x6000"),
    ],
)
def test_no_painting_is_a_failure_that_is_named(google, reply, message):
    google.fail("generate", reply)
    easel = Easel(google.taking("paint").chosen("paint"), 1, [])
    with pytest.raises(ServiceError, match=message):
        easel.paint("Paint.", np.zeros((100, 100, 3), np.uint8))
    assert len(google.requests) == 1


def test_a_cropped_portrait_becomes_a_whole_hero(google, tmp_path):
    x, y, width, height = DOG_BOXES[1]
    page = draw_sample_page()
    page.crop((x + width // 2, y - 10, x + width + 10, y + 2 * height // 3)).save(
        tmp_path / "a.png"
    )
    whole = page.crop((x - 40, y - 30, x + width + 40, y + height + 30))
    google.paint = lambda picture: whole
    services = google.taking("portrait")
    made = inkwalk.make_hero(
        tmp_path / "a.png", tmp_path / "a.glb", at=(70, 50), body="quadruped", services=services
    )
    [sent] = pictures_in(google.requests[0])
    assert np.abs(np.subtract(sent.getpixel((2, 2)), ImageColor.getrgb(GROUND))).max() < 5
    _, _, across, down = cv2.boundingRect((made.hero.cutout[..., 3] > 127).astype(np.uint8))
    assert across / down == pytest.approx(width / height, rel=0.15)


def test_a_coat_takes_the_detail_and_keeps_its_outline_and_colours(google):
    hero = load_hero(next(shipped_books()[0].glob("hero-*.glb")))
    camera = orbit_camera(hero.mesh.vertices.mean(axis=0), 0.6, np.array([1.0, 0, 0]), 256, 1.0)
    view = View("standing", camera, render(hero.splats, camera).rgba())
    stripes = np.where(np.arange(256) % 6 < 3, 0.6, 0.8)[:, None]
    google.paint = lambda picture: Image.fromarray((np.array(picture) * stripes).astype(np.uint8))
    edited = hosted_editor(google.taking("coat").chosen("coat"), hero)(view)
    inside = view.picture[..., 3] > 250
    change = (edited.astype(int) - view.picture)[inside][:, :3]
    assert np.array_equal(edited[..., 3], view.picture[..., 3])
    assert change.std() > 6
    assert abs(change.mean()) < 5
    assert likeness(replace(hero, cutout=None)).std() > 5
