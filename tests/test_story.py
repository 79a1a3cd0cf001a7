"""The story format and its compiler, on the example in the manual."""

import re
from math import radians
from pathlib import Path

import numpy as np
import pytest
from places import PALETTE, meadow, random_place

from inkwalk import InkwalkError
from inkwalk.splats import Camera, render
from inkwalk.story.acting import CLIPS
from inkwalk.story.graph import compile_story
from inkwalk.story.playthrough import best_playthrough, replay
from inkwalk.story.props import STOCK_PROPS, build_prop
from inkwalk.story.revising import revised_script, story_to_toml
from inkwalk.story.script import StoryError, located, parse_story, read_script

MANUAL = (Path(__file__).parents[1] / "docs" / "authoring.md").read_text()
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def compiled(text, place=None, body="quadruped", name=None):
    with located(text):
        story = parse_story(text)
        files = dict.fromkeys(story.props, "")
        return compile_story(story, files, CLIPS[body], place or random_place(0), name)


def after(graph, *steps):
    state = graph.states[graph.start]
    for step in steps:
        state = graph.states[next(edge.to for edge in state.edges if edge.step == step)]
    return state


def walled():
    """The example's place, with a wall whose one gap is the door."""
    place = random_place(0)
    for row in (15, 16):
        place.walk_map.rows[row] = "#" * 38 + "...." + "#" * 22
    return place


def test_the_door_stays_shut_until_the_key_is_dug_up():
    graph = compiled(EXAMPLE, walled())
    start, unlocked = after(graph), after(graph, "dig", "unlock")
    assert [edge.step for edge in start.edges] == ["dig"]
    assert start.obstacles[0].says.startswith("Locked")
    assert len(start.barriers) == 1
    assert after(graph, "dig").props[0].position is None
    assert (unlocked.barriers, unlocked.obstacles, unlocked.props) == ([], [], [])


def test_the_ending_and_the_mood_follow_what_has_been_done():
    graph = compiled(EXAMPLE)
    early, lit = after(graph, "dig"), after(graph, "dig", "unlock", "light")
    assert (early.ending, lit.ending, lit.marker) == ("wet", "warm", None)
    assert [name for name, outcome in graph.endings.items() if outcome.best] == ["warm"]
    assert not early.mood.lights
    assert lit.mood.lights[0].position == (0, 0.4, -8)
    assert lit.mood.weather == early.mood.weather


def test_a_guest_of_another_body_takes_over_the_name_and_the_clips():
    text = EXAMPLE.replace('action = "sleep"', 'action = "wag"')
    graph = compiled(text, body="biped", name="{roots} <b>太郎")
    assert after(graph).goal == "Get {roots} <b>太郎 to dig by the old oak"
    assert graph.endings["warm"].shots[1].action == "cheer"
    nameless = compiled(text.replace('hero = "Biscuit"', ""))
    assert after(nameless).hints[0] == "Our hero keeps looking at the old oak."


