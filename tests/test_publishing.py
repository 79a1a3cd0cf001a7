"""A book as a website: what goes into it, what stays out, and what may be written over."""

import gzip
import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import inkwalk
from inkwalk import InkwalkError
from inkwalk.app.cli import app
from inkwalk.app.publish_books import find_book
from inkwalk.book.site_folder import SIGNATURE, drafting_site
from inkwalk.book.store import Draft, load_book
from inkwalk.pipeline.opened import encode_png
from inkwalk.pipeline.sharing import slimming
from inkwalk.rig.gltf import load_hero
from inkwalk.schema.site import Site, WayFile
from inkwalk.showcase import shipped_books
from inkwalk.splats import Camera, load_splats, render

[SHIPPED] = shipped_books()
MARKUP = "</script><img src=x onerror=alert(1)>"
SECRET = "kept-private"


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def book(sample_book, tmp_path_factory):
    """Two ways in, of which one ends on a later page; a page that neither needs; and secrets."""
    folder = shutil.copytree(sample_book, tmp_path_factory.mktemp("publishing") / SECRET)
    book, draft = load_book(folder), Draft(folder)
    [page], way = book.pages, book.adventure
    blank = draft.add("page", ".png", encode_png(np.zeros((*page.reading.size[::-1], 3), "u1")))
    book.pages += [page.model_copy(update={"number": 1, "file": blank})]
    book.pages += [page.model_copy(update={"number": 6, "skimmed": True})]
    book.page_count, book.title, book.notes = 9, MARKUP, [SECRET]
    way.premise.wish = way.premise.trouble = way.hero.made_from = SECRET
    best = next(name for name, outcome in way.graph.endings.items() if outcome.best)
    other = way.model_copy(deep=True, update={"panel": 1, "ending_pages": [2]})
    other.hero.guest = True
    for state in other.graph.states.values():
        state.ending = state.ending if state.ending == best else None
    book.other_adventures = [other]
    draft.commit(book)
    return folder


@pytest.fixture(scope="module")
def published(book):
    """The site, and what the command printed."""
    site, before = book.with_name("site"), contents(book)
    result = CliRunner().invoke(app, ["publish", str(book), "-o", str(site), "--credits", MARKUP])
    assert result.exit_code == 0, result.exception
    assert contents(book) | {"book.json": b""} == before | {"book.json": b""}
    return site, result.stdout


@pytest.fixture(scope="module")
def manifest(published):
    index = (published[0] / "index.html").read_text(encoding="utf-8")
    return Site.model_validate_json(re.search(r'id="site">(.*?)</script>', index)[1])


@pytest.fixture(scope="module")
def ways(published, manifest):
    files = [published[0] / way.file for way in manifest.pages[0].ways]
    return [WayFile.model_validate_json(gzip.decompress(file.read_bytes())) for file in files]


def test_it_lists_the_pages_that_playing_needs_and_includes_no_other(published, manifest):
    site, printed = published
    assert re.findall(r"^  page (\d+)", printed, re.MULTILINE) == ["1", "7"]
    assert [page.number for page in manifest.pages] == [0, 6]
    assert all(np.array(Image.open(picture)).any() for picture in site.glob("book/*.webp"))


def test_every_ending_of_every_way_in_is_drawn_and_the_book_gains_none(book, published, ways):
    site, source = published[0], load_book(book)
    assert {ending.name for ending in ways[0].endings} == set(source.adventure.graph.endings)
    assert len({ending.file for way in ways for ending in way.endings}) > len(ways[0].endings) > 1
    [later] = ways[1].endings
    assert (later.page, later.played_page, ways[1].adventure.ending_pages) == (1, 0, [1])
    assert Image.open(site / later.file).size == later.size
    assert all((site / file.file).stat().st_size == file.size for file in ways[1].first)
    assert not source.endings


def test_nothing_private_is_in_it(published, ways, tmp_path):
    site = published[0]
    for name, content in contents(site).items():
        opened = gzip.decompress(content) if name.endswith(".gz") else content
        assert SECRET.encode() not in opened, name
    assert not [*site.rglob("*.toml")]
    assert not ways[0].pages[0].reading.characters
    for way, has_picture in zip(ways, (True, False), strict=True):
        glb = tmp_path / "hero.glb"
        glb.write_bytes(gzip.decompress((site / way.adventure.hero.file).read_bytes()))
        assert (load_hero(glb).cutout is not None) == has_picture


def test_title_and_credits_stay_text_and_the_book_keeps_the_credits(book, published, manifest):
    index = (published[0] / "index.html").read_text(encoding="utf-8")
    assert "<img src=x" not in index
    assert 'dir="auto">&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;</p>' in index
    assert manifest.title == load_book(book).credits == MARKUP
    licences = (published[0] / "licences.txt").read_text(encoding="utf-8")
    assert all(name in licences for name in ("rapier", "spark", "three", "Bangers", "Comic Neue"))


