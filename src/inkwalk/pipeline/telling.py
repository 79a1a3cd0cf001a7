"""A world's story, as files of a book: an author's, a language model's, or one of our plots."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from inkwalk.book.store import Draft, is_as_written
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hosted_story import commission_story, writer_of
from inkwalk.pipeline.story_files import Troupe, as_edited, compile_script, copy_story
from inkwalk.pipeline.story_files import retell as retell
from inkwalk.rig.hero import Hero
from inkwalk.schema import Adventure, Book, CastHero, Graph, PageReading, Place, Premise, Thing
from inkwalk.schema.source import HERO
from inkwalk.services import LOCAL, Services
from inkwalk.story.footing import apart
from inkwalk.story.meanings import PLOTS
from inkwalk.story.naming import LONGEST_NAME, checked_words
from inkwalk.story.premise import Shown
from inkwalk.story.revising import revised_script, story_to_toml
from inkwalk.story.script import StoryError, did_you_mean, located, parse_story, read_script
from inkwalk.story.writing import write_story

LONGEST_WISH = 300
LONGEST_TROUBLE = 160
"""It is lettered in one caption."""


@dataclass(frozen=True)
class Brief:
    """What the reader asks of the story. What is None stays as it was, or is guessed."""

    story: Path | None = None
    wish: str | None = None
    names: Mapping[str, str] | None = None
    trouble: str | None = None
    plot: str | None = None

    def __post_init__(self) -> None:
        checked_words(self.wish or "", "A wish", LONGEST_WISH)
        checked_words(self.trouble or "", "What goes wrong", LONGEST_TROUBLE)
        for name in (self.names or {}).values():
            checked_words(name, "A name", LONGEST_NAME)
        if self.plot and self.plot not in PLOTS:
            raise InkwalkError(f"There is no plot {self.plot!r}; {did_you_mean(self.plot, PLOTS)}")
        if self.story and (self.wish or self.plot or self.trouble):
            raise InkwalkError("A story file has its own plot; leave out the wish, or the file.")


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
    setting: Setting,
    brief: Brief,
    draft: Draft,
    former: Book | None,
    earlier: Adventure | None,
    services: Services = LOCAL,
) -> tuple[str, Graph, Premise]:
    """The story's file, graph and premise. `earlier` is this panel's adventure in `former`."""
    troupe = Troupe(setting.place, setting.hero, setting.cast, setting.extras)
    before = earlier.premise if earlier else Premise()
    stored = earlier.story if earlier and draft.has(earlier.story) else None
    own = bool(
        former and stored and (before.authored or not is_as_written(draft.folder, former, stored))
    )
    # An author's story that gives way to another stays in the book.
    aside = list(dict.fromkeys([*before.kept, *([stored] if own and stored else [])]))
    if brief.story:
        file, graph, sources = copy_story(brief.story, troupe, draft)
        kept = [name for name in dict.fromkeys([*aside, *sources]) if name != file]
        premise = Premise(authored=True, kept=kept)
        return file, graph, as_edited(premise, parse_story(read_script(brief.story)))

    link = services.chosen("story")
    had = _asked_before(earlier, setting.place)
    asked = _asked_now(had, brief, before, setting.place)
    if earlier and stored:
        same_plot = (asked.wish, asked.trouble, asked.plot) == (had.wish, had.trouble, had.plot)
        suits = earlier.hero.body == setting.hero.body and earlier.world.place == setting.place
        if own and same_plot:
            return _authors(stored, earlier, brief, troupe, draft)
        is_by_choice = "story" not in services.use or before.writer == writer_of(link)
        if suits and asked == had and is_by_choice:
            path = draft.folder / stored
            return stored, compile_script(read_script(path), path, troupe, draft), before
        if before.writer and same_plot and is_by_choice and (suits or link is None):
            return _commissioned(stored, earlier, asked, brief, troupe, draft)

    shown = Shown(setting.reading, setting.panel, setting.place, setting.later)
    if link:
        story, premise = commission_story(link, shown, asked, troupe)
    else:
        story, premise = write_story(shown, asked, setting.hero.body)
    script = story_to_toml(story)
    file = draft.add("story", ".toml", script)
    graph = compile_script(script.decode(), draft.folder / file, troupe, draft)
    return file, graph, premise.model_copy(update={"kept": aside})


def _authors(
    file: str, earlier: Adventure, brief: Brief, troupe: Troupe, draft: Draft
) -> tuple[str, Graph, Premise]:
    """Its words stay. It gets new names, and follows its things into a corrected world."""
    path, former, place = draft.folder / file, earlier.world.place, troupe.place
    text, names = read_script(path), _tidied(brief.names)
    with located(text, file):
        story = parse_story(text)
    before = story.model_copy(deep=True)
    story.hero = names.get(HERO, story.hero)
    known = _carried_over(earlier.premise.names, former, place)
    renamed = {known.get(key): name for key, name in names.items() if name and key != HERO}
    for spot in story.spots.values():
        spot.name = renamed.get(spot.name, spot.name)
        if former != place and spot.thing is not None and 0 <= spot.thing < len(former.things):
            was = former.things[spot.thing]
            spot.thing = _same_thing(was, place.things)
            spot.position = spot.position or (was.position if spot.thing is None else None)
    given = list(dict.fromkeys([*earlier.premise.given, *names]))
    premise = earlier.premise.model_copy(update={"names": known | names, "given": given})
    if story != before:
        text, premise.authored = revised_script(text, story), True
        file = draft.add("story", ".toml", text.encode())
    return file, compile_script(text, path, troupe, draft), as_edited(premise, story)


def _commissioned(
    file: str, earlier: Adventure, asked: Premise, brief: Brief, troupe: Troupe, draft: Draft
) -> tuple[str, Graph, Premise]:
    """A service's story is carried over like an author's, and never gives way to a plot unasked."""
    try:
        file, graph, premise = _authors(file, earlier, brief, troupe, draft)
    except StoryError as error:
        service = earlier.premise.writer.split()[0]
        raise InkwalkError(
            f"The story from {service} does not fit this world or hero ({error.cause.rstrip('.')})."
            f" Add --use story={service} for a new one, or choose a --plot."
        ) from error
    changes = {"authored": False, "given": asked.given, "plot": asked.plot}
    return file, graph, premise.model_copy(update=changes)


def _asked_before(earlier: Adventure | None, place: Place) -> Premise:
    if earlier is None:
        return Premise()
    premise, given = earlier.premise, earlier.premise.given
    names = {key: name for key, name in premise.names.items() if key in given}
    return _asking(
        _carried_over(names, earlier.world.place, place),
        premise.trouble if "trouble" in given else "",
        premise.wish,
        premise.plot if "plot" in given else None,
    )


def _asked_now(had: Premise, brief: Brief, before: Premise, place: Place) -> Premise:
    known = [HERO, *map(_key, range(len(place.things)))]
    for key in brief.names or {}:
        if key not in known:
            raise InkwalkError(f"There is no {key!r} to name; {did_you_mean(key, known)}")
    wish = had.wish if brief.wish is None else " ".join(brief.wish.split())
    trouble = " ".join((brief.trouble or "").split())
    # Confirming our own guess is no change.
    trouble = had.trouble if brief.trouble is None or trouble == before.trouble else trouble
    plot = had.plot if brief.plot is None and (wish, trouble) == (had.wish, had.trouble) else None
    names = {key: name for key, name in (had.names | _tidied(brief.names)).items() if name}
    return _asking(names, trouble, wish, brief.plot or plot)


def _asking(names: dict[str, str], trouble: str, wish: str, plot: str | None) -> Premise:
    given = [*sorted(names), *["trouble"] * bool(trouble), *["plot"] * bool(plot)]
    return Premise(names=names, trouble=trouble, wish=wish, plot=plot, given=given)


def _tidied(names: Mapping[str, str] | None) -> dict[str, str]:
    return {key: " ".join(name.split()) for key, name in (names or {}).items()}


def _key(index: int) -> str:
    return f"thing-{index}"


def _carried_over(names: dict[str, str], former: Place, place: Place) -> dict[str, str]:
    """A corrected world numbers its things afresh."""
    if former == place:
        return names
    moved = {HERO: names[HERO]} if HERO in names else {}
    for index, thing in enumerate(former.things):
        if _key(index) in names and (now := _same_thing(thing, place.things)) is not None:
            moved[_key(now)] = names[_key(index)]
    return moved


def _same_thing(thing: Thing, things: list[Thing]) -> int | None:
    alike = [
        index
        for index, one in enumerate(things)
        if one.character == thing.character
        and (thing.character is not None or (one.kind, one.label) == (thing.kind, thing.label))
    ]
    return min(alike, key=lambda index: apart(things[index].position, thing.position), default=None)
