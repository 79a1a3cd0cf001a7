"""Typed orders."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import inkwalk
from benchmarks.orders import NOT_AN_ORDER, YARD, is_right, load_cases, notation
from inkwalk.motion.biped import BIPED_ACTIONS
from inkwalk.motion.quadruped import QUADRUPED_ACTIONS
from inkwalk.schema.orders import Nameable, Order, Request
from inkwalk.showcase import shipped_books
from inkwalk.voice.lexicon import NAMES, STOCK_CLIPS
from inkwalk.voice.phrases import VOCABULARY, expand
from inkwalk.voice.understand import Means, understand

NO_MODEL = Means(paraphrases=False)


def read(text, means=NO_MODEL, **changes):
    return understand(text, YARD.model_copy(update=changes), means)


def test_the_lines_that_the_grammar_was_built_on():
    cases = load_cases(Path(__file__).with_name("orders.tsv"))
    assert [(line, notation(read(line))) for line, _ in cases] == cases


def test_the_held_out_lines_meet_their_targets_with_no_model():
    results = [(read(line), answer) for line, answer in load_cases()]
    assert sum(is_right(*result) for result in results) >= 0.92 * len(results)
    others = [bool(got.orders) for got, answer in results if answer == NOT_AN_ORDER]
    assert sum(others) <= 0.03 * len(others)


def test_every_name_of_an_action_means_that_action():
    assert sorted(STOCK_CLIPS) == sorted(QUADRUPED_ACTIONS | BIPED_ACTIONS)
    meant = {
        expand(pattern)[0].replace("_", "the ball").replace("*", "the ball"): action
        for action, patterns in (VOCABULARY["orders"] | NAMES).items()
        for pattern in patterns
    }
    got = {line: [one.action for one in read(line, clips=[meant[line]]).orders] for line in meant}
    assert {line: got[line] for line in meant if got[line] != [meant[line]]} == {}


def test_a_new_action_thing_or_prompt_is_understood_with_no_other_change():
    world = {
        "hero": "Señor Pickles",
        "clips": ["moon_walk", "bark"],
        "things": [Nameable(key="a", names=["the rusty zeppelin"])],
        "requests": [Request(prompt="Wake the giant!", order=Order(action="bark", target="a"))],
    }
    assert notation(read("Pickels moon walk to the zeppelin", **world)) == "moon_walk @a"
    assert notation(read("wake the giant, Pickles", **world)) == "bark @a"


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("dig by the fountain", "There is no fountain here."),
        ("bring me the bone", "There is no bone here."),
        ("fetch the cabin", "Biscuit cannot carry that."),
        ("sit, then clap", "Biscuit does not know how to clap."),
        ("sit then jump then " * 11, "Biscuit can remember only 20 orders at once."),
    ],
)
def test_what_cannot_be_done_is_explained_and_nothing_else_is_done(line, note):
    understood = read(line)
    assert (understood.orders, understood.note) == ([], note)


def test_the_sentence_model_reads_paraphrases_and_leaves_other_commands():
    lines = {"whirl about": "spin", "ven aquí": "come", "wash the car": "-", "pass the salt": "-"}
    assert {line: notation(read(line, Means())) for line in lines} == lines


def test_an_interpreter_is_asked_last_and_held_to_the_menu():
    asked = []

    def means(*answer):
        return Means(paraphrases=False, interpreter=lambda *given: asked.append(given) or answer)

    assert notation(read("sit", means(Order(action="bark")))) == "sit"
    assert not asked
    assert (
        notation(read("pester the lamb", means(Order(action="bark", target="lamb"))))
        == "bark @lamb"
    )
    assert "lamb" in asked[0][1].targets
    for answer in (Order(action="delete"), Order(action="go", target="../x")):
        assert read("pester the lamb", means(answer)).orders == []


def test_a_book_supplies_its_hero_and_things():
    understood = inkwalk.order("Biscuit dig by the mushrooms", book=shipped_books()[0])
    assert understood.orders == [Order(action="dig", target="toadstools")]


def test_mistakes_in_asking():
    with pytest.raises(inkwalk.InkwalkError, match="--audio"):
        inkwalk.order()
    with pytest.raises(inkwalk.InkwalkError, match="500 characters"):
        inkwalk.order("sit " * 200)
    for line in ("", "?!", "🐶", "0 times", "for 0 seconds", "'s", "and then", "not"):
        assert read(line).orders == []


def test_the_command_prints_json_and_needs_no_model_for_a_plain_order():
    code = "from inkwalk.app.cli import main; import sys; sys.modules['numpy'] = None; main()"
    for line, orders in (("Biscuit sit", [{"action": "sit"}]), ("It is late", [])):
        command = [sys.executable, "-c", code, "order", line, "--json"]
        done = subprocess.run(command, capture_output=True, check=True)
        assert json.loads(done.stdout)["orders"] == orders
