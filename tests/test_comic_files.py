import tracemalloc
import zipfile

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image
from sample_comics import EPUB, encoded, picture, write_folder, write_pdf, write_tar, write_zip

import inkwalk
from inkwalk.comic.files import open_comic
from inkwalk.errors import InkwalkError


def numbers_in(source):
    with open_comic(source) as comic:
        return [comic.page(index).shape[1] - 200 for index in range(comic.page_count)]


def refusal(source):
    with pytest.raises(InkwalkError) as error:
        numbers_in(source)
    assert "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "GIF", "TIFF", "BMP"])
def test_a_picture_is_known_by_its_content(tmp_path, kind):
    (tmp_path / "book.pdf").write_bytes(encoded(7, kind))
    assert numbers_in(tmp_path / "book.pdf") == [7]


def test_a_tiff_may_hold_several_pages(tmp_path):
    picture(1).save(tmp_path / "a.tif", save_all=True, append_images=[picture(2)])
    assert numbers_in(tmp_path / "a.tif") == [1, 2]


@pytest.mark.parametrize("write", [write_zip, write_tar, write_folder])
def test_pages_come_in_natural_order_without_stray_files(tmp_path, write):
    files = {
        "ch10/page1.png": encoded(4),
        "ch2/Page10.png": encoded(3),
        "ch2/page2": encoded(2, "JPEG"),
        "ch2/page1.jpg": encoded(1, "WEBP"),
        "cover.png": encoded(0),
        "__MACOSX/ch2/._page1.jpg": b"\0\5\x16\7",
        "ch2/.DS_Store": b"junk",
        "ch2/Thumbs.db": encoded(9, "JPEG"),
        "notes.txt": b"scanned with care",
    }
    assert numbers_in(write(tmp_path / "book.cbr", files)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comic_info_gives_the_title_and_direction(tmp_path, encoding):
    info = "<ComicInfo><Title>Café 猫</Title><Manga>YesAndRightToLeft</Manga></ComicInfo>"
    files = {"1.png": encoded(1), "ComicInfo.xml": info.encode(encoding)}
    path = write_zip(tmp_path / "a.cbz", files)
    reading = inkwalk.read(path, panels_only=True)
    assert (reading.title, reading.pages[0].direction) == ("Café 猫", "rtl")
    assert inkwalk.read(path, direction="ltr", panels_only=True).pages[0].direction == "ltr"


def test_a_broken_comic_info_loses_no_page(tmp_path):
    files = {"1.png": encoded(1), "ComicInfo.xml": b"<ComicInfo><Title>A & B"}
    assert numbers_in(write_zip(tmp_path / "a.cbz", files)) == [1]


def test_an_epub_follows_its_spine(tmp_path):
    path = write_zip(tmp_path / "book.zip", EPUB)
    assert numbers_in(path) == [2, 1]
    with open_comic(path) as comic:
        assert (comic.title, comic.direction) == ("Gold", "rtl")


def test_a_scanned_pdf_keeps_its_own_pixels(tmp_path):
    assert numbers_in(write_pdf(tmp_path / "book.cbz", [3, 1, 2])) == [3, 1, 2]


@pytest.mark.parametrize(
    "name", ["codedread3.cbr", "little_nemo_1906-09-23.cbz", "ubunchu_13_p04.pdf"]
)
def test_real_books(comics, name):
    with open_comic(comics / "books" / name) as comic:
        assert min(comic.page(comic.page_count - 1).shape[:2]) > 400


def test_a_solid_rar_is_unpacked(comics):
    assert "2 x 2 pixels" in refusal(comics / "books" / "testfile_rar5_solid.cbr")


def test_a_cut_off_rar_is_called_damaged(comics, tmp_path):
    (tmp_path / "cut.cbr").write_bytes((comics / "books" / "codedread3.cbr").read_bytes()[:20_000])
    assert "damaged" in refusal(tmp_path / "cut.cbr")


def test_thumbnails_are_small_even_of_blank_pages_and_strips(tmp_path):
    Image.new("RGB", (1600, 2400), "white").save(tmp_path / "1.jpg")
    Image.new("RGB", (300, 9000), "red").save(tmp_path / "2.png")
    with open_comic(tmp_path) as comic:
        assert [comic.thumbnail(n, 120).shape for n in (0, 1)] == [(120, 80, 3), (120, 40, 3)]
    with open_comic(write_pdf(tmp_path / "a.pdf", [0])) as comic:
        assert comic.thumbnail(0, 120).shape == (120, 80, 3)


def test_a_page_is_read_only_when_asked_for(tmp_path, monkeypatch):
    path = write_zip(tmp_path / "a.cbz", {f"{n}.png": encoded(n) for n in range(20)})
    opened, original = set(), zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile,
        "open",
        lambda self, info: opened.add(info.filename) or original(self, info),
    )
    with open_comic(path) as comic:
        comic.page(12)
    assert opened == {"12.png"}


