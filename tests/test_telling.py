"""A book's story through rebuilds, guests and edits: an author's work is never lost."""

import shutil
from pathlib import Path

import pytest
from places import PALETTE

import inkwalk
from inkwalk import InkwalkError
from inkwalk.book.store import Draft, holds_work
from inkwalk.pipeline.editing import check_story, open_story, save_story
from inkwalk.pipeline.story_files import Troupe
from inkwalk.pipeline.telling import Brief, Setting, retell, tell
from inkwalk.schema.editor import Revision, Submission
from inkwalk.splats import load_splats, save_splats
from inkwalk.story.props import build_prop

OWN = """# Mine.
title = "The Statue"
[spots.here]
position = [0, 0]
[props.statue]
file = "statue.ply"
starts = "here"
[steps.look]
action = "talk"
spot = "here"
prompt = "Show it to {hero}"
"""


@pytest.fixture
def book(sample_book, tmp_path):
    return Path(shutil.copytree(sample_book, tmp_path / "book"))


@pytest.fixture
def own(tmp_path):
    save_splats(build_prop("bell", PALETTE), tmp_path / "statue.ply")
    (tmp_path / "own.toml").write_text(OWN)
    return tmp_path / "own.toml"


def retitled(book, title):
    opened = open_story(book)
    story = opened.proof.story.model_dump() | {"title": title}
    text = check_story(book, Revision(text=opened.proof.text, story=story)).text
    return save_story(book, Submission(text=text, version=opened.version))


def test_what_the_reader_chose_outlasts_later_choices(book):
    inkwalk.make(None, book, plot="chase", trouble="The hat is gone for good")
    way = inkwalk.make(None, book, names={"hero": "Pip"}).adventure
    assert (way.premise.plot, way.premise.trouble) == ("chase", "The hat is gone for good")
    assert "Pip" in way.graph.model_dump_json()
    assert inkwalk.make(None, book, wish="build a den").adventure.premise.plot == "shelter"
    assert len(list(book.glob("story-*"))) == 1


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"plot": "chace"}, "did you mean 'chase'"),
        ({"wish": "x" * 301}, "at most 300"),
        ({"names": {"wolf": "Grey"}}, "no 'wolf' to name"),
        ({"story": "nowhere.toml"}, "no story file"),
    ],
)
def test_a_bad_choice_is_refused(book, choice, message):
    with pytest.raises(InkwalkError, match=message):
        inkwalk.make(None, book, **choice)


def test_a_story_saved_by_the_editor_is_work_and_is_never_lost(book):
    path = book / retitled(book, "Mine").file
    text = path.read_text()
    assert holds_work(book, inkwalk.load_book(book))
    assert inkwalk.make(None, book).adventure.graph.title == "Mine"
    named = inkwalk.make(None, book, names={"hero": "Pip"}).adventure
    assert named.graph.title == "Mine"
    assert 'hero = "Pip"' in (book / named.story).read_text()
    replaced = inkwalk.make(None, book, plot="show")
    assert replaced.adventure.graph.title == "Pip Takes the Stage"
    assert (book / named.story).is_file()
    assert path.read_text() == text
    assert holds_work(book, replaced)


def test_a_mistake_leaves_the_last_good_version_playing(book):
    opened, before = open_story(book), inkwalk.load_book(book)
    broken = opened.proof.text.replace("title", "titel", 1)
    with pytest.raises(InkwalkError, match="line 1: "):
        save_story(book, Submission(text=broken, version=opened.version))
    assert (book / opened.file).read_text() == opened.proof.text
    (book / opened.file).write_text(broken)
    for rebuild in (lambda: retell(book), lambda: inkwalk.make(None, book)):
        with pytest.raises(InkwalkError, match=f"{opened.file}, line 1: .*did you mean 'title'"):
            rebuild()
    assert inkwalk.load_book(book) == before
    assert open_story(book).proof.mistake.line == 1
    with pytest.raises(InkwalkError, match="changed elsewhere"):
        save_story(book, Submission(text=opened.proof.text, version=opened.version))


def test_an_authors_story_and_prop_move_into_the_book(book, own):
    first = inkwalk.make(None, book, story=own).adventure
    (own.parent / "statue.ply").unlink()
    again = inkwalk.make(None, book).adventure
    assert (again.story, again.graph) == (first.story, first.graph)
    assert (book / again.story).read_text().startswith("# Mine.")
    statue = load_splats(book / again.graph.props["statue"].file)
    assert statue.means[:, 1].max() == pytest.approx(0.28, abs=0.02)


def test_a_prop_must_be_beside_its_story(book, own):
    inner = own.parent / "inner" / "own.toml"
    inner.parent.mkdir()
    inner.write_text(OWN.replace("statue.ply", "../statue.ply"))
    with pytest.raises(InkwalkError, match=r"line 6: there is no '\.\./statue\.ply' beside"):
        inkwalk.make(None, book, story=inner)


def test_an_edited_story_follows_its_figure_into_a_corrected_world(book):
    inkwalk.make(None, book, plot="friends")
    retitled(book, "Mine")
    former = inkwalk.load_book(book)
    way, troupe = former.adventure, Troupe.of(former, book)
    place = troupe.place.model_copy(update={"things": troupe.place.things[::-1]})
    setting = Setting(former.pages[0].reading, 0, place, troupe.hero, way.hero, way.extras, [])
    _, graph, premise = tell(setting, Brief(), Draft(book), former, way)
    assert (graph.title, graph.spots) == ("Mine", way.graph.spots)
    assert premise.authored
