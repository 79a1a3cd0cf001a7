"""A world's story, as files of a book."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from inkwalk.book.store import Draft, is_as_written
from inkwalk.pipeline.story_files import Troupe, compile_script, copy_story
from inkwalk.pipeline.story_files import retell as retell
from inkwalk.rig.hero import Hero
from inkwalk.schema import Adventure, Book, CastHero, Graph, PageReading, Place, Premise
from inkwalk.story.quest import write_quest
from inkwalk.story.revising import story_to_toml
from inkwalk.story.script import read_script


@dataclass(frozen=True)
class Brief:
    """What the reader asks of the story. What is None stays as it was, or is guessed."""

    story: Path | None = None
    wish: str | None = None
    names: Mapping[str, str] | None = None
    trouble: str | None = None
    plot: str | None = None


@dataclass(frozen=True)
class Setting:
    reading: PageReading
    panel: int
    place: Place
    hero: Hero
    cast: CastHero
    extras: list[CastHero]
    later: list[PageReading]
    """In a picture book, the pages that the ending replaces."""


def tell(
    setting: Setting, brief: Brief, draft: Draft, former: Book | None, earlier: Adventure | None
) -> tuple[str, Graph, Premise]:
    """The story's file, graph and premise. `earlier` is this panel's adventure in `former`."""
    troupe = Troupe(setting.place, setting.hero, setting.cast, setting.extras)
    if brief.story:
        file, graph, kept = copy_story(brief.story, troupe, draft)
        return file, graph, Premise(authored=True, kept=kept)
    if former and earlier and _story_stays(former, earlier, setting, draft):
        file, premise = earlier.story, earlier.premise
        text = read_script(draft.folder / file)
    else:
        script = story_to_toml(write_quest(setting.place, setting.hero.body))
        file, text, premise = draft.add("story", ".toml", script), script.decode(), Premise()
    return file, compile_script(text, draft.folder / file, troupe, draft), premise


def _story_stays(book: Book, earlier: Adventure, setting: Setting, draft: Draft) -> bool:
    story = earlier.story
    suits = earlier.hero.body == setting.hero.body and earlier.world.place == setting.place
    own = earlier.premise.authored or not is_as_written(draft.folder, book, story)
    return draft.has(story) and (suits or own)
