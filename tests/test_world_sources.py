"""Depth maps, depth models and worlds made elsewhere."""

from dataclasses import replace
from typing import get_args

import cv2
import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from inkwalk.comic.scene_types import LayoutClass, Scene
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.worlds import check_sources
from inkwalk.splats import Camera, concatenate, discs, render, save_splats
from inkwalk.splats.gaussians import even_directions
from inkwalk.world.depth_files import of_panel, read_depth
from inkwalk.world.foreign.adopt import adopt_world
from inkwalk.world.survey.drawing import prepare_drawing
from inkwalk.world.survey.perspective import find_perspective
from inkwalk.world.survey.relief import relief_depths
from inkwalk.world.survey.site import lay_out
from inkwalk.world.survey.standing import stand_up
from inkwalk.world.walking import free_spots

SIZE, FOCAL, HORIZON, EYE = (200, 150), 210.0, 60.0, 1.5
PILLARS = [(-1.2, -5), (1.6, -7), (5, 1), (-4, 4), (0.5, 6), (-6, -2)]


@pytest.fixture(scope="module", autouse=True)
def small_drawings():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("inkwalk.world.survey.drawing.WORKING_PIXELS", 30_000)
        yield


def scene_of(image, ground_row, horizon):
    classes = {name: np.zeros(SIZE[::-1], np.float32) for name in get_args(LayoutClass)}
    classes["wall"][:ground_row] = classes["ground"][ground_row:] = 1
    rows = np.indices(SIZE[::-1], np.float32)[0].clip(ground_row)
    nearness = np.log((rows - horizon) / SIZE[1] + 0.05)
    return Scene(image, np.ones(SIZE[::-1], bool), "outdoors", classes, nearness, horizon, [], None)


@pytest.fixture(scope="module")
def temple():
    """Coloured pillars on a mottled lawn under a sky, and the panel that shows it."""
    rng = np.random.default_rng(0)
    x, z = np.mgrid[-9:9:0.12, -9:9:0.12].reshape(2, -1)
    lawn = [0.4, 0.6, 0.3] + 0.15 * (np.sin(x * 1.3 + z) * np.cos(z * 0.9))[:, None]
    parts = [discs(np.column_stack([x, 0 * x, z]), np.array([0, 1.0, 0]), 0.08, lawn)]
    angle, y = np.mgrid[0:6.28:0.2, 0:3:0.06].reshape(2, -1)
    outwards = np.column_stack([np.cos(angle), 0 * y, np.sin(angle)])
    for x, z in PILLARS:
        means = 0.35 * outwards + np.column_stack([x + 0 * y, y, z + 0 * y])
        parts.append(discs(means, outwards, 0.045, rng.random((1, 3))))
    rays = even_directions(800)
    parts.append(discs(60 * rays, rays, 6, np.array([[0.7, 0.8, 0.95]])))
    splats, stand = concatenate(parts), np.eye(4)
    stand[1, 3] = EYE
    image = render(splats, Camera(SIZE, FOCAL, (100, HORIZON), stand)).over((255,) * 3)
    return splats, scene_of(image, 95, HORIZON + 12)


def as_generated():
    """In a tilted camera's axes, with y down, facing elsewhere and in other units."""
    placing = np.eye(4)
    placing[:3, :3] = 0.37 * Rotation.from_euler("yx", (70, 188), degrees=True).as_matrix()
    placing[:3, 3] = -placing[:3, :3] @ (0, EYE, 0)
    return placing


@pytest.mark.parametrize("placing", [np.eye(4), as_generated()], ids=["upright", "generated"])
def test_a_world_made_elsewhere_is_lined_up_with_the_panel(temple, placing):
    splats, scene = temple
    world = adopt_world(scene, splats.transformed(placing), None)
    seen = render(world.splats, Camera.of_panel(world.place.camera)).over((255,) * 3)
    assert np.abs(seen.astype(int) - scene.image).mean() < 6
    assert np.abs(world.splats.means[:20_000, 1]).max() < 0.05
    spots = free_spots(world.place.walk_map)
    assert 250 < len(spots) * world.place.walk_map.cell**2 < 330
    found = np.array([thing.position[::2] for thing in world.place.things])
    assert len(found) == len(PILLARS)
    assert np.linalg.norm(found[:, None] - PILLARS, axis=2).min(axis=0).max() < 0.3
    assert np.linalg.norm(spots[:, None] - PILLARS, axis=2).min() > 0.4
    assert not world.place.shelters


def test_a_given_collider_moves_with_its_world_and_decides_the_walk_map(temple):
    splats, scene = temple
    crate = trimesh.creation.box(bounds=[(2, 0, 2), (3, 1, 3)]).apply_transform(as_generated())
    world = adopt_world(scene, splats.transformed(as_generated()), crate)
    [thing] = world.place.things
    assert thing.position == pytest.approx((2.5, 0, 2.5), abs=0.2)
    assert np.linalg.norm(world.collider.vertices - (3, 1, 3), axis=1).min() < 0.2


