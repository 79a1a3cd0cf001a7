"""A world's story, as files of a book."""

from inkwalk.book.store import Draft, is_as_written
from inkwalk.rig.hero import Hero
from inkwalk.schema import (
    Book,
    Graph,
    Place,
)
from inkwalk.splats.spz import encode_spz
from inkwalk.story.graph import compile_story
from inkwalk.story.naming import story_by_name
from inkwalk.story.props import build_prop
from inkwalk.story.quest import write_quest
from inkwalk.story.source import load_story, story_to_toml


def tell(place: Place, hero: Hero, draft: Draft, former: Book | None) -> tuple[str, Graph]:
    """The story's file and its graph. A stored story is compiled with the author's edits."""
    if former and _story_stays(former, hero, draft):
        file = former.adventure.story
        story = load_story(draft.folder / file)
    else:
        story = write_quest(place, hero.body)
        file = draft.add("story", ".toml", story_to_toml(story))
    prop_files = {
        name: draft.add(prop.model, ".spz", encode_spz(build_prop(prop.model, place.palette)))
        for name, prop in story.props.items()
    }
    return file, compile_story(story_by_name(story, hero.name), prop_files, hero.clips.keys())


def _story_stays(book: Book, hero: Hero, draft: Draft) -> bool:
    """Our own story suits one kind of body. An author's stays, whoever plays it."""
    story = book.adventure.story
    suits = book.adventure.hero.body == hero.body
    return draft.has(story) and (suits or not is_as_written(draft.folder, book, story))
