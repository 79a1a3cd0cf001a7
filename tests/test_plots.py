"""Choosing, casting and writing a page's own story."""

import re

import numpy as np
import pytest
from places import is_free, meadow, page_of, random_place

from benchmarks.wishes import WISHES, misses
from inkwalk.schema import Premise
from inkwalk.story.acting import CLIPS
from inkwalk.story.graph import compile_story
from inkwalk.story.meanings import PLOTS, VECTORS, all_examples
from inkwalk.story.playthrough import best_playthrough, replay
from inkwalk.story.revising import story_to_toml
from inkwalk.story.script import parse_story
from inkwalk.story.writing import write_story
from inkwalk.vision.sentences import embed


def told(shown, body="quadruped", guest=None, **asked):
    story, premise = write_story(shown, Premise(**asked), body)
    story = parse_story(story_to_toml(story).decode())
    files = dict.fromkeys(story.props, "")
    return compile_story(story, files, CLIPS[body], shown.place, guest), premise


def best_captions(graph):
    return [s.caption for outcome in graph.endings.values() if outcome.best for s in outcome.shots]


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize("seed", range(8))
def test_every_plot_can_be_played_to_each_ending_in_any_place(plot, seed):
    place = random_place(seed) if seed < 6 else meadow("lamb", lifted=seed == 6)
    graph, premise = told(page_of(place, "wolf"), "biped" if seed % 2 else "quadruped", plot=plot)
    assert premise.plot == plot
    assert len(graph.endings) >= 2
    for name, outcome in graph.endings.items():
        assert 4 <= len(outcome.shots) <= 7
        assert len({shot.size for shot in outcome.shots}) > 1
        for moment in replay(graph, best_playthrough(graph, name)):
            assert is_free(place.walk_map, graph.spots[moment.edge.spot].stand)
    assert not re.search(r"\{\w+\}|<<", graph.model_dump_json())


def test_the_wolf_the_lamb_and_the_stream_are_the_cast_and_the_set():
    graph, premise = told(page_of(meadow("wolf"), "lamb"))
    assert (premise.plot, premise.trouble) == ("threat", "The wolf means to eat the lamb.")
    assert {"the lamb", "the wolf", "the stream"} <= set(premise.names.values())
    assert any("by the stream" in state.goal for state in graph.states.values())
    assert "the wolf never did eat the lamb" in best_captions(graph)[-1]
    assert graph.states[best_playthrough(graph).state].extras[0].mode == "flee"


def test_a_wish_picks_the_plot_and_names_the_cast():
    shown = page_of(meadow("dog"), "sheep")
    graph, premise = told(shown, wish="the wolf and the lamb become friends")
    assert (premise.plot, graph.title) == ("friends", "The Lamb and the Wolf")


def test_a_hero_who_is_the_threat_is_the_one_to_be_sent_away():
    graph, premise = told(page_of(meadow("lamb"), "wolf"), wish="scare the wolf away")
    assert (premise.plot, graph.title) == ("threat", "Hands Off the Lamb!")


@pytest.mark.parametrize(
    ("wish", "title"),
    [
        ("cure the calf, who is ill", "The Calf Pulls Through"),
        ("save the kitten from the trap", "The Kitten in Trouble"),
        ("find my lost necklace", "The Missing Necklace"),
    ],
)
def test_a_wish_may_be_about_the_hero_or_what_is_not_drawn(wish, title):
    assert told(page_of(meadow("goat"), "calf"), wish=wish)[0].title == title


def test_a_wish_that_no_plot_serves_gets_the_nearest_to_choose_from():
    _, premise = told(page_of(meadow("wolf"), "lamb"), wish="he pays his taxes")
    assert len({offer.plot for offer in premise.offers}) == 3
    assert premise.plot == "threat"


def test_the_pages_words_give_the_plot_a_name_and_a_clean_quotation():
    lines = [(1, "WHERF DJD I PVT IT?"), (1, "I HAVE LOST MY HAT!"), (0, "WAIT, OLIVER, WAIT!")]
    shown = page_of(meadow("man", kind="person"), "boy", "biped", lines)
    graph, premise = told(shown, "biped")
    assert graph.title == "The Missing Hat"
    assert premise.trouble.startswith("“I have lost my hat!” Oliver has lost")


def test_the_readers_own_words_are_undone_and_stay_text():
    trouble = 'The lamb is eaten by {x} "<<7*7>>" \\ オオカミ'
    shown = page_of(meadow("wolf"), "lamb")
    graph, _ = told(shown, guest="Rex", trouble=trouble, names={"thing-2": "../{hero}"})
    line = trouble.replace("The lamb", "Rex")
    assert (best_captions(graph)[0], best_captions(graph)[-1]) == (
        f"{line}.",
        f"“{line}”? Not this time.",
    )
    assert graph.spots["other"].name == "../{hero}"


def test_most_wishes_get_a_fitting_plot():
    assert len(WISHES) - len(misses(WISHES)) >= 34


def test_the_stored_examples_are_what_the_model_makes_of_the_catalogue():
    with np.load(VECTORS) as stored:
        sentences, vectors = stored["sentences"].tolist(), stored["vectors"]
    assert sentences == all_examples(), "run python -m inkwalk.story.meanings"
    assert (embed(sentences[::12]) * vectors[::12]).sum(axis=1).min() > 0.995
