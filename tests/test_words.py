import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from inkwalk.comic.load import load_page
from inkwalk.comic.masks import outline_of_box
from inkwalk.pipeline.read import read_words, skim
from inkwalk.schema import Appearance, Character


def write(draw, centre, text, size=20):
    draw.multiline_text(centre, text, "black", ImageFont.load_default(size), "mm", align="center")


def speak(draw, centre, tip, text):
    x, y = centre
    for colour, grown in (("black", 2), ("white", 0)):
        draw.ellipse((x - 95 - grown, y - 45 - grown, x + 95 + grown, y + 45 + grown), colour)
        draw.polygon([(x - 22 - grown, y), (x + 22 + grown, y), (tip[0], tip[1] + grown)], colour)
    write(draw, centre, text)


@pytest.fixture(scope="module")
def strip():
    page = Image.new("RGB", (1000, 480), "white")
    draw = ImageDraw.Draw(page)
    for left in (20, 510):
        draw.rectangle((left, 20, left + 470, 400), "lightskyblue", "black", 3)
    speak(draw, (130, 90), (100, 210), "WHERE IS\nMY BONE?")
    speak(draw, (370, 120), (400, 230), "UNDER THE\nOLD TREE.")
    draw.rectangle((540, 45, 800, 95), "khaki", "black", 2)
    write(draw, (670, 70), "LATER THAT NIGHT...")
    write(draw, (850, 330), "BAKERY")
    write(draw, (745, 440), "AND SO THEY DUG ALL NIGHT")
    return np.asarray(page)


def figure(label, box):
    appearance = Appearance(panel=0, box=box, outline=outline_of_box(box))
    return Character(body="quadruped", label=label, appearances=[appearance])


@pytest.fixture
def reading(strip):
    reading = skim(strip, "ltr")
    reading.characters = [figure("owl", (350, 260, 100, 120)), figure("dog", (50, 250, 120, 130))]
    return read_words(strip, reading)


def test_balloons_and_captions_are_read_in_order_and_a_sign_is_not(reading):
    assert [(one.panel, one.kind, one.text, one.speaker) for one in reading.balloons] == [
        (0, "speech", "WHERE IS MY BONE?", 1),
        (0, "speech", "UNDER THE OLD TREE.", 0),
        (1, "caption", "LATER THAT NIGHT...", None),
        (1, "caption", "AND SO THEY DUG ALL NIGHT", None),
    ]
    assert reading.balloons[0].letter_height == pytest.approx(14, abs=2)


def test_alt_text_tells_who_is_there_and_what_is_said(reading):
    assert reading.alt_text.startswith(
        "A comic page of two panels. Panel 1. It shows an owl and a dog. "
        "The dog says: “WHERE IS MY BONE?” The owl says:"
    )


def test_reading_again_changes_only_what_was_corrected(strip, reading):
    assert read_words(strip, reading.model_copy(deep=True)) == reading
    del reading.characters[0]
    assert [one.speaker for one in read_words(strip, reading).balloons] == [0, None, None, None]


def test_balloons_follow_the_direction(strip, reading):
    reading.direction = "rtl"
    flipped = read_words(strip, reading)
    assert [one.text[:5] for one in flipped.balloons] == ["UNDER", "WHERE", "LATER", "AND S"]
    assert "right to left" in flipped.alt_text


def test_a_picture_book_page_has_prose_and_needs_no_pytorch(tmp_path):
    page = Image.new("RGB", (700, 800), "ivory")
    draw = ImageDraw.Draw(page)
    draw.rectangle((60, 50, 640, 560), "olivedrab", "black", 3)
    write(draw, (350, 660), "This is the dog that worried the cat,\nthat killed the rat.", 28)
    page.save(tmp_path / "page.png")
    script = (
        "import sys, pathlib; from inkwalk.pipeline.read import skim;"
        "from inkwalk.comic.load import load_page;"
        "(one,) = skim(load_page(pathlib.Path(sys.argv[1]))).balloons;"
        "print(one.kind, one.text, 'torch' in sys.modules)"
    )
    told = subprocess.check_output([sys.executable, "-c", script, tmp_path / "page.png"], text=True)
    assert told == "prose This is the dog that worried the cat, that killed the rat. False\n"


def test_japanese_columns_are_read_from_the_right(comics):
    texts = [one.text for one in skim(load_page(comics / "tencho_isoro_009.jpg")).balloons]
    assert "おはようございます" in texts
    assert not any(letter.isascii() and letter.isalpha() for letter in "".join(texts))
