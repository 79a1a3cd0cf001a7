"""One real book, made once from the project's own page, and everything done to it afterwards."""

import json
import re
import shutil
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import pytest
from PIL import Image
from sample_page import CHILD_BOXES, DOG_BOXES, PANEL_BOXES
from skimage.metrics import structural_similarity

import inkwalk
from inkwalk import InkwalkError
from inkwalk.ink.typesetting import Block, write
from inkwalk.pipeline.read import skim
from inkwalk.rig.gltf import load_hero, save_hero
from inkwalk.schema import Deed
from inkwalk.story.playthrough import best_playthrough


@pytest.fixture
def book(sample_book, tmp_path):
    return shutil.copytree(sample_book, tmp_path / "book")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def picture(path):
    return np.array(Image.open(path))


def cut(image, box):
    x, y, width, height = box
    return image[y : y + height, x : x + width]


def middle(box):
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def finish(book):
    return inkwalk.redraw(book, best_playthrough(inkwalk.load_book(book).adventure.graph))


def test_the_dog_is_the_hero_and_the_book_holds_just_its_files(sample_book):
    book = inkwalk.load_book(sample_book)
    reading = book.pages[0].reading
    first = reading.characters[reading.hero].appearances[0]
    assert middle(first.box) == pytest.approx(middle(DOG_BOXES[first.panel]), abs=20)
    assert book.adventure.hero.body == "quadruped"
    assert set(contents(sample_book)) == {"book.json", *book.files}


def test_the_pictures_show_the_panel_a_closed_world_and_a_new_ending(
    sample_book, sample_file, tmp_path
):
    inkwalk.render(sample_book, tmp_path)
    page, book = picture(sample_file), inkwalk.load_book(sample_book)
    boxes = [panel.box for panel in book.pages[0].reading.panels]

    scenery = np.ones(page.shape[:2], bool)
    for box in [DOG_BOXES[0], *(balloon.box for balloon in book.pages[0].reading.balloons)]:
        cut(scenery, box)[:] = False
    similarity = structural_similarity(
        cut(page, boxes[0]), picture(tmp_path / "panel.png"), channel_axis=2, full=True
    )[1]
    assert similarity[cut(scenery, boxes[0])].mean() >= 0.85
    assert (picture(tmp_path / "around.png")[..., 3] >= 250).mean() >= 0.99
    changed = (picture(tmp_path / "ending.png") != page).any(axis=2)
    assert not cut(changed, PANEL_BOXES[0]).any()
    assert min(cut(changed, box).mean() for box in PANEL_BOXES[1:]) > 0.8


def test_the_ending_tells_what_this_reader_did(book):
    finished = finish(book)
    adventure = inkwalk.load_book(book).adventure
    graph, here = adventure.graph, adventure.hero.start
    idler = best_playthrough(graph)
    idler.state = graph.start
    idler.deeds = [Deed(kind="trick", name="jump", reader=here, hero=here)]
    unfinished = inkwalk.redraw(book, idler)

    assert (finished.finished, unfinished.finished) == (True, False)
    assert graph.endings[finished.name].best
    assert unfinished.name == graph.states[graph.start].ending != finished.name
    assert any("leapt" in caption for caption in unfinished.captions)
    assert inkwalk.load_book(book).endings == [finished, unfinished]
    assert (picture(book / finished.file) != picture(book / unfinished.file)).mean() > 0.3


def test_a_second_way_in_reuses_the_hero_keeps_the_first_and_gets_a_strip(book, sample_file):
    before, earlier_ending = inkwalk.load_book(book), finish(book)
    (book / "my notes.txt").write_text("mine")
    after = inkwalk.make(sample_file, book, panel=3)
    assert after.adventure.hero.file == before.adventure.hero.file
    assert (after.endings, after.other_adventures) == ([earlier_ending], [before.adventure])
    assert set(contents(book)) == {"book.json", "my notes.txt", *after.files}

    page, ending = picture(sample_file), finish(book)
    assert np.array_equal(picture(book / ending.file)[: len(page)], page)
    assert [box[1] > len(page) for box in ending.redrawn] == [True] * 3
    assert inkwalk.make(None, book, panel=0).adventure == before.adventure


