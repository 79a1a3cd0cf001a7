"""Reads, checks and saves a book's story for the editor."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import get_args

from inkwalk.book.store import changing, load_book
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.story_files import Troupe, retell
from inkwalk.schema.editor import Manuscript, Mistake, Proof, Revision, Submission, Vocabulary
from inkwalk.schema.stagecraft import Effect, Sound
from inkwalk.story.checks import READER_ACTIONS
from inkwalk.story.footing import Footing
from inkwalk.story.moods import STOCK_MOODS
from inkwalk.story.props import STOCK_PROPS
from inkwalk.story.revising import revised_script
from inkwalk.story.script import StoryError, located, parse_story, read_script, story_of
from inkwalk.story.spots import settle_spots


def open_story(folder: Path) -> Manuscript:
    book = load_book(folder)
    troupe, text = Troupe.of(book, folder), read_script(folder / book.adventure.story)
    return Manuscript(
        file=book.adventure.story,
        version=_version(text),
        proof=_proof(Revision(text=text), troupe),
        vocabulary=Vocabulary(
            props=STOCK_PROPS,
            moods=list(STOCK_MOODS),
            reader_actions=list(READER_ACTIONS),
            hero_actions=sorted(troupe.hero.clips),
            sounds=list(get_args(Sound)),
            effects=list(get_args(Effect)),
        ),
    )


def check_story(folder: Path, revision: Revision) -> Proof:
    """Writes nothing."""
    return _proof(revision, Troupe.of(load_book(folder), folder))


def save_story(folder: Path, submission: Submission) -> Manuscript:
    with changing(folder):
        file = load_book(folder).adventure.story
        if _version(read_script(folder / file)) != submission.version:
            raise InkwalkError(
                f"{file} has been changed elsewhere, so nothing was saved. Copy what you need "
                "from the File tab, then open the editor again."
            )
        retell(folder, submission.text)
    return open_story(folder)


def _proof(revision: Revision, troupe: Troupe) -> Proof:
    proof = Proof(text=revision.text, story=None)
    try:
        if revision.story is not None:
            proof.text = revised_script(proof.text, story_of(revision.story))
        with located(proof.text):
            proof.story = parse_story(proof.text)
            graph = troupe.compiled(proof.story)
        proof.spots, proof.states = graph.spots, len(graph.states)
    except StoryError as error:
        proof.mistake = Mistake(cause=error.cause, line=error.line, key=list(error.key))
        if proof.story:
            with suppress(StoryError):
                footing = Footing.of(troupe.place.walk_map)
                proof.spots = settle_spots(proof.story, troupe.place, footing)
    return proof


def _version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
