"""Worlds built from small drawn scenes, judged through the real rasteriser and file format."""

from dataclasses import replace
from typing import get_args

import cv2
import numpy as np
import pytest
from skimage.metrics import structural_similarity

from inkwalk.comic.scene_types import Cutout, LayoutClass, Scene
from inkwalk.splats import Camera, discs, load_splats, render, render_around, save_splats
from inkwalk.world.build import build_world
from inkwalk.world.drawn.mending import along_rows
from inkwalk.world.matching.polish import polish
from inkwalk.world.painting.penwork import lift_lines
from inkwalk.world.sheet import world_views
from inkwalk.world.survey.leftovers import short_ends
from inkwalk.world.walking import free_spots

HERO, FRIEND, LETTERS = (230, 30, 200), (30, 60, 220), (0, 255, 255)


def drawn_scene(kind, size=(200, 160), figures=True):
    """A fence on a lawn in a black frame, with a hero, a friend and a balloon."""
    width, height = size
    rng = np.random.default_rng(0)
    image = np.full((height, width, 3), (200, 225, 240), np.uint8)
    classes = {name: np.zeros((height, width), np.float32) for name in get_args(LayoutClass)}
    top, line = height // 4, height if kind == "close_up" else height * 5 // 8
    image[top:line], image[line:] = (190, 150, 100), (130, 170, 90)
    image[top:line, ::11] = (60, 40, 30)
    for x, y in rng.uniform((0, line), size, (60, 2)).astype(int):
        cv2.line(image, (x, y), (x + 3, y + 2), (60, 100, 50))
    classes["sky"][:top] = classes["wall"][top:line] = classes["ground"][line:] = 1

    def oval(name, centre, radii, colour):
        shape = (np.multiply(centre, size).astype(int), np.multiply(radii, size).astype(int))
        mask = cv2.ellipse(np.zeros((height, width), np.uint8), *shape, 0, 0, 360, 1, -1) > 0
        image[mask] = colour
        for other, share in classes.items():
            share[mask] = other == name
        return Cutout(name, mask)

    hero, cutouts = None, []
    if figures:
        hero = oval("person", (0.3, 0.62), (0.06, 0.26), HERO)
        cutouts.append(oval("person", (0.7, 0.56), (0.06, 0.22), FRIEND))
        cutouts.append(oval("balloon", (0.5, 0.16), (0.15, 0.1), LETTERS))
    inside = np.pad(np.ones((height - 6, width - 6), bool), 3)
    image[~inside] = 0
    nearness = np.indices((height, width), np.float32)[0]
    return Scene(image, inside, kind, classes, nearness, 0.4 * height, cutouts, hero)


