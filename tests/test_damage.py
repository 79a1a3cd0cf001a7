"""Whatever is wrong with a file, its reader gives a usable result or one clear line, promptly."""

from functools import cache

import numpy as np
import pytest
from ordeal import faults
from sound_files import JOB, SOUND

from inkwalk.book.store import load_book
from inkwalk.comic.files import open_comic
from inkwalk.fit.checkpoint import load_checkpoint
from inkwalk.fit.load import load_views
from inkwalk.hero.dsmal.file import load_dsmal
from inkwalk.pipeline.figures import actions_of, open_figure, posed
from inkwalk.pipeline.framing import bulk_of, draw_each, facing
from inkwalk.rig.asset import load_asset
from inkwalk.rig.bvh import load_bvh
from inkwalk.rig.clip import frame_bones
from inkwalk.rig.hero import Hero
from inkwalk.rig.mesh_file import load_mesh
from inkwalk.rig.shell import Shell
from inkwalk.rig.skinning import posed_vertices
from inkwalk.rig.source_picture import draw_source
from inkwalk.showcase import shipped_books
from inkwalk.story.acting import CLIPS
from inkwalk.story.graph import compile_story
from inkwalk.story.script import located, parse_story, read_script
from inkwalk.voice.audio import read_sound
from inkwalk.world.depth_files import read_depth

SEEDS = range(20)


def assert_finite(*arrays):
    assert all(np.isfinite(values).all() for values in arrays)


def draw(path):
    figure = open_figure(path)
    for action in [None, *actions_of(figure)]:
        splats = posed(figure, action, 0.1)
        assert_finite(splats.means, splats.axes, splats.colours)
        next(draw_each(splats, [facing(bulk_of(splats), 30, 15, 48)]))
        if isinstance(figure, Hero) and action:
            assert_finite(posed_vertices(figure, action, 0.1)[figure.mesh.faces])
    if isinstance(figure, Hero) and figure.source:
        draw_source(figure, figure.source)


def use_asset(path):
    asset = load_asset(path / "a.gltf" if path.is_dir() else path)
    faces = np.arange(len(asset.faces))
    assert_finite(asset.vertices[asset.faces], asset.paint_at(faces, np.eye(3)[faces % 3]))
    for clip in asset.rig.clips.values() if asset.rig else []:
        assert_finite(frame_bones(asset.rig.skeleton, clip)[0, asset.rig.skin.joints])


def use_mesh(path):
    vertices, uvs, faces = load_mesh(path)
    assert_finite(vertices[faces], uvs[faces])
    assert (vertices.shape[1], uvs.shape[1], faces.shape[1]) == (3, 2, 3)


def use_capture(path):
    assert_finite(frame_bones(*load_bvh(path)))


def use_views(path):
    views = load_views(path)
    assert_finite(views.points, views.point_colours)
    for view in views.train + views.test:
        assert view.picture.shape == (*view.camera.size[::-1], 4)
        assert_finite(view.camera.pixels_from_world)


def resume(path):
    state = load_checkpoint(JOB, path)
    assert len(state.cloud.moments) == len(state.cloud.record) == len(state.cloud)
    assert_finite(state.proxy.faces[state.cloud.homes])
    Shell(state.proxy, state.cloud.homes, state.cloud.splats).in_world()


def use_depth(path):
    assert_finite(read_depth(path))


def use_sound(path):
    assert_finite(read_sound(path))


@cache
def storm_place():
    return load_book(shipped_books()[0]).adventure.world.place


def use_story(path):
    with located(text := read_script(path)):
        story = parse_story(text)
        compile_story(story, dict.fromkeys(story.props, ""), CLIPS["quadruped"], storm_place())


def leaf_through(path):
    with open_comic(path) as comic:
        for number in range(min(comic.page_count, 3)):
            comic.thumbnail(number, 64)
            assert comic.page(number).shape[2] == 3


READERS = {
    draw: "plain.ply text.ply compressed.ply a.splat 3.spz 4.spz a.sog sog splats.glb"
    " hero.glb model.glb",
    use_asset: "rig.glb gltf",
    use_mesh: "a.obj",
    use_capture: "a.bvh",
    resume: "a.checkpoint",
    load_dsmal: "dsmal.pkl",
    use_depth: "depth.npy depth.png depth.tiff depth.pfm",
    use_story: "story.toml",
    use_sound: "a.wav a.flac a.ogg a.mp3",
    leaf_through: "a.png a.jpeg a.webp a.avif a.gif a.bmp a.jpeg2000 a.tiff a.cbz a.cbt a.epub"
    " a.pdf",
}


@pytest.mark.parametrize(
    ("read", "name"), [(read, name) for read, names in READERS.items() for name in names.split()]
)
def test_a_damaged_file(tmp_path, read, name):
    SOUND[name](tmp_path / name)
    # A link in a folder is its owner's doing: download caches are made of them.
    assert not faults(read, tmp_path / name, SEEDS, links=False)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("transforms", "*.json"),
        ("transforms", "*.png"),
        ("transforms", "*.ply"),
        ("colmap_text", "*.txt"),
        ("colmap_binary", "*.bin"),
    ],
)
def test_a_damaged_scene(tmp_path, name, files):
    """A camera file may name pictures anywhere: data sets share them, by path and by link."""
    SOUND[name](tmp_path / name)
    assert not faults(use_views, tmp_path / name, SEEDS, files=files, confined=False)


@pytest.mark.parametrize(
    ("read", "name"),
    [
        (leaf_through, "comics/books/codedread3.cbr"),
        (use_asset, "rigs/Fox.meshopt.glb"),
        (use_asset, "rigs/RedPandaAstronaut.draco.glb"),
        (draw, "splats/cesium_one_splat_spz.glb"),
    ],
)
def test_a_damaged_file_of_a_kind_that_we_cannot_write(shared_data, read, name):
    assert not faults(read, shared_data / name, SEEDS[:5])
