import numpy as np
import pytest
from sample_page import CHILD_BOXES, DOG_BOXES, PAGE_SIZE, PANEL_BOXES, draw_sample_page

from benchmarks.characters import rectangular_panel
from inkwalk.comic.characters import character_at, find_cast, find_cast_again
from inkwalk.comic.cutout import cut_out
from inkwalk.comic.masks import box_overlap, corners_of, corners_of_box
from inkwalk.comic.roster import remove_character, remove_figure
from inkwalk.comic.scene import study_panel
from inkwalk.errors import InkwalkError
from inkwalk.schema import PageReading
from inkwalk.schema.reading import Hints
from inkwalk.vision import detr, layout, sam


def read(page, boxes):
    panels = [rectangular_panel(box) for box in boxes]
    balloons, characters, hero = find_cast(page, panels)
    return PageReading(
        size=page.shape[1::-1],
        direction="ltr",
        panels=panels,
        balloons=balloons,
        characters=characters,
        hero=hero,
    )


def matches(box, truth):
    return box_overlap(corners_of_box(box), corners_of_box(truth)) > 0.7


def middle(box):
    return box[0] + box[2] / 2, box[1] + box[3] / 2


@pytest.fixture(scope="module")
def page():
    return np.asarray(draw_sample_page())


@pytest.fixture(scope="module")
def reading(page):
    return read(page, PANEL_BOXES)


def test_the_recurring_dog_is_the_hero_and_the_child_is_someone_else(reading):
    dog, child = reading.characters[:2]
    assert reading.hero == 0
    assert (dog.body, child.body) == ("quadruped", "biped")
    for character, truth in ((dog, DOG_BOXES), (child, CHILD_BOXES)):
        assert [one.panel for one in character.appearances] == list(truth)
        assert all(matches(one.box, truth[one.panel]) for one in character.appearances)
        assert all(one.wholeness > 0.4 for one in character.appearances)


def test_the_scene_separates_hero_child_balloon_ground_and_sky(page, reading):
    scene = study_panel(page, reading, 0, reading.hero)
    left, top, width, height = PANEL_BOXES[0]
    origin = np.array([left, top] * 2)
    child = max((one.mask for one in scene.cutouts if one.kind == "person"), key=np.sum)
    assert scene.image.shape == (height, width, 3)
    assert scene.kind == "outdoors"
    assert box_overlap(corners_of(scene.hero.mask) + origin, corners_of_box(DOG_BOXES[0])) > 0.8
    assert box_overlap(corners_of(child) + origin, corners_of_box(CHILD_BOXES[0])) > 0.8
    assert any(one.kind == "balloon" for one in scene.cutouts)
    assert sum(one.mask.astype(int) for one in [scene.hero, *scene.cutouts]).max() == 1
    assert scene.classes["ground"][-25:-10].mean() > 0.6
    assert scene.classes["ground"][:100].mean() < 0.1
    assert scene.inside[20:-20, 20:-20].all()
    assert not scene.inside[:2].any()


def test_a_cutout_is_the_figure_alone_at_the_size_it_was_drawn(page, reading):
    cutout = cut_out(page, reading, reading.characters[0].appearances[1]).pixels
    figure = cutout[cutout[..., 3] == 255].astype(int)
    assert 1 < cutout.shape[1] / DOG_BOXES[1][2] < 1.3
    assert 0.15 < len(figure) / cutout[..., 3].size < 0.5
    assert (figure[:, 1] > figure[:, 0] + 15).mean() < 0.02  # No grass.


def test_a_click_finds_a_known_character_or_adds_a_missed_one(page, reading):
    assert character_at(page, reading, middle(CHILD_BOXES[0])) == 1
    missed = reading.model_copy(update={"characters": reading.characters[:1]})
    assert character_at(page, missed, middle(CHILD_BOXES[0])) == 1
    assert missed.characters[1].body == "biped"
    assert matches(missed.characters[1].appearances[0].box, CHILD_BOXES[0])


