import numpy as np
import pytest

from inkwalk.schema import Block, Light, Mood, PanelCamera, Stance, Weather
from inkwalk.splats import Camera, discs
from inkwalk.story.entrance import Entrance, _cover_drawing
from inkwalk.story.sightlines import Sightlines
from inkwalk.story.stagecraft import burst, in_the_air, lit

ROOF = Block(middle=(0, 1.5, -4), size=(2, 3, 6), yaw=np.pi / 2)
UP = np.array([0, 1.0, 0])


def test_rain_stops_under_a_roof():
    camera = Camera.looking_at((0, 1.5, 0), (0, 1.5, -4), (300, 200))
    mood = Mood(weather=Weather(rain=1))

    def drops_under(shelters):
        x, y, z = in_the_air(mood, shelters, camera, 0)[0].means.T
        return ((np.abs(x) < 2.9) & (np.abs(z + 4) < 0.9) & (y < 2.9)).sum()

    assert drops_under([]) > 50
    assert drops_under([ROOF]) == 0


def test_a_fire_indoors_lights_only_the_room():
    greys = discs(np.array([[0, 0, -4.0], [0, 0, -2.5]]), UP, 0.1, np.full(3, 0.5), 1)
    fire = Light(position=(0, 0, -4), tint=(1, 0.5, 0), reach=9, indoors=True)
    mood = Mood(outside=(0.2, 0.2, 0.4), inside=(0.4, 0.4, 0.4), lights=[fire])
    assert lit(greys, mood, [ROOF]).colours == pytest.approx(
        np.array([[0.7, 0.45, 0.2], [0.1, 0.1, 0.2]])
    )


@pytest.mark.parametrize(("yaw", "behind"), [(0, (0, -1)), (np.pi / 2, (-1, 0))])
def test_earth_flies_out_behind_the_digger(yaw, behind):
    flown = burst("earth", (5, 0, 5), yaw).means.mean(axis=0)[::2] - 5
    assert flown @ behind > 0.95 * np.linalg.norm(flown)


def test_a_wall_hides_what_is_behind_it_and_stops_a_camera():
    x, y = np.mgrid[-1:1:0.05, 0:2:0.05].reshape(2, -1)
    wall = discs(np.column_stack([x, y, np.full_like(x, -2)]), np.array([0, 0, 1.0]), 0.05, UP, 1)
    lines, subject = Sightlines(wall), np.array([[0, 1, -4.0]])
    assert [lines.hidden_share(subject, np.array(eye)) for eye in ([0, 1, 0], [5, 1, 0])] == [1, 0]
    assert lines.clear_distance(subject[0], np.array([0, 0, 1.0]), 0.3, 9) == pytest.approx(
        1.8, abs=0.2
    )


def test_a_crouching_figure_seen_from_above_is_not_made_a_giant():
    view = PanelCamera(size=(800, 900), focal=1300, principal=(400, 60), eye_height=1.65)
    pose = np.random.default_rng(0).uniform((-0.2, 0, -0.8), (0.2, 0.4, 0.8), (500, 3))
    pixels = Camera.of_panel(view).project(pose + np.array([0, 0, -3.6]))[0]
    drawing = (*pixels.min(axis=0), *np.ptp(pixels, axis=0))
    too_large = Entrance(Stance(position=(0, 0, -3.6)), 2.0, as_drawn=True)
    assert _cover_drawing(pose, view, drawing, too_large).scale == pytest.approx(1, abs=0.1)
