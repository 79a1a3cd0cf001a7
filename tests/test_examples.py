"""Every program in examples/, on small inputs of our own."""

import csv
import json
import re
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from sample_page import PANEL_BOXES
from sample_rig import FUR, NOSE, RigFile

import inkwalk
from inkwalk.comic.files import open_comic
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.model_file import load_model
from inkwalk.splats import Camera, discs, load_splats, render

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.fixture
def book(sample_book, tmp_path):
    """Made already, so that an example pays only for what it changes."""
    return shutil.copytree(sample_book, tmp_path / "books" / "page")


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A rigged dog, and pictures of it from all round."""
    folder, rig = tmp_path_factory.mktemp("studio"), RigFile()
    rig.save(folder / "rig.glb")
    points, faces = trimesh.sample.sample_surface(rig.mesh, 6000, seed=1)
    colours = np.where(points[:, 2:] > 0.5, NOSE, FUR) / 255
    dog = discs(points, rig.mesh.face_normals[faces], 0.02, colours)
    frames = []
    for index in range(16):
        eye = 2.5 * np.array([np.sin(2.4 * index), index / 20 - 0.1, np.cos(2.4 * index)])
        camera = Camera.looking_at(eye, (0, 0.4, 0), (64, 64), 35)
        Image.fromarray(render(dog, camera).rgba()).save(folder / f"{index}.png")
        pose = camera.world_from_camera[[0, 2, 1, 3]] * [[1], [-1], [1], [1]]
        frames.append({"file_path": f"{index}.png", "transform_matrix": pose.tolist()})
    cameras = {"camera_angle_x": np.radians(35), "frames": frames}
    (folder / "transforms_train.json").write_text(json.dumps(cameras))
    return folder


def test_each_example_is_run_here_and_uses_only_the_public_api():
    for example in EXAMPLES.glob("*.py"):
        source = example.read_text()
        assert f'run("{example.stem}"' in Path(__file__).read_text()
        assert set(re.findall(r"\binkwalk\.(\w+)", source)) <= {*inkwalk.__all__, "splats"}


def test_reader(run, sample_file, book):
    printed = run("reader", sample_file, book)
    ending = inkwalk.load_book(book).endings[-1]
    assert ending.finished
    assert ending.captions[-1] in printed
    assert Image.open(book / ending.file).size == ending.size


def test_author(run, sample_file, book, tmp_path):
    printed = run("author", sample_file, book, tmp_path / "site", "--credits", "Drawn by us")
    assert "Clear as a Bell, Still Ringing" in printed
    assert (tmp_path / "site" / "index.html").is_file()


def test_pet_owner(run, sample_file, tmp_path):
    x, y, width, height = PANEL_BOXES[1]
    Image.open(sample_file).crop((x + 9, y + 150, x + width - 99, y + height - 9)).save(
        tmp_path / "dog.png"
    )
    run("pet_owner", tmp_path / "dog.png", tmp_path / "pet", "--say", "Pip, hop!")
    assert load_hero(tmp_path / "pet" / "page" / "hero.glb").name == "Pip"
    assert Image.open(tmp_path / "pet" / "jump.gif").n_frames > 1


def test_artist(run, studio, tmp_path):
    run("artist", studio, studio / "rig.glb", tmp_path, "--steps", 200)
    hero = load_hero(tmp_path / "hero.glb")
    assert {"walk", "sit"} <= set(hero.clips)
    assert len(load_splats(tmp_path / "mid-stride.spz")) > 500


def test_wiggle_bulldozer(run, studio, tmp_path):
    run("wiggle_bulldozer", studio, tmp_path, "--steps", 30)
    assert list(load_model(tmp_path / "wiggling.glb").rig.clips) == ["wiggle"]


def test_researcher(run, sample_file, tmp_path):
    printed = run("researcher", sample_file, tmp_path / "page.ply", "--splats", 500, "--steps", 40)
    first, last = map(float, re.findall(r"([\d.]+) dB", printed))
    assert last > first + 6
    assert len(load_splats(tmp_path / "page.ply")) == 500


def test_librarian(run, sample_file, book, tmp_path):
    """It goes on from an earlier run, which made the one good comic."""
    (comics := tmp_path / "comics").mkdir()
    shutil.copy(sample_file, comics)
    (comics / "torn.cbz").write_text("PK")
    with open_comic(sample_file) as comic:
        (book.parent / "catalogue.json").write_text(
            json.dumps({"books": {comic.fingerprint: "page"}})
        )
    run("librarian", comics, book.parent)
    rows = csv.DictReader((book.parent / "pages.csv").read_text().splitlines())
    assert {row["comic"]: row["status"] for row in rows} == {
        "page.png": "skipped",
        "torn.cbz": "failed",
    }