def test_a_correction_remakes_only_what_it_touches(book):
    before = inkwalk.load_book(book)
    reading = before.pages[0].reading
    reading.panels[2].hints.kind = "indoors"
    assert inkwalk.make(None, book, reading=reading).adventure == before.adventure
    reading.panels[0].hints.horizon_y = 150
    after = inkwalk.make(None, book, reading=reading)
    assert after.adventure.hero.file == before.adventure.hero.file
    assert after.adventure.world.place.camera.principal[1] == pytest.approx(
        150 - PANEL_BOXES[0][1], abs=8
    )
    assert not (book / before.adventure.world.splats).exists()


def test_an_authors_story_and_the_endings_outlive_a_correction_of_the_panels(book, tmp_path):
    made = inkwalk.load_book(book)
    mine = tmp_path / "mine.toml"
    mine.write_text("# Mine.\n" + (book / made.adventure.story).read_text())
    story = inkwalk.make(None, book, story=mine).adventure.story
    finish(book)
    reading = made.pages[0].reading.model_copy(
        update={"characters": [], "hero": None, "balloons": []}
    )
    reading.panels = reading.panels[1:2]
    after = inkwalk.make(None, book, reading=reading, panel=0)
    assert (after.other_adventures, len(after.endings)) == ([], 1)
    assert (book / story).read_text() == mine.read_text()


def test_a_picture_books_ending_is_pages_later_with_new_prose(book, sample_file, tmp_path):
    leaf = Image.new("RGB", (900, 800), "white")
    leaf.paste(Image.open(sample_file).crop((30, 30, 530, 430)).resize((800, 560)), (50, 40))
    lines = ["The dog ran off into the dark woods,", "and he was never seen again."]
    write(leaf, Block(lines, "prose", 30), (450, 700), (0, 0, 0))
    (tmp_path / "tale").mkdir()
    shutil.copy(sample_file, tmp_path / "tale" / "1.png")
    for number in (2, 3, 4):
        leaf.save(tmp_path / "tale" / f"{number}.png")
    made = inkwalk.make(tmp_path / "tale", book, ending_at=2)
    assert [page.number for page in made.pages] == [0, 2, 3]

    ending = finish(book)
    assert (ending.played_page, ending.page, len(ending.more_pages)) == (0, 1, 1)
    last = picture(book / ending.more_pages[0].file)
    words = [one.text for one in skim(last, "ltr").balloons if one.box[1] > 600]
    assert SequenceMatcher(None, " ".join(words), ending.captions[-1]).ratio() > 0.8
    assert (last[60:580, 70:830] != np.array(leaf)[60:580, 70:830]).mean() > 0.8


def test_a_click_chooses_another_hero(book, sample_file):
    made = inkwalk.make(sample_file, book, hero_at=middle(next(iter(CHILD_BOXES.values()))))
    assert made.adventure.hero.body == "biped"


def test_a_page_without_characters_gets_the_companion_and_says_so(tmp_path):
    rng = np.random.default_rng(0)
    meadow = np.full((240, 320, 3), (170, 205, 235), np.uint8)
    meadow[120:] = np.add((120, 165, 80), rng.integers(-12, 12, (120, 320, 1)))
    Image.fromarray(meadow).save(tmp_path / "meadow.webp")
    made = inkwalk.make(tmp_path / "meadow.webp", tmp_path / "book")
    assert made.adventure.hero.character is None
    assert "No character" in made.notes[0]
    assert finish(tmp_path / "book").finished


