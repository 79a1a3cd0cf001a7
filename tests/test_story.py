from typing import get_args

import numpy as np
import pytest
from places import PALETTE, is_free, random_place

from inkwalk import InkwalkError
from inkwalk.schema import Thing
from inkwalk.splats import Camera, render
from inkwalk.story.footing import apart
from inkwalk.story.graph import compile_story
from inkwalk.story.playthrough import best_playthrough, replay
from inkwalk.story.props import build_prop
from inkwalk.story.quest import write_quest
from inkwalk.story.source import PropModel, load_story, story_to_toml


def compiled(story):
    return compile_story(story, {name: f"{name}.spz" for name in story.props}, ["dig", "pick_up"])


@pytest.fixture
def story():
    return write_quest(random_place(3), "quadruped")


@pytest.mark.parametrize("seed", range(30))
def test_every_step_of_a_quest_can_be_walked_to(seed):
    place = random_place(seed)
    graph = compiled(write_quest(place, "biped" if seed % 2 else "quadruped"))
    moments = replay(graph, best_playthrough(graph))
    assert [moment.edge.step for moment in moments] == ["learn", "find", "take", "return"]
    for moment in moments:
        spot = graph.spots[moment.edge.spot]
        assert moment.before.edges == [moment.edge]
        assert is_free(place.walk_map, spot.stand)
        assert spot.stand[0] > -3
        assert apart(spot.stand, spot.position) < spot.reach - 1
    assert apart(graph.spots["home"].position, graph.spots["hiding"].position) > 2


def test_the_quest_is_about_what_the_panel_shows():
    place = random_place(0)
    place.things = [
        Thing(kind="thing", label="bench", position=(3, 0, -6), radius=0.6, height=0.8),
        Thing(kind="animal", label="sheep", position=(-1, 0, -4), radius=0.4, height=0.7),
    ]
    steps = write_quest(place, "quadruped").steps
    assert steps["learn"].goal == "Talk to the sheep"
    assert steps["find"].goal == "Have the hero dig by the bench"
    assert write_quest(place, "biped").steps["find"].action == "pick_up"


def test_the_lost_thing_is_hidden_then_found_then_carried_then_home(story):
    graph = compiled(story)
    whereabouts = [
        [state.position for state in moment.after.props if state.prop == "lost"]
        for moment in replay(graph, best_playthrough(graph))
    ]
    assert whereabouts == [
        [],
        [graph.spots["hiding"].position],
        [None],
        [graph.spots["doorstep"].position],
    ]


def test_independent_steps_can_be_done_in_either_order(story):
    story.steps["find"].needs = []
    story.steps["take"].needs = ["learn", "find"]
    graph = compiled(story)
    assert [edge.step for edge in graph.states[graph.start].edges] == ["learn", "find"]


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("needs", ["return"], "find, return, take wait on one another"),
        ("needs", ["lern"], "unknown step 'lern'"),
        ("spot", "moon", "unknown spot 'moon'"),
        ("action", "fly", "unknown action 'fly'"),
        ("moves", {"lost": "pocket"}, "unknown place 'pocket'"),
        ("moves", {"bone": "hands"}, "unknown prop 'bone'"),
    ],
)
def test_a_broken_story_is_refused_with_its_cause(story, key, value, message):
    setattr(story.steps["find"], key, value)
    with pytest.raises(InkwalkError, match=message):
        compiled(story)


@pytest.mark.parametrize(
    "saved", [lambda b: b, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")]
)
def test_a_story_survives_its_file(story, tmp_path, saved):
    story.title = 'Le "bâton" <b>\\ 棒'
    (tmp_path / "story.toml").write_bytes(saved(story_to_toml(story)))
    assert load_story(tmp_path / "story.toml") == story


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(b"title =", b"title", "line 1"), (b'"hero"', b'"dog"', "steps.find.actor")],
)
def test_a_typo_is_reported_with_its_place(story, tmp_path, old, new, message):
    (tmp_path / "story.toml").write_bytes(story_to_toml(story).replace(old, new))
    with pytest.raises(InkwalkError, match=message):
        load_story(tmp_path / "story.toml")


def test_a_playthrough_that_skips_a_step_is_refused(story):
    graph = compiled(story)
    snapshot = best_playthrough(graph)
    del snapshot.deeds[1]
    with pytest.raises(InkwalkError, match="another quest"):
        replay(graph, snapshot)


@pytest.mark.parametrize("model", get_args(PropModel))
def test_props_rest_on_the_ground_and_are_grey_in_a_grey_world(model):
    grey = PALETTE.model_copy(
        update={
            "ink": (0,) * 3,
            "paper": (255,) * 3,
            "ground": (200,) * 3,
            "accent": (90,) * 3,
            "monochrome": True,
        }
    )
    prop = build_prop(model, grey)
    assert -0.03 < prop.means[:, 1].min() < 0.03
    assert np.ptp(prop.colours, axis=1).max() < 1e-5
    assert render(prop, Camera.looking_at((0, 0.7, 0.9), (0, 0.1, 0), (64, 64))).alpha.mean() > 0.01
