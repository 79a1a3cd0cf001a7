import struct
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw
from sample_page import draw_sample_page

from inkwalk.comic.load import load_page
from inkwalk.errors import InkwalkError


@pytest.fixture(scope="module")
def picture():
    return draw_sample_page().resize((330, 270))


def difference(loaded, expected):
    assert loaded.dtype == np.uint8
    return np.abs(loaded.astype(int) - np.asarray(expected.convert("RGB"))).mean()


def refusal(path):
    with pytest.raises(InkwalkError) as error:
        load_page(path)
    assert "\n" not in str(error.value)
    assert path.name in str(error.value)
    return str(error.value)


def write_png_header(path, width, height):
    """A PNG that states its size and holds no pixels."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT"))


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("PNG", mode) for mode in ("RGB", "P", "L", "LA", "1")),
        *(("JPEG", mode) for mode in ("RGB", "L", "CMYK")),
        ("WEBP", "RGB"),
    ],
)
def test_reads_by_content_whatever_the_name(tmp_path, picture, kind, mode):
    saved = picture.convert(mode)
    saved.save(tmp_path / "page.txt", kind, quality=95)
    assert difference(load_page(tmp_path / "page.txt"), saved) < 5


def test_reads_the_first_picture_of_a_phone_jpeg(tmp_path, picture):
    picture.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[picture.rotate(180)])
    assert difference(load_page(tmp_path / "a.jpg"), picture) < 8


def test_scales_sixteen_bits(tmp_path, picture):
    grey = picture.convert("L")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / "page.png")
    assert difference(load_page(tmp_path / "page.png"), grey) == 0


def test_turns_a_photo_upright(tmp_path, picture):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture.rotate(90, expand=True).save(tmp_path / "page.jpg", exif=exif, quality=95)
    assert difference(load_page(tmp_path / "page.jpg"), picture) < 5


@pytest.mark.parametrize("mode", ["RGBA", "P"])
def test_lays_transparency_over_white(tmp_path, mode):
    ink = Image.new("RGBA", (200, 200), (0, 0, 0, 0))
    ImageDraw.Draw(ink).circle((100, 100), 50, "black")
    ink.convert(mode).save(tmp_path / "ink.png")
    page = load_page(tmp_path / "ink.png")
    assert page[5, 5].tolist() == [255, 255, 255]
    assert page[100, 100].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "profile", [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"nonsense"]
)
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_survives_colour_profiles(tmp_path, picture, profile, mode):
    picture.convert(mode).save(tmp_path / "page.png", icc_profile=profile)
    assert difference(load_page(tmp_path / "page.png"), picture.convert(mode)) < 1


def test_names_what_is_wrong_with_a_file(tmp_path, picture):
    (tmp_path / "empty.png").touch()
    (tmp_path / "notes.png").write_text("not a picture")
    (tmp_path / "other.png").write_bytes(b"\xff\x0a" + bytes(40))
    picture.resize((40, 30)).save(tmp_path / "icon.png")
    assert "does not exist" in refusal(tmp_path / "missing.png")
    assert "is a folder" in refusal(tmp_path)
    assert "is empty" in refusal(tmp_path / "empty.png")
    assert "not an image" in refusal(tmp_path / "notes.png")
    assert "JPEG XL" in refusal(tmp_path / "other.png")
    assert "too small" in refusal(tmp_path / "icon.png")


@pytest.mark.parametrize("kind", ["png", "jpg", "webp"])
@pytest.mark.parametrize("kept", [0.002, 0.6])
def test_refuses_a_truncated_file(tmp_path, picture, kind, kept):
    path = tmp_path / f"page.{kind}"
    picture.save(path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert "damaged" in refusal(path)


@pytest.mark.parametrize("side", [10_001, 40_000])
def test_refuses_a_huge_image_from_its_header(tmp_path, side):
    write_png_header(tmp_path / "huge.png", side, side)
    assert "100 megapixels" in refusal(tmp_path / "huge.png")


def test_goes_on_to_decode_at_the_limit_without_a_warning(tmp_path):
    write_png_header(tmp_path / "large.png", 10_000, 10_000)
    with warnings.catch_warnings(action="error"):
        assert "truncated" in refusal(tmp_path / "large.png")


@pytest.mark.parametrize("colour", ["white", "black", (0, 0, 0, 0)])
def test_refuses_a_blank_page(tmp_path, colour):
    Image.new("RGBA", (600, 800), colour).save(tmp_path / "page.png")
    assert "blank" in refusal(tmp_path / "page.png")


def test_tells_a_blank_scan_from_a_light_sketch(tmp_path):
    grain = np.random.default_rng(0).normal(0, 9, (1400, 1000, 1))
    shadow = np.linspace(0, 35, 1000)[:, None]
    scan = Image.fromarray((grain - shadow + [232, 220, 190]).clip(0, 255).astype(np.uint8))
    draw = ImageDraw.Draw(scan)
    draw.rectangle((0, 0, 8, 1400), "black")
    draw.text((500, 1320), "12", "black", font_size=18)
    scan.save(tmp_path / "scan.jpg")
    assert "blank" in refusal(tmp_path / "scan.jpg")
    draw.circle((500, 600), 150, outline=(110, 110, 110), width=3)
    scan.save(tmp_path / "sketch.jpg")
    assert load_page(tmp_path / "sketch.jpg").shape == (1400, 1000, 3)
