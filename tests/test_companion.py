import numpy as np
import pytest

from inkwalk.hero.animals.companion import HEIGHT, make_companion
from inkwalk.hero.sheet import hero_view


@pytest.fixture(scope="module")
def inky():
    return make_companion()


def test_stands_on_the_ground_and_knows_a_dogs_actions(inky):
    heights = inky.mesh.vertices[:, 1]
    assert heights.min() == pytest.approx(0, abs=0.005)
    assert heights.max() == pytest.approx(HEIGHT, abs=0.03)
    assert {"idle", "walk", "run", "sit", "jump", "dig"} <= set(inky.clips)


@pytest.mark.parametrize("yaw", [0, 90, 180, -90])
def test_shows_collar_and_markings_from_every_side(inky, yaw):
    red, green, blue = hero_view(inky, "idle", yaw, 15).astype(int).transpose(2, 0, 1)
    assert np.count_nonzero((red > 180) & (green < 100)) > 150
    assert np.count_nonzero(blue > red + 60) > 1000


def test_has_a_face_in_front_only(inky):
    front, back = (hero_view(inky, "idle", yaw, close_up=True) for yaw in (0, 180))
    assert (front.max(axis=2) < 60).sum() > 1000 + (back.max(axis=2) < 60).sum()