@pytest.fixture(scope="module", autouse=True)
def small_drawings():
    """Painted at twice their size rather than four times, to keep the tests quick."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("inkwalk.world.survey.drawing.WORKING_PIXELS", 130_000)
        yield


def near(colours, colour):
    return np.linalg.norm(colours - np.array(colour), axis=-1) < 50


@pytest.fixture(scope="module", params=["outdoors", "indoors", "close_up"])
def built(request, tmp_path_factory):
    scene = drawn_scene(request.param)
    world = build_world(scene)
    path = tmp_path_factory.mktemp("world") / "world.spz"
    save_splats(world.splats, path)
    return scene, replace(world, splats=load_splats(path))


def test_the_panel_camera_sees_the_panel_without_its_frame_line(built):
    scene, world = built
    seen = render(world.splats, Camera.of_panel(world.place.camera)).over((255, 255, 255))
    _, likeness = structural_similarity(seen, scene.image, channel_axis=2, full=True)
    erased = (scene.hero.mask | scene.cutouts[1].mask).astype(np.uint8)
    assert likeness[cv2.dilate(erased | ~scene.inside, np.ones((9, 9))) == 0].mean() > 0.87
    assert seen[~scene.inside].mean() > 100


def test_hero_and_balloon_are_painted_out_and_the_friend_stands_where_listed(built):
    _, world = built
    colours = world.splats.colours * 255
    [friend] = [thing for thing in world.place.things if thing.drawn]
    blue = world.splats.means[near(colours, FRIEND)]
    distances = np.linalg.norm(blue[:, ::2] - friend.position[::2], axis=1)
    assert (distances < friend.radius + 0.1).sum() > 500
    seen = render(world.splats, Camera.of_panel(world.place.camera)).over((255, 255, 255))
    assert not near(seen, HERO).any()
    assert not near(seen, LETTERS).any()


def test_there_is_no_hole_from_the_start_or_from_the_yards_edge(built):
    _, world = built
    spots = free_spots(world.place.walk_map)
    for x, z in [(0, 0), spots[0], spots[-1]]:
        around = render_around(world.splats, (x, world.place.camera.eye_height, z), 192)
        assert (around.alpha > 0.99).mean() > 0.995


def test_the_walk_map_is_roomy_and_clear_of_the_collider(built):
    _, world = built
    place = world.place
    spots = free_spots(place.walk_map)
    assert len(spots) * place.walk_map.cell**2 >= 25
    assert np.linalg.norm(spots, axis=1).min() < place.walk_map.cell
    raised = world.collider.vertices[world.collider.vertices[:, 1] > 0][:, ::2]
    assert np.linalg.norm(spots[:, None] - raised, axis=2).min() > 0.1
    assert len(place.things) >= 3
    for thing in place.things:
        gaps = np.linalg.norm(spots - thing.position[::2], axis=1)
        assert 0.15 < gaps.min() < thing.radius + 1
    assert len(world.splats) < 800_000


@pytest.mark.parametrize("built", ["outdoors"], indirect=True)
def test_figures_stand_life_size_on_the_ground_and_have_thickness(built):
    _, world = built
    place = world.place
    assert 1.4 < place.hero_drawn_height < 1.9
    [foot], _ = Camera.of_panel(place.camera).project(np.array([place.hero_position]))
    assert foot == pytest.approx((0.3 * 200, 0.88 * 160), abs=3)
    [friend] = [thing for thing in place.things if thing.drawn]
    blue = world.splats.means[near(world.splats.colours * 255, FRIEND)]
    blue = blue[np.linalg.norm(blue[:, ::2] - friend.position[::2], axis=1) < friend.radius + 0.1]
    assert -0.02 < blue[:, 1].min() < 0.1
    assert np.ptp(blue[:, 2]) > 0.2
    assert friend.position[2] < place.hero_position[2]
    assert all(picture.std() > 5 for _, picture in world_views(world.splats, place))


@pytest.mark.parametrize(("kind", "size"), [("outdoors", (60, 400)), ("indoors", (500, 40))])
def test_an_odd_panel_without_a_hero_still_gives_a_place(kind, size):
    place = build_world(drawn_scene(kind, size, figures=False)).place
    assert place.camera.size == size
    assert place.hero_drawn_height is None
    spots = free_spots(place.walk_map)
    assert len(spots) * place.walk_map.cell**2 >= 25
    assert np.linalg.norm(spots - place.hero_position[::2], axis=1).min() < 0.01


def test_screen_tone_shows_from_the_panel_camera():
    scene = drawn_scene("indoors", figures=False)
    rows, columns = np.indices(scene.inside.shape)
    dots = 150 + 90 * np.cos(2.1 * rows) * np.cos(2.1 * columns)
    scene.image[scene.inside] = dots[scene.inside][:, None]
    world = build_world(scene)
    seen = render(world.splats, Camera.of_panel(world.place.camera)).over((255, 255, 255))
    middle = np.s_[8:-8, 8:-8]
    assert structural_similarity(seen[middle], scene.image[middle], channel_axis=2) > 0.85


def test_a_long_line_is_lifted_as_a_few_strokes_along_it():
    picture = np.full((60, 240, 3), 0.8, np.float32)
    picture[30:32, 10:230] = 0.1
    strokes, fills = lift_lines(picture, np.ones((60, 240), np.float32), 100)
    assert 5 < len(strokes) < 15
    assert np.abs(strokes.centres[:, 1] - 31).max() < 1
    assert np.median(np.abs(strokes.along[:, 0])) > 8
    assert strokes.colours.max() < 0.2
    assert fills[:, 20:220].min() > 0.6


def test_a_road_runs_on_through_a_hole():
    image = np.full((90, 120, 3), 90, np.uint8)
    image[30:60] = (200, 130, 130)
    hole = np.zeros((90, 120), bool)
    hole[10:80, 70:] = True
    image[hole] = 90
    mended = along_rows(image, hole, ~hole)
    assert near(mended[35:55, 80:], (200, 130, 130)).all()
    assert (mended[65:, 80:] == 90).all()


def test_a_balloons_tail_is_a_scrap_but_a_line_that_runs_to_the_frame_is_not():
    balloon, tail, line = np.zeros((3, 100, 100), bool)
    balloon[20:50, 15:60], tail[50:60, 40], line[30, :15] = True, True, True
    assert np.array_equal(short_ends(tail | line, balloon, np.ones_like(line), halo=4), tail)


def test_polishing_brings_free_splats_nearer_the_print_and_leaves_the_others():
    rng = np.random.default_rng(0)
    camera = Camera.looking_at((0, 0, 3), (0, 0, 0), (64, 64))
    places = np.vstack([rng.uniform(-1, 1, (400, 3)) * (1, 1, 0.1), [0, 0, 9]])
    true = discs(places, np.array([0, 0, 1.0]), 0.05, rng.random((401, 3)))
    printed = render(true, camera).over((255, 255, 255)) / 255
    start = replace(true, means=true.means + np.float32([0.02, 0, 0]))
    free = np.arange(401) >= 20
    polished = polish(start, camera, printed, np.ones((64, 64), bool), free, 1.0)
    before, after = (
        np.abs(render(splats, camera).over((255, 255, 255)) / 255 - printed).mean()
        for splats in (start, polished)
    )
    assert after < 0.7 * before
    assert np.array_equal(polished.means[:20], start.means[:20])
    assert np.array_equal(polished.means[-1], start.means[-1])
