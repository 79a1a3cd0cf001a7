"""Compiles a story's file, with its props, into a book."""

from dataclasses import dataclass
from pathlib import Path

from inkwalk.book.store import Draft, changing, is_as_written, load_book
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import Book, CastHero, Graph, Place, Premise
from inkwalk.schema.source import HERO, Story, StoryProp
from inkwalk.splats import Gaussians, load_splats
from inkwalk.splats.spz import beyond_spz, encode_spz
from inkwalk.story.graph import compile_story
from inkwalk.story.props import build_prop, resized
from inkwalk.story.revising import revised_script
from inkwalk.story.script import StoryError, located, parse_story, read_script

MOST_PROP_SPLATS = 200_000


@dataclass(frozen=True)
class Troupe:
    """Who plays a story, and where."""

    place: Place
    hero: Hero
    cast: CastHero
    extras: list[CastHero]

    @classmethod
    def of(cls, book: Book, folder: Path, index: int = 0) -> "Troupe":
        way = book.adventures[index]
        return cls(way.world.place, load_hero(folder / way.hero.file), way.hero, way.extras)

    def compiled(self, story: Story) -> Graph:
        """The graph, but for its props' files."""
        own_name = "" if self.cast.guest else story.hero
        return compile_story(
            story.model_copy(update={"hero": own_name}),
            dict.fromkeys(story.props, ""),
            self.hero.clips.keys(),
            self.place,
            own_name or self.hero.name,
            {extra.character: extra.body for extra in self.extras if extra.character is not None},
        )


def compile_script(text: str, path: Path, troupe: Troupe, draft: Draft) -> Graph:
    """The graph of `text`, which is the file at `path` or is to be. Its props join `draft`."""
    with located(text, path.name):
        story = parse_story(text)
        graph = troupe.compiled(story)
        for name, prop in story.props.items():
            if prop.model:
                splats = build_prop(prop.model, troupe.place.palette, prop.size)
            else:
                splats = _authors_prop(name, prop, path.parent)
            graph.props[name].file = draft.add(prop.model or "prop", ".spz", encode_spz(splats))
    return graph


def copy_story(path: Path, troupe: Troupe, draft: Draft) -> tuple[str, Graph, list[str]]:
    """Adds an author's story to a book. Returns its file, its graph and its props' sources."""
    text = read_script(path)
    graph, story = compile_script(text, path, troupe, draft), parse_story(text)
    sources = []
    for prop in story.props.values():
        if prop.file:
            source = path.parent / prop.file
            prop.file = draft.add("source", source.suffix.lower(), source.read_bytes())
            sources.append(prop.file)
    return draft.add("story", ".toml", revised_script(text, story).encode()), graph, sources


def retell(folder: Path, text: str | None = None, index: int = 0) -> Book:
    """Compiles the story of a way in again, first replacing it with any `text`.

    The current way has `index` 0. A story with a mistake changes nothing, so the last good one
    keeps playing.
    """
    with changing(folder):
        book, draft = load_book(folder), Draft(folder)
        way = book.adventures[index]
        path = folder / way.story
        script = read_script(path) if text is None else text
        way.graph = compile_script(script, path, Troupe.of(book, folder, index), draft)
        if text is not None:
            # In place, so that the book's digest of it shows that it is someone's work. If the
            # commit is cut short, the next visit compiles it like any edited file.
            write_whole(path, text.encode())
        if not is_as_written(folder, book, path.name):
            way.premise = as_edited(way.premise, parse_story(script))
        return draft.commit(book)


def as_edited(premise: Premise, story: Story) -> Premise:
    """The premise of a story that is now an author's, with the names that the file gives."""
    named = {f"thing-{s.thing}": s.name for s in story.spots.values() if s.thing is not None}
    names = premise.names | {HERO: story.hero} | {k: name for k, name in named.items() if name}
    return premise.model_copy(update={"plot": None, "offers": [], "names": names})


def _authors_prop(name: str, prop: StoryProp, folder: Path) -> Gaussians:
    key, path = ("props", name, "file"), folder / str(prop.file).replace("\0", "")
    if not (path.resolve().is_relative_to(folder.resolve()) and path.is_file()):
        raise StoryError(key, f"there is no {prop.file!r} beside the story; put it in that folder.")
    try:
        splats = resized(load_splats(path), prop.size)
    except InkwalkError as error:
        raise StoryError(key, str(error)) from error
    if len(splats) > MOST_PROP_SPLATS:
        raise StoryError(key, f"{prop.file} has over {MOST_PROP_SPLATS:,} splats; use fewer.")
    if reason := beyond_spz(splats):
        raise StoryError(key, f"{prop.file} cannot be a prop: {reason}.")
    return splats
