from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.characters import rectangular_panel
from inkwalk.comic.characters import find_cast
from inkwalk.comic.scene import study_panel
from inkwalk.schema import PageReading
from inkwalk.vision import nouns, siglip

WOLF_AND_LAMB = Path(__file__).parents[2] / "shared/data/comics/winter_aesop_wolf.jpg"


def test_every_noun_has_its_embedding():
    assert siglip.scores_of(np.zeros(768)).shape == (len(nouns.ENTRIES),)


@pytest.mark.skipif(not WOLF_AND_LAMB.exists(), reason="the shared comics are absent")
def test_the_wolf_the_lamb_and_the_stream_are_named():
    page = np.asarray(Image.open(WOLF_AND_LAMB).convert("RGB"))
    height, width = page.shape[:2]
    panels = [rectangular_panel((0, 0, width, height))]
    _, characters, hero = find_cast(page, panels)
    reading = PageReading(
        size=(width, height), direction="ltr", panels=panels, characters=characters, hero=hero
    )
    scene = study_panel(page, reading, 0, hero)
    assert scene.hero.label == "wolf"
    assert characters[1].label in ("lamb", "sheep")
    assert scene.kind == "outdoors"
    assert scene.setting in nouns.of("outdoors")
    assert scene.water_label in ("stream", "river")
    assert scene.water[-60:-10, 10:100].mean() > 0.8
    assert not scene.water[:, width // 2 :].any()
    assert not scene.water[: height // 3].any()
    assert scene.hero.shadow[2 * height // 3 :].any()
    assert not (scene.hero.shadow & scene.hero.mask).any()