def test_one_bad_page_does_not_lose_the_others(tmp_path):
    files = {"1.png": encoded(1), "2.png": encoded(2)[:300], "3.png": b"", "4.png": encoded(4)}
    reading = inkwalk.read(write_zip(tmp_path / "a.cbz", files), panels_only=True)
    assert [page.number for page in reading.pages] == [0, 3]
    assert [page.number for page in reading.unread] == [1, 2]
    assert "(2.png) is truncated or damaged" in reading.unread[0].reason


def test_names_in_an_archive_are_never_written(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    path = write_zip(inner / "a.cbz", {"../1.png": encoded(1), f"{tmp_path}/2.png": encoded(2)})
    assert sorted(numbers_in(path)) == [1, 2]
    assert sorted(tmp_path.rglob("*")) == [inner, path]


def test_encrypted_books_say_so(tmp_path):
    data = bytearray(write_zip(tmp_path / "a.cbz", {"1.png": encoded(1)}).read_bytes())
    data[data.rindex(b"PK\1\2") + 8] |= 1
    (tmp_path / "a.cbz").write_bytes(data)
    lock = '<encryption><EncryptionMethod Algorithm="aes128-cbc"/></encryption>'
    write_zip(tmp_path / "a.epub", {**EPUB, "META-INF/encryption.xml": lock})
    key = b"<" + b"ab" * 32 + b">"
    lock = b"/Encrypt <</Filter/Standard/V 1/R 2/P -4/O%b/U%b>> /Root" % (key, key)
    pdf = write_pdf(tmp_path / "a.pdf", [1])
    pdf.write_bytes(pdf.read_bytes().replace(b"/Root", lock))
    for name in ("a.cbz", "a.epub", "a.pdf"):
        assert f"{name} is encrypted" in refusal(tmp_path / name)


def test_damaged_and_empty_books_say_so(tmp_path):
    for path in (write_zip(tmp_path / "a", {"1.png": encoded(1)}), write_pdf(tmp_path / "b", [1])):
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        assert "damaged" in refusal(path)
    pdfium.PdfDocument.new().save(tmp_path / "empty.pdf")
    (tmp_path / "folder").mkdir()
    (tmp_path / "nothing.cbz").touch()
    write_zip(tmp_path / "empty.cbz", {})
    for name in ("empty.pdf", "folder", "nothing.cbz", "empty.cbz"):
        assert f"{name} is empty" in refusal(tmp_path / name)
    assert "such as 1.cbz" in refusal(write_zip(tmp_path / "set.zip", {"1.cbz": b"PK"}))


def test_limits_hold_in_little_memory(tmp_path):
    write_zip(tmp_path / "long.cbz", {f"{n}.png": b"" for n in range(10_001)})
    data = bytearray(write_zip(tmp_path / "a", {f"{n}.png": b"x" for n in range(3)}).read_bytes())

    def claiming(size):
        for start in (at for at in range(len(data)) if data[at : at + 4] == b"PK\1\2"):
            data[start + 24 : start + 28] = size.to_bytes(4, "little")
        (tmp_path / "a").write_bytes(data)
        return tmp_path / "a"

    write_zip(tmp_path / "zeros.cbz", {"1.png": np.zeros(2**26, np.uint8).tobytes()})
    tracemalloc.start()
    try:
        assert "10,000 pages" in refusal(tmp_path / "long.cbz")
        assert "8 GB unpacked" in refusal(claiming(3 * 2**30))
        assert "256 MB unpacked" in refusal(claiming(2**29))
        assert "not an image" in refusal(tmp_path / "zeros.cbz")
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()