def test_a_closed_room_keeps_the_reader_inside_and_shelters_them(temple):
    room = trimesh.creation.box(bounds=[(-3, 0, -4), (3, 2.8, 3)])
    points, faces = trimesh.sample.sample_surface(room, 15_000, seed=0)
    shell = discs(points, room.face_normals[faces], 0.08, np.full((1, 3), 0.6))
    place = adopt_world(temple[1], concatenate([temple[0], shell]), None).place
    assert place.kind == "indoors"
    assert place.shelters[0].size[1] == pytest.approx(2.8, abs=0.3)
    assert 25 < len(free_spots(place.walk_map)) * place.walk_map.cell**2 < 42


def test_a_cloud_with_no_ground_is_refused(temple):
    fog = np.random.default_rng(0).normal(size=(3000, 3))
    with pytest.raises(InkwalkError, match="ground"):
        adopt_world(temple[1], discs(fog, fog, 0.05, np.ones((1, 3))), None)


def true_depths():
    """A wall at 9 m with a recess at 14 m, and a post at 4 m that no model found."""
    rows = np.indices(SIZE[::-1])[0] + 0.5
    depth = np.full(rows.shape, 9.0)
    depth[:, 110:170], depth[20:, 40:60] = 14, 4
    return np.minimum(depth, FOCAL * EYE / np.maximum(rows - HORIZON, 1e-3))


def save_as(kind, depth, path):
    inverse = (1 / depth - 1 / depth.max()) / np.ptp(1 / depth)
    if kind == "metres":
        with path.open("wb") as file:
            np.save(file, depth)
    elif kind == "millimetres":
        Image.fromarray((1000 * depth).astype(np.uint16)).save(path, "PNG")
    elif kind == "bright is near":
        Image.fromarray((255 * inverse).astype(np.uint8)).save(path, "PNG")
    else:
        coloured = cv2.applyColorMap((255 * inverse).astype(np.uint8), cv2.COLORMAP_INFERNO)
        Image.fromarray(coloured[..., ::-1]).save(path, "PNG")


@pytest.mark.parametrize("kind", ["metres", "millimetres", "bright is near", "false colour"])
def test_a_depth_map_stands_up_a_missed_post_and_shapes_the_wall(temple, tmp_path, kind):
    save_as(kind, true_depths(), tmp_path / "map")
    scene = replace(scene_of(temple[1].image, 95, HORIZON), horizon_is_given=True)
    scene.classes["thing"][20:138, 40:60] = 1
    scene.classes["wall"][20:138, 40:60] = scene.classes["ground"][20:138, 40:60] = 0
    drawing = prepare_drawing(scene, read_depth(tmp_path / "map"))
    site = lay_out(drawing, find_perspective(drawing))
    [post], relief = stand_up(site), relief_depths(site)
    assert post.cutout.mask[25:130, 43:57].all()
    assert post.depth / relief[40, 85] == pytest.approx(4 / 9, rel=0.1)
    assert relief[40, 140] / relief[40, 85] == pytest.approx(14 / 9, rel=0.1)


def test_a_map_of_the_page_is_told_from_one_of_a_panel_of_the_same_shape():
    depth = true_depths()
    page = np.block([[depth[::-1], depth[::-1]], [depth[::-1], depth]])
    for given in (depth, page):
        assert np.array_equal(of_panel(given, (400, 300), (200, 150, *SIZE), -depth), depth)
    with pytest.raises(InkwalkError, match="shape of neither"):
        of_panel(depth.T, (400, 300), (200, 150, *SIZE), -depth)


def test_a_depth_model_is_loaded_from_its_folder(temple, tmp_path):
    """A tiny one with random weights: this shows that it runs, not how well."""
    import transformers

    from inkwalk.vision.depth import estimate_depth

    sizes = [8] * 4
    config = transformers.GLPNConfig(
        depths=[1] * 4, hidden_sizes=sizes, num_attention_heads=[1] * 4, decoder_hidden_size=8
    )
    transformers.GLPNForDepthEstimation(config).save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text(
        '{"image_processor_type": "GLPNImageProcessor"}'
    )
    check_sources(str(tmp_path), None, None)
    assert estimate_depth(temple[1].image, str(tmp_path)).shape == SIZE[::-1]
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(InkwalkError, match="as a depth model"):
        estimate_depth(temple[1].image, str(tmp_path))


def test_unusable_sources_are_named_before_any_work(temple, tmp_path):
    junk, flat, world = tmp_path / "junk", tmp_path / "flat.png", tmp_path / "world.spz"
    junk.write_text("not a picture")
    Image.new("L", SIZE).save(flat)
    save_splats(temple[0], world)
    for sources, cause in [
        (("missing.png", None, None), "No such file"),
        ((junk, None, None), "damaged"),
        ((flat, None, None), "same everywhere"),
        ((tmp_path, None, None), "config.json"),
        ((None, junk, None), "junk"),
        ((None, world, junk), "junk"),
        ((None, None, junk), "--world"),
        ((flat, world, None), "own depth"),
    ]:
        with pytest.raises(InkwalkError, match=cause):
            check_sources(*sources)
    check_sources("someone/depth-model", None, None)
    check_sources(None, world, None)
