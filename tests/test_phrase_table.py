"""The phrase table of a published book, looked up by the player's own code."""

import json
import random
from pathlib import Path

import pytest

from benchmarks.orders import NOT_AN_ORDER, YARD, is_right, load_cases, looked_up, notation
from inkwalk.book.store import load_book
from inkwalk.pipeline.orders import phrase_table
from inkwalk.schema.orders import Nameable, Order, Request
from inkwalk.showcase import shipped_books
from inkwalk.voice.understand import Means, understand

OPENINGS = ("", "", "Biscuit, ", "please ", "could you ", "now ", "I want you to ", "slowly ")
ACTIONS = ("sit", "spin", "lie down", "dig", "bark", "trot", "run", "roll over", "come", "jump")
MANNERS = ("", "", " twice", " 4 times", " quickly", " for 10 seconds", " please")
PLACES = ("", "", " by the tree", " to the old cabin", " over there", " to me", " near the oak")
LINKS = (" and ", ", then ", ". ", " then ", ", actually ", " before you ", " after you ")
NEGATIONS = ("don't {}", "do not ever {}", "never {}", "no need to {}", "Biscuit, dont {} please")
REMARKS = (
    "I {} a lot",
    "did you {}?",
    "they {}",
    "she said {}",
    "dnot {}",
    "I hate it when you {}",
)


def clause(dice):
    return "".join(dice.choice(part) for part in (ACTIONS, PLACES, MANNERS))


@pytest.mark.parametrize(
    ("cases", "share"),
    [(load_cases(Path(__file__).with_name("orders.tsv")), 0.93), (load_cases(), 0.92)],
    ids=["developed on", "held out"],
)
def test_most_lines_are_known_and_no_other_line_is_acted_on(cases, share):
    results = list(zip(looked_up([line for line, _ in cases]), cases, strict=True))
    assert sum(is_right(got, answer) for got, (_, answer) in results) >= share * len(cases)
    assert not [line for got, (line, answer) in results if got.orders and answer == NOT_AN_ORDER]


def test_the_table_reads_made_up_lines_as_the_parser_does_and_heeds_negation():
    dice = random.Random(9)
    orders = [
        dice.choice(OPENINGS) + clause(dice) + dice.choice(("", dice.choice(LINKS) + clause(dice)))
        for _ in range(300)
    ]
    others = [form.format(clause(dice)) for form in (*NEGATIONS, *REMARKS) for _ in range(20)]
    answers = looked_up([*orders, *others])
    known = [got for got in answers[: len(orders)] if got.orders]
    assert len(known) > 0.9 * len(orders)
    parsed = [understand(got.heard, YARD, Means(paraphrases=False)) for got in known]
    assert [
        (a.heard, notation(a), notation(b))
        for a, b in zip(known, parsed, strict=True)
        if a.orders != b.orders
    ] == []
    assert not [got.heard for got in answers[len(orders) :] if got.orders]


def test_a_book_of_its_own_is_known_and_the_rest_is_explained():
    world = YARD.model_copy(
        update={
            "hero": "Señor Pickles",
            "clips": ["moon_walk", "bark", "sit", "constructor"],
            "things": [Nameable(key="a", names=["the rusty zeppelin"])],
            "requests": [
                Request(
                    prompt="Wake the giant!",
                    order=Order(action="bark", target="the rusty zeppelin"),
                )
            ],
        }
    )
    hint = 'Try "sit", "come here" or "go to the rusty zeppelin, then come back".'
    expected = {
        "Pickels moon walk to the zepelin": "moon_walk @a",
        "wake the giant, Señor Pickles": "bark @a",
        "constructor": "constructor",
        "go to the fountain": f'Señor Pickles does not know "fountain". {hint}',
        "__proto__": f'Señor Pickles does not know "proto". {hint}',
        "?!": hint,
        "bring me the zeppelin": "Señor Pickles cannot carry that.",
        "sit, then clap": "Señor Pickles does not know how to clap.",
        "sit then bark then " * 11: "Señor Pickles can remember only 20 orders at once.",
    }
    answers = looked_up(list(expected), world)
    assert {got.heard: got.note or notation(got) for got in answers} == expected


def test_storm_nights_table_is_small():
    [folder] = shipped_books()
    table = phrase_table(folder, load_book(folder).adventure)
    assert len(table) < 200_000
    assert "biscuit" in json.loads(table)["slips"]