def test_props_turn_and_extras_move():
    text = EXAMPLE.replace("[props.key]", '[spots.wolf]\nthing = 2\n[props.key]\nstarts = "door"')
    text = text.replace('moves = { key = "hands" }', 'turns.key = 90\nflees.wolf = "hearth"')
    place = meadow()
    place.things[2].character = 1
    state = after(compiled(text, place), "dig")
    assert state.props[0].yaw == pytest.approx(radians(90))
    assert (state.extras[0].mode, state.extras[0].position) == ("flee", (0, 0, -8))
    with pytest.raises(StoryError, match="stands as it is drawn"):
        compiled(text, meadow(lifted=False))


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        ('needs = "dig"', 'needs = "dgi"', None, "unknown step 'dgi'; did you mean 'dig'"),
        ('prompt = "Dig', 'promt = "Dig', None, "no field 'promt'; did you mean 'prompt'"),
        ('spot = "hearth"\nprompt', 'spot = "moon"\nprompt', None, "unknown spot 'moon'"),
        ('model = "key"', 'model = "kee"', None, "unknown stock prop 'kee'"),
        ('{ key = "gone" }', '{ key = "pocket" }', None, "unknown place 'pocket'"),
        ('"Let it rain."', '"Let it rain.', None, "not TOML"),
        ('"Let it rain."', '"{hro} slept."', None, "did you mean 'hero'"),
        ('size = "close"', 'size = "big"', None, "'wide', 'medium' or 'close'"),
        ("[3, -3]", "[30, -3]", None, "cannot be walked to"),
        ("[3, -3]", "[-8, -3]", None, "cannot be walked to"),
        ("[3, -3]", "[nan, -3]", None, "finite"),
        ('actor = "hero"', 'needs = "light"\nactor = "hero"', None, "dig needs light needs unlock"),
        ('needs = "unlock"', 'needs = "unlock"\nunless = "dig"', None, "can never be done"),
        (
            'needs = "light"',
            'needs = "light"\nunless = "dig"',
            "[endings.warm]",
            "cannot be reached",
        ),
        ('needs = "light"', "", "[endings.wet]", "'warm' comes first"),
        ('needs = "unlock"', 'needs = "dig"', 'spot = "hearth"\nprompt', "past the barrier door"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_its_cause(old, new, at, cause):
    text = EXAMPLE.replace(old, new)
    with pytest.raises(StoryError, match=re.escape(cause)) as caught:
        compiled(text, walled())
    assert caught.value.line == text[: text.index(at) if at else EXAMPLE.index(old)].count("\n") + 1


def test_a_choice_that_leads_to_no_ending_is_a_dead_end():
    text = EXAMPLE.replace("[steps.dig]", '[steps.dig]\nunless = "sulk"')
    text += '[steps.sulk]\nunless = "dig"\naction = "talk"\nspot = "roots"\nprompt = "Sulk"'
    with pytest.raises(StoryError, match="dead end after sulk"):
        compiled(text)


def test_too_many_states_are_refused():
    step = '[steps.s{}]\naction = "talk"\nspot = "roots"\nprompt = "Talk"\n'
    with pytest.raises(StoryError, match="over 4096 states"):
        compiled(EXAMPLE + "".join(map(step.format, range(40))))


def test_a_story_of_the_first_release_still_plays():
    text = read_script(Path(__file__).with_name("first_story.toml"))
    graph = compiled(text.replace("had company", "had {company}"), name="Rex")
    moments = replay(graph, best_playthrough(graph))
    assert [moment.edge.step for moment in moments] == ["learn", "find", "take", "return"]
    assert graph.opening == "But this time, Rex had {company}."
    assert moments[-1].after.closing != moments[0].after.closing


def test_a_story_survives_its_file_however_it_is_saved(tmp_path):
    story, path = parse_story(EXAMPLE), tmp_path / "story.toml"
    story.title = 'Le "bâton" <b>\\ 棒'
    path.write_bytes(b"\xef\xbb\xbf" + story_to_toml(story).replace(b"\n", b"\r\n"))
    assert parse_story(read_script(path)) == story
    path.write_bytes('\ntitle = "bâton"'.encode("cp1252"))
    with pytest.raises(InkwalkError, match=r"line 2: .* save it as UTF-8"):
        read_script(path)


def test_a_revision_keeps_comments_and_order():
    text = EXAMPLE.replace("[steps.dig]", "[steps.dig]  # The first.\n# He knows.")
    story = parse_story(text)
    assert revised_script(text, story) == text
    story.steps = dict(reversed(story.steps.items()))
    story.steps["dig"].prompt, story.steps["dig"].hints = "Dig!", []
    story.endings["warm"].shots.reverse()
    story.endings["wet"].shots *= 2
    revised = revised_script(text, story)
    assert parse_story(revised) == story
    assert list(parse_story(revised).steps) == ["light", "unlock", "dig"]
    assert "[steps.dig]  # The first.\n# He knows." in revised


@pytest.mark.parametrize("model", STOCK_PROPS)
def test_props_rest_on_the_ground_and_are_grey_in_a_grey_world(model):
    greys = {"ink": 0, "paper": 255, "ground": 200, "accent": 90}
    grey = PALETTE.model_copy(update={k: (v,) * 3 for k, v in greys.items()} | {"monochrome": True})
    prop = build_prop(model, grey)
    assert -0.05 < prop.means[:, 1].min() < 0.04
    assert np.ptp(prop.colours, axis=1).max() < 1e-5
    middle, span = prop.means.mean(axis=0), np.ptp(prop.means, axis=0).max()
    camera = Camera.looking_at(middle + span * np.array([0, 0.7, 0.9]), middle, (64, 64))
    assert render(prop, camera).alpha.mean() > 0.004