def test_an_edited_story_is_compiled_and_never_overwritten(book, sample_file, tmp_path):
    story = book / inkwalk.load_book(book).adventure.story
    edited = re.sub(r"(?m)^prompt = .*$", 'prompt = "Paws to work!"', story.read_text())
    story.write_text(edited)
    graph = inkwalk.make(sample_file, book).adventure.graph
    assert "Paws to work!" in [
        edge.prompt for state in graph.states.values() for edge in state.edges
    ]

    Image.open(sample_file).rotate(180).save(tmp_path / "other.png")
    with pytest.raises(InkwalkError, match="another page"):
        inkwalk.make(tmp_path / "other.png", book)
    assert story.read_text() == edited


def test_another_page_does_not_replace_a_book_with_endings(book, sample_file, tmp_path):
    finish(book)
    Image.open(sample_file).rotate(180).save(tmp_path / "other.png")
    with pytest.raises(InkwalkError, match="endings"):
        inkwalk.make(tmp_path / "other.png", book)


def test_an_interrupted_first_make_leaves_nothing(sample_file, tmp_path):
    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        inkwalk.make(sample_file, tmp_path / "new" / "book", progress=interrupt)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out", "out/thesis.txt", "out/book.json"])
def test_make_never_overwrites_what_it_did_not_make(sample_file, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"chapters": 3}')
    with pytest.raises(InkwalkError, match="folder"):
        inkwalk.make(sample_file, tmp_path / "out")
    assert (tmp_path / name).read_text() == '{"chapters": 3}'


def test_render_replaces_its_own_pictures_and_no_others(sample_book, tmp_path):
    hero = sample_book / inkwalk.load_book(sample_book).adventure.hero.file
    pictures = [tmp_path / "source.png", tmp_path / "sheet.png"]
    assert inkwalk.render(hero, tmp_path) == inkwalk.render(hero, tmp_path) == pictures
    Image.new("RGB", (4, 4)).save(tmp_path / "sheet.png")
    with pytest.raises(InkwalkError, match="not drawn by Inkwalk"):
        inkwalk.render(hero, tmp_path)
    assert picture(tmp_path / "sheet.png").shape == (4, 4, 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "newer Inkwalk"),
        ({"files": {"../diary.txt": ""}}, "outside"),
        ({"pages": 3}, "damaged"),
        ({"pages": []}, "damaged"),
    ],
)
def test_a_book_that_cannot_be_opened_says_why(book, change, message):
    index = book / "book.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | change))
    with pytest.raises(InkwalkError, match=message):
        inkwalk.load_book(book)


def test_a_books_hero_knows_where_on_the_page_it_was_drawn(sample_book):
    book = inkwalk.load_book(sample_book)
    source = load_hero(sample_book / book.adventure.hero.file).source
    assert source.picture_size == book.pages[0].reading.size
    drawn = DOG_BOXES[book.adventure.hero.source_panel]
    assert middle(source.box_xywh) == pytest.approx(middle(drawn), abs=20)


def test_a_guest_plays_by_name_through_corrections_until_the_part_is_given_back(
    book, sample_file, tmp_path
):
    drawn = inkwalk.load_book(book).adventure
    own = load_hero(book / drawn.hero.file)
    lacking = {name: clip for name, clip in own.clips.items() if name != "dig"}
    save_hero(replace(own, name=r"Bis\1cuit", clips=lacking), tmp_path / "guest.glb")
    inkwalk.make(sample_file, book, hero=tmp_path / "guest.glb")
    (tmp_path / "guest.glb").unlink()

    cast = inkwalk.make(sample_file, book, hero_at=middle(DOG_BOXES[0])).adventure
    assert (cast.hero.guest, cast.hero.as_drawn, cast.world) == (True, False, drawn.world)
    assert "dig" in load_hero(book / cast.hero.file).clips
    told = " ".join(finish(book).captions)
    assert r"Bis\1cuit" in told
    assert "hero" not in told

    back = inkwalk.make(sample_file, book, drawn_hero=True).adventure
    assert (back.hero.guest, back.hero.name, back.graph) == (False, None, drawn.graph)