def test_a_dry_run_only_lists(tmp_path, monkeypatch):
    monkeypatch.setenv("INKWALK_SHELF", str(tmp_path / "shelf"))
    site = tmp_path / "site"
    result = CliRunner().invoke(app, ["publish", "Storm Night", "-o", str(site), "--dry-run"])
    assert (result.exit_code, site.exists()) == (0, False)
    assert result.stdout.endswith(f"  page 1 ({load_book(SHIPPED).pages[0].file})\n")
    assert find_book("storm-night") == SHIPPED
    with pytest.raises(InkwalkError, match="no book at Calm Day"):
        inkwalk.publish("Calm Day", site)


def write_small_site(site, words, fail=False):
    with drafting_site(site) as draft:
        name = draft.add("page", ".txt", words)
        if fail:
            raise KeyboardInterrupt
        draft.commit(SIGNATURE.decode() + name)
    return name


def test_publishing_again_replaces_only_what_was_written_and_only_when_whole(tmp_path):
    site = tmp_path / "site"
    old = write_small_site(site, b"old")
    (site / "CNAME.txt").write_text("mine")
    before = contents(site)
    with pytest.raises(KeyboardInterrupt):
        write_small_site(site, b"new", fail=True)
    assert contents(site) == before
    new = write_small_site(site, b"new")
    assert contents(site).keys() == before.keys() - {old} | {new}
    assert (site / "index.html").read_text().endswith(new)


@pytest.mark.parametrize(
    "files",
    [
        {"notes.txt": "mine"},
        {"index.html": "mine", "inkwalk-site.json": '{"files": ["index.html"]}'},
        {"inkwalk-site.json": json.dumps({"files": ["../outside.txt"]})},
        {"inkwalk-site.json": "[1"},
    ],
)
def test_any_other_folder_is_refused(files, tmp_path):
    (site := tmp_path / "site").mkdir()
    for name, text in (files | {"../outside.txt": "mine"}).items():
        (site / name).write_text(text)
    before = contents(tmp_path)
    with pytest.raises(InkwalkError, match="not a site that Inkwalk wrote"):
        inkwalk.publish(SHIPPED, site)
    assert contents(tmp_path) == before


def decibels(one, other, camera):
    pictures = [np.float32(render(each, camera).over((128, 128, 128))) for each in (one, other)]
    return 10 * np.log10(255**2 / np.mean(np.square(np.subtract(*pictures))))


def test_a_slimmed_hero_is_much_smaller_and_looks_the_same(tmp_path):
    source, slim = SHIPPED / load_book(SHIPPED).adventure.hero.file, tmp_path / "slim.glb"
    slim.write_bytes(slimming.slim_figure(source, keep_source=True))
    sizes = [len(gzip.compress(path.read_bytes(), 6)) for path in (slim, source)]
    assert sizes[0] < 0.75 * sizes[1]
    splats = [load_hero(path).splats for path in (slim, source)]
    middle = splats[1].means.mean(axis=0)
    assert decibels(*splats, Camera.looking_at(middle + 0.7, middle, (800, 800), 45)) > 42


def test_a_slimmed_coarse_world_is_smaller_and_looks_the_same(tmp_path):
    world, slim = load_book(SHIPPED).adventure.world, tmp_path / "slim.spz"
    slim.write_bytes(slimming.slim_coarse_world(SHIPPED / world.lighter))
    assert slim.stat().st_size <= (SHIPPED / world.lighter).stat().st_size
    splats = map(load_splats, (slim, SHIPPED / world.lighter))
    assert decibels(*splats, Camera.of_panel(world.place.camera)) > 33


def test_any_page_has_a_small_glimpse_and_a_long_strip_stays_readable(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (1100, 900, 3), "u1"))
    assert len(slimming.glimpse(noise)[1]) <= slimming.GLIMPSE_BYTES
    suffix, content = slimming.web_picture(Image.new("RGB", (400, 20_000)))
    (strip := tmp_path / f"strip{suffix}").write_bytes(content)
    assert Image.open(strip).size == (400, 20_000)


def test_every_edited_story_and_a_typed_title_reach_what_is_shared(book, tmp_path):
    folder = shutil.copytree(book, tmp_path / "book")
    opened, draft = load_book(folder), Draft(folder)
    [other] = opened.other_adventures
    script = (folder / other.story).read_text()
    other.story = draft.add("story", ".toml", script.encode() + b"\n")
    draft.commit(opened)
    (folder / other.story).write_text(re.sub("title = .*", 'title = "Retold"', script, count=1))
    (folder / "book.json").touch()
    [packed] = inkwalk.export(folder, tmp_path / "a.inkwalk", title=" Pip\tat  home")
    assert load_book(packed).other_adventures[0].graph.title == "Retold"
    assert [load_book(one).title for one in (folder, packed)] == ["Pip at home"] * 2


def test_a_page_of_another_size_is_refused_wherever_it_is(book, tmp_path):
    folder = shutil.copytree(book, tmp_path / "book")
    Image.new("RGB", (70, 70)).save(folder / load_book(folder).pages[1].file)
    with pytest.raises(InkwalkError, match="not the page that was read"):
        inkwalk.publish(folder, tmp_path / "site")


def test_a_new_clone_takes_a_site(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "CNAME").write_text("comic.example")
    with drafting_site(tmp_path) as draft:
        draft.commit(SIGNATURE.decode())
    assert {"CNAME", ".git", "index.html"} < {path.name for path in tmp_path.iterdir()}
