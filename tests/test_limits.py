"""Files that are well formed, but ask for too much or for what is not theirs."""

import io
import pickle
import struct
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from foreign_files import edited_glb
from PIL import Image
from random_splats import random_splats
from sound_files import BVH, SOUND, hero

import inkwalk
from inkwalk.errors import LONGEST_MESSAGE, InkwalkError, NewerFormatError
from inkwalk.fit.pictures import read_header
from inkwalk.hero.dsmal.file import load_dsmal
from inkwalk.rig.bvh import load_bvh
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.mesh_file import load_mesh
from inkwalk.splats import Camera, render
from inkwalk.story.script import StoryError, line_of, located, parse_story
from inkwalk.voice.audio import read_sound
from inkwalk.world.depth_files import read_depth

STORY = 'title = "A"\n[spots.a]\nposition = [1, 2]\n[steps]\n'


@pytest.fixture(scope="module")
def sound_hero():
    return hero()


@pytest.fixture
def refusal(tmp_path):
    def refused(read, content):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(InkwalkError) as caught:
            read(tmp_path / "file")
        return str(caught.value)

    return refused


def source_of(document):
    return document["extras"]["inkwalk"]["source"]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda d: d["images"][0].update(uri="../secret.png"), "another file or address"),
        (lambda d: d["buffers"].append({"uri": "a.bin"}), "another file or address"),
        (lambda d: d["animations"][0]["extras"].update(fps=500_000), "far too long"),
        (lambda d: d["animations"][0]["extras"].update(speed=1e300), "far too large"),
        (lambda d: source_of(d).update(picture_size=[100_000, 100_000]), "its picture"),
        (lambda d: d["meshes"][0]["primitives"][0]["attributes"].update(POSITION=0), "length"),
    ],
)
def test_a_hero_names_nothing_else_and_claims_no_more_than_it_holds(
    sound_hero, refusal, edit, said
):
    assert said in refusal(load_hero, edited_glb(encode_hero(sound_hero), edit))


def test_a_hero_hides_no_second_description_for_a_browser_to_prefer(sound_hero, refusal):
    content = encode_hero(sound_hero) + struct.pack("<I4s", 4, b"JSON") + b"{}  "
    content = content[:8] + struct.pack("<I", len(content)) + content[12:]
    assert "chunks" in refusal(load_hero, content)


def test_a_hero_s_parts_are_checked_before_they_are_used(sound_hero, refusal):
    mesh, clip = sound_hero.mesh, sound_hero.clips["sway"]
    swelling = replace(clip, scales=np.full(clip.rotations_xyzw.shape[:2], 100.0))
    for said, changes in {
        "vertex does not exist": {},
        "tied to does not exist": {"tether": sound_hero.tether + len(mesh.faces)},
        "rotation or scale": {"clips": {"swell": swelling}},
        "cut-out is far too large": {"cutout": np.zeros((4200, 4200, 4), np.uint8)},
    }.items():
        content = encode_hero(replace(sound_hero, **changes))
        if not changes:
            faces = mesh.faces.astype("<u2").tobytes()
            content = content.replace(faces, b"\xf0\xff" + faces[2:])
        assert said in refusal(load_hero, content)


def test_a_newer_hero_is_neither_opened_nor_replaced(sound_hero, tmp_path):
    newer = edited_glb(encode_hero(sound_hero), lambda d: d["extras"]["inkwalk"].update(version=2))
    (tmp_path / "hero.glb").write_bytes(newer)
    SOUND["3.spz"](tmp_path / "a.spz")
    with pytest.raises(NewerFormatError):
        load_hero(tmp_path / "hero.glb")
    with pytest.raises(NewerFormatError):
        inkwalk.convert(tmp_path / "a.spz", tmp_path / "hero.glb")
    assert (tmp_path / "hero.glb").read_bytes() == newer


def test_splats_that_all_fill_the_picture_are_not_binned():
    splats = random_splats(0, 100_000)
    vast = replace(splats, axes=np.tile(100 * np.eye(3), (len(splats), 1, 1)))
    with pytest.raises(InkwalkError, match="cover the whole picture"):
        render(vast, Camera.looking_at((0, 0, 9), (0, 0, 0), (2048, 2048)))


@pytest.mark.parametrize("read", [read_depth, read_header])
def test_postscript_is_not_handed_to_an_interpreter(refusal, read):
    Image.new("L", (8, 8)).save(file := io.BytesIO(), "EPS")
    assert "PNG" in refusal(read, file.getvalue())


def test_a_pickle_allocates_nothing_by_its_own_word(refusal):
    class Vast:
        def __reduce__(self):
            return np.ndarray, ((10**12,),)

    far_in_the_memo = b"\x80\x02}r\xff\xff\xff\x7f."
    for content in (pickle.dumps({"v_template": Vast()}), far_in_the_memo):
        assert "not a whole D-SMAL" in refusal(load_dsmal, content)


def test_sound_at_an_absurd_rate_is_refused(refusal):
    soundfile.write(file := io.BytesIO(), np.zeros(9), 10**9, format="WAV")
    assert "16,000 Hz" in refusal(read_sound, file.getvalue())


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("CHANNELS 6", "CHANELS 6", "the 3 numbers"),
        ("OFFSET 0 10.5", "OFSET 0 10.5", "spine has no OFFSET"),
        ("0.0333", "33.3", "in seconds"),
    ],
)
def test_a_slip_in_a_capture_is_not_read_as_another_motion(refusal, old, new, said):
    assert said in refusal(load_bvh, BVH.replace(old, new).encode())


def test_an_obj_may_end_its_lines_in_any_way(tmp_path):
    SOUND["a.obj"](path := tmp_path / "a.obj")
    vertices = load_mesh(path)[0]
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert np.array_equal(load_mesh(path)[0], vertices)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (STORY + "a." * 90_000 + "a = 1", "line 5: this key has too many dots"),
        (STORY + "a = " + "[" * 9000, "brackets within brackets"),
        (STORY + "a = " + "9" * 9000, "a number"),
        (STORY.replace("2]", "1e300]"), "line 3: spots.a.position.2 is too large"),
        (f"```toml\n{STORY}```", "line 1: .* Remove the lines"),
    ],
    ids=["dots", "brackets", "digits", "far", "fenced"],
)
def test_a_story_beyond_reason_is_refused_at_its_line(text, said):
    with pytest.raises(StoryError, match=said), located(text):
        parse_story(text)


def test_a_line_is_found_past_long_values_and_what_only_looks_like_them():
    text = 'a = """\n[b]\n"""\nc = [ # ]\n' + "'[',\n" * 3000 + ']\n\nd = "\\"["\n[b]\ne = 1'
    assert [line_of(text, key) for key in [("a",), ("c", 7), ("d",), ("b", "e")]] == [
        1,
        4,
        3007,
        3009,
    ]


def test_a_message_stays_one_short_line_whatever_it_quotes():
    assert str(InkwalkError("a\nb\x1b[2J 猫")) == "a\\nb\\x1b[2J 猫"
    assert len(str(InkwalkError("x" * 10**6))) <= LONGEST_MESSAGE
