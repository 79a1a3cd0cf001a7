"""A story for any wish, from a language model that has to get it past the compiler."""

import json
from dataclasses import replace

from inkwalk.pipeline.story_files import Troupe
from inkwalk.schema import Premise
from inkwalk.schema.source import HERO, Story
from inkwalk.services import Link
from inkwalk.services.questions import Question, ask, plain_schema
from inkwalk.story.commission import INSTRUCTIONS, facts_for
from inkwalk.story.manuscript import LONGEST_WORDS, manuscript_schema, read_manuscript
from inkwalk.story.premise import Shown
from inkwalk.story.script import StoryError

TRIES = 3
MOST_TOKENS = 10_000
MOST_STATES = 400
"""The book holds every one."""
SENDS = [
    "Your wish, and the words on the page",
    "The names and places of the world's things, and the hero's actions",
    f"Its own story again, if that has a mistake, in up to {TRIES} tries in all",
]


def writer_of(link: Link | None) -> str:
    """As `Premise.writer` has it."""
    return f"{link.service.name} {link.model('')}".strip() if link else ""


def commission_story(
    link: Link, shown: Shown, asked: Premise, troupe: Troupe
) -> tuple[Story, Premise]:
    """As `write_story`: `asked` holds only what the reader gave."""

    def judge(text: str) -> Story | StoryError:
        try:
            return _playable(text, asked, troupe)
        except StoryError as mistake:
            return mistake

    def judge_last(text: str) -> Story:
        """Raising keeps it out of the cache, so that another run has another try."""
        if isinstance(story := judge(text), StoryError):
            detail = f"after {TRIES} tries its story still has a mistake: {story.cause}"
            raise link.error("failed", detail, "Try again, reword the wish, choose another --model")
        return story

    facts = facts_for(shown, asked, troupe.hero.body, troupe.hero.clips.keys(), troupe.extras)
    turns = [json.dumps(facts, ensure_ascii=False)]
    question = Question(INSTRUCTIONS, turns, plain_schema(manuscript_schema()), MOST_TOKENS, SENDS)
    # One try more than there can be, since each also reads those before it.
    with link.batch(question.bill(link, TRIES + 1)):
        for _ in range(TRIES - 1):
            text = ask(link, question, str)
            if isinstance(story := judge(text), Story):
                break
            reproof = f"The compiler says: {story.cause}\nAnswer with the whole story, mended."
            question = replace(question, turns=[*question.turns, text, reproof])
        else:
            story = ask(link, question, judge_last)

    spots = [spot for spot in story.spots.values() if spot.thing is not None and spot.name]
    names = {HERO: story.hero} | {f"thing-{spot.thing}": spot.name for spot in spots}
    trouble = asked.trouble or troupe.compiled(story).opening[:LONGEST_WORDS]
    changes = {"names": names | asked.names, "trouble": trouble, "writer": writer_of(link)}
    return story, asked.model_copy(update=changes)


def _playable(text: str, asked: Premise, troupe: Troupe) -> Story:
    """With the names that the reader gave, whatever the model has made of them."""
    story = read_manuscript(text, troupe.place)
    story.hero = asked.names.get(HERO, story.hero)
    for spot in story.spots.values():
        spot.name = asked.names.get(f"thing-{spot.thing}", spot.name)
    if len(troupe.compiled(story).states) > MOST_STATES:
        raise StoryError(("steps",), "too many steps can be done in any order; give some `needs`.")
    return story
