"""A book's new pages as PNG, PDF and CBZ, read back by Inkwalk's own readers."""

import shutil
import zipfile

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import inkwalk
from inkwalk import InkwalkError
from inkwalk.book.store import Draft, load_book
from inkwalk.comic.files import open_comic
from inkwalk.pipeline.opened import encode_png, read_picture
from inkwalk.schema import Ending, RedrawnPage
from inkwalk.showcase import shipped_books
from inkwalk.story.playthrough import best_playthrough

CREDITS = "手塚 & <i>Z</i>\nCC BY"


def grey(tone, size=(90, 120)):
    return np.full((*size[::-1], 3), tone, np.uint8)


def tones(path):
    with open_comic(path) as comic:
        pages = [comic.thumbnail(number) for number in range(comic.page_count)]
        return [round(np.median(page)) for page in pages], comic.direction, comic.title


@pytest.fixture
def played(sample_book, tmp_path):
    """It holds pages 1, 3 and 4 of 4, read right to left. Its second ending takes two pages."""
    folder = shutil.copytree(sample_book, tmp_path / "book")
    book, draft = load_book(folder), Draft(folder)
    [page], graph = book.pages, book.adventure.graph
    page.reading.direction, size = "rtl", page.reading.size

    def picture(tone):
        return draft.add("page", ".png", encode_png(grey(tone, size)))

    def ending(name, *pages):
        first, *more = (
            RedrawnPage(file=picture(t), page=i, size=size, redrawn=[]) for i, t in pages
        )
        told = {"captions": [], "finished": True, "snapshot": best_playthrough(graph, name)}
        return Ending(
            **first.model_dump(), **told, panel=0, played_page=0, name=name, more_pages=more
        )

    tone_of = {0: 10, 3: 40, 2: 30}
    book.pages = [
        page.model_copy(update={"number": n, "file": picture(tone_of[n])}) for n in tone_of
    ]
    first, second, *_ = graph.endings
    book.endings = [ending(first, (2, 100)), ending(second, (2, 200), (1, 210))]
    book.page_count, book.title = 4, "Grey Days"
    draft.commit(book)
    return folder


@pytest.mark.parametrize("suffix", ["pdf", "cbz"])
def test_the_comic_has_its_last_ending_in_place_and_reads_the_same_way(played, tmp_path, suffix):
    [path] = inkwalk.export(played, tmp_path / f"new.{suffix}", credits=CREDITS + "\x07")
    assert tones(path) == ([10, 200, 210], "rtl", "Grey Days")
    if suffix == "pdf":
        assert pypdfium2.PdfDocument(path).get_metadata_value("Author") == CREDITS
    else:
        assert b"&amp; &lt;i&gt;Z" in zipfile.ZipFile(path).read("ComicInfo.xml")
    assert load_book(played).credits == CREDITS


def test_an_ending_is_chosen_by_name_or_number_and_the_comic_gives_the_rest(played, tmp_path):
    (comic := tmp_path / "comic").mkdir()
    for number in range(1, 5):
        page = grey(10 * number)
        page[20:60, 20:60] = 255
        Image.fromarray(page).save(comic / f"{number}.png")
    for choice in (1, load_book(played).endings[0].name):
        [path] = inkwalk.export(played, tmp_path / f"{choice}.cbz", ending=choice, comic=comic)
        assert tones(path)[0] == [10, 20, 100, 40]
    with pytest.raises(InkwalkError, match="or a playthrough from 1 to 2"):
        inkwalk.export(played, tmp_path / "x.cbz", ending=3)
    (comic / "2.png").write_bytes((comic / "2.png").read_bytes()[:50])
    [path] = inkwalk.export(played, tmp_path / "torn.pdf", comic=comic)
    assert tones(path)[0] == [10, 255, 200, 210]
    (comic / "4.png").unlink()
    with pytest.raises(InkwalkError, match="has 3 pages"):
        inkwalk.export(played, tmp_path / "x.cbz", comic=comic)


def test_several_new_pages_are_numbered_and_nothing_is_overwritten_unasked(played, tmp_path):
    (mine := tmp_path / "new-4.png").write_text("mine")
    with pytest.raises(InkwalkError, match="exists already"):
        inkwalk.export(played, tmp_path / "new.png")
    assert ([*tmp_path.glob("*.png")], mine.read_text()) == ([mine], "mine")
    paths = inkwalk.export(played, tmp_path / "new.png", credits="Me", overwrite=True)
    assert [path.name for path in paths] == ["new-3.png", "new-4.png"]
    assert (np.array(Image.open(mine)) == 210).all()
    assert Image.open(mine).info["Author"] == "Me"
    with pytest.raises(InkwalkError, match=r"end it in \.png"):
        inkwalk.export(played, tmp_path / "new.gif")


def test_a_book_that_no_one_has_played_gives_its_best_ending(sample_book, tmp_path):
    [path] = inkwalk.export(sample_book, tmp_path / "new.png")
    book, new = load_book(sample_book), np.array(Image.open(path))
    [page] = book.pages
    printed = read_picture(sample_book, page.file)
    first, *_, last = (
        np.s_[y : y + h, x : x + w] for x, y, w, h in (p.box for p in page.reading.panels)
    )
    assert np.array_equal(new[first], printed[first])
    assert not np.array_equal(new[last], printed[last])
    assert not book.endings


def test_the_shipped_book_takes_credits_into_its_file_and_is_left_as_it_was(tmp_path):
    [shipped] = shipped_books()
    [path] = inkwalk.export(shipped, tmp_path / "night.inkwalk", credits="Me")
    assert (load_book(path).credits, load_book(shipped).credits) == ("Me", "")