@pytest.mark.parametrize("xy", [(5, 5), (PAGE_SIZE[0] + 50, 100), (220, 428)])
def test_a_click_on_gutter_nothing_or_grass_is_refused(page, reading, xy):
    with pytest.raises(InkwalkError, match="No character is drawn"):
        character_at(page, reading, xy)


def test_empty_and_sliver_panels_have_no_cast():
    page = np.full((300, 900, 3), (150, 190, 230), np.uint8)
    reading = read(page, [(0, 0, 300, 280), (0, 290, 900, 3), (400, 0, 1, 1)])
    assert (reading.characters, reading.hero, reading.balloons) == ([], None, [])
    assert all(0 <= panel.appeal < 0.3 for panel in reading.panels)


def test_cutouts_know_their_characters(page, reading):
    scene = study_panel(page, reading, 0, reading.hero)
    assert scene.hero.character == 0
    assert [one.kind for one in scene.cutouts if one.character == 1] == ["person"]


def test_hints_are_obeyed_without_encoding_the_panel_again(page, reading, monkeypatch):
    before = study_panel(page, reading, 0, reading.hero)
    for module, name in ((sam, "_encode"), (layout, "patch_features"), (detr, "_detect")):
        monkeypatch.delattr(module, name)
    corrected = reading.model_copy(deep=True)
    left, top, _, height = PANEL_BOXES[0]
    box = (left + 20, top + height - 60, 50, 40)
    hints = Hints(kind="indoors", horizon_y=top + 50, ground_y=top + 120, things=[box])
    corrected.panels[0].hints = hints
    scene = study_panel(page, corrected, 0, reading.hero)
    assert (scene.kind, scene.horizon_y, scene.ground_y) == ("indoors", 50, 120)
    assert scene.horizon_is_given
    assert not before.horizon_is_given
    assert len(scene.cutouts) == len(before.cutouts) + 1
    assert any(one.mask[height - 60 : height - 20, 20:70].any() for one in scene.cutouts)
    assert (scene.hero.mask == before.hero.mask).all()


def test_looking_again_at_one_panel_keeps_the_others_and_knows_the_cast(page, reading):
    changed = reading.model_copy(deep=True)
    changed.hero = 1
    changed.characters[0].appearances.pop(0)
    changed.characters[0].appearances[-1].wholeness = 0.123
    changed.balloons = [one for one in changed.balloons if one.panel != 0]
    find_cast_again(page, changed, [0])
    dog, child = changed.characters[:2]
    assert [one.panel for one in dog.appearances] == list(DOG_BOXES)
    assert dog.appearances[-1].wholeness == 0.123
    assert child == reading.characters[1]
    assert (changed.hero, changed.balloons) == (1, reading.balloons)


def test_a_figure_clicked_out_stays_out_until_it_is_clicked_in(page, reading):
    edited, click = reading.model_copy(deep=True), middle(DOG_BOXES[1])
    remove_figure(edited, click)
    find_cast_again(page, edited, [1])
    assert 1 not in [one.panel for one in edited.characters[0].appearances]
    assert len(edited.characters) == len(reading.characters)
    edited.hero = 1
    assert character_at(page, edited, click) == 0
    assert [one.panel for one in edited.characters[0].appearances] == list(DOG_BOXES)
    assert (edited.hero, edited.panels[1].hints.not_characters) == (1, [])


def test_removing_a_character_renumbers_the_hero_and_the_speakers(page, reading):
    edited = reading.model_copy(deep=True)
    edited.hero = edited.balloons[0].speaker = 1
    remove_character(edited, 0)
    assert (edited.hero, edited.balloons[0].speaker) == (0, 0)
    assert edited.characters[0] == reading.characters[1]
    assert all(one.kind != "animal" for one in study_panel(page, edited, 0, 0).cutouts)
    with pytest.raises(InkwalkError, match="No character is marked"):
        remove_figure(edited, middle(DOG_BOXES[0]))
