"""What lies outside the panel, built round a small drawn scene and seen through the rasteriser."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import get_args

import cv2
import numpy as np
import pytest

from inkwalk.comic.scene_types import LayoutClass, Scene
from inkwalk.ink.rasters import lightness
from inkwalk.splats import Camera, concatenate, render, render_around
from inkwalk.vision.nouns import ENTRIES
from inkwalk.world.drawn.background import paint_background
from inkwalk.world.lighter import lighter
from inkwalk.world.modelling.materials import find_materials
from inkwalk.world.modelling.model import Model
from inkwalk.world.painting.grain import ALONG, TONE, find_grain
from inkwalk.world.props.catalogue import PROPS
from inkwalk.world.props.fences import EDGES
from inkwalk.world.surroundings.interiors import INDOORS
from inkwalk.world.surroundings.locales import OPEN_WATER, OUTDOORS, PAPER
from inkwalk.world.surroundings.room import FITTINGS
from inkwalk.world.surroundings.surround import surround
from inkwalk.world.survey.drawing import prepare_drawing
from inkwalk.world.survey.perspective import find_perspective
from inkwalk.world.survey.site import lay_out
from inkwalk.world.walking import free_spots, walk_map

BUDGET = 330_000
WHITE = (255, 255, 255)
PLACES = ["garden", "street", "beach", "bedroom"]


@cache
def site_of(setting, grey=False):
    """A boarded wall on green ground that is flecked with level dashes."""
    image = np.full((320, 400, 3), (200, 225, 240), np.uint8)
    image[80:200], image[200:] = (190, 150, 100), (130, 170, 90)
    image[80:200, ::14] = (60, 40, 30)
    for x, y in np.random.default_rng(0).uniform((0, 200), (400, 320), (400, 2)).astype(int):
        cv2.line(image, (x, y), (x + 7, y), (50, 80, 40))
    if grey:
        image[:] = image.mean(axis=2, keepdims=True)
    classes = {name: np.zeros((320, 400), np.float32) for name in get_args(LayoutClass)}
    classes["sky"][:80] = classes["wall"][80:200] = classes["ground"][200:] = 1
    kind, inside = "indoors" if setting in INDOORS else "outdoors", np.ones((320, 400), bool)
    scene = Scene(image, inside, kind, classes, classes["ground"], 130, [], None, setting=setting)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("inkwalk.world.survey.drawing.WORKING_PIXELS", 130_000)
        drawing = prepare_drawing(scene)
    site = lay_out(drawing, find_perspective(drawing))
    return site, paint_background(site, ~drawing.inside)


@cache
def built(setting, grey=False):
    site, background = site_of(setting, grey)
    around = surround(site, background, [], BUDGET, np.random.default_rng(0))
    splats = concatenate([*around.behind, *around.apart])
    return site, around, splats, walk_map(site.yard, around.obstacles)


def labels(setting):
    return {one.thing.label for one in built(setting)[1].obstacles}


@pytest.mark.parametrize("setting", PLACES)
def test_there_is_room_to_walk_and_something_to_walk_to_on_every_side(setting):
    _, around, splats, walkable = built(setting)
    spots = free_spots(walkable)
    assert len(spots) * walkable.cell**2 >= (12 if setting in INDOORS else 60)
    things = [one.thing for one in around.obstacles if one.thing.label]
    assert not any(thing.drawn for thing in things)
    x, z = np.array(
        [
            thing.position[::2]
            for thing in things
            if np.linalg.norm(spots - thing.position[::2], axis=1).min() < thing.radius + 1
        ]
    ).T
    # The panel itself is ahead, and a view is about 1.3 radians wide.
    assert np.diff(np.sort(np.arctan2(x, -z) % (2 * np.pi))).max() < 1.3
    assert len(splats) < 1.05 * BUDGET


@pytest.mark.parametrize("setting", PLACES)
def test_nothing_stands_in_the_panels_view_and_no_direction_is_uncovered(setting):
    site, around, splats, walkable = built(setting)
    camera = Camera.of_panel(site.view.on_page((200, 160)))
    frame = render(concatenate(around.apart), camera)
    wall = site.view.wall_depth(site.view.size[0] / 2)
    assert ((frame.alpha > 0.1) & (frame.depth < wall - 0.2))[2:-2, 2:-2].mean() < 0.005
    for x, z in free_spots(walkable)[[0, -1]]:
        assert (render_around(splats, (x, 1.5, z), 192).alpha < 0.98).mean() <= 0.001


@pytest.mark.parametrize("setting", PLACES)
def test_the_edge_of_the_walkable_ground_can_be_seen(setting):
    site, _, splats, _ = built(setting)
    edge = site.yard.at(np.arange(0, site.yard.length, 0.5), 0.3)
    standing = splats.means[(splats.means[:, 1] > 0.3) & (splats.means[:, 1] < 1.2)][::3, ::2]
    for spot in edge[edge[:, 1] > -1]:
        assert np.linalg.norm(standing - spot, axis=1).min() < 0.8


def test_things_suit_the_place():
    assert {"shop", "lamp post"} <= labels("street")
    assert {"bed", "door"} <= labels("bedroom")
    assert "boat" in labels("beach")
    assert not {"shop", "bed", "boat"} & labels("garden")


def test_a_hut_is_a_roofed_shelter_that_can_be_entered():
    _, around, splats, walkable = built("beach")
    [shelter] = around.shelters
    x, _, z = shelter.middle
    assert np.linalg.norm(free_spots(walkable) - (x, z), axis=1).min() < 0.2
    overhead = render(splats, Camera.looking_at((x, 1, z), (x, 2, z), (16, 16), 30))
    assert overhead.depth.max() < 2.5


def test_a_black_and_white_page_stays_black_and_white():
    assert np.ptp(built("garden", True)[2].colours, axis=1).max() < 0.05


def test_every_named_place_has_a_recipe_whose_parts_exist():
    named = {noun for group, noun, _ in ENTRIES if group == "outdoors"}
    assert named <= set(OUTDOORS)
    for locale in (*OUTDOORS.values(), PAPER, OPEN_WATER):
        things = {name for group in locale.groups for name in group.split(", ")} - {"tree"}
        assert things | {*locale.trees, *locale.buildings} <= set(PROPS)
        assert set(locale.edges) <= {*EDGES, "houses"}
    for room in INDOORS.values():
        standing, _, hanging = zip(*(bay.partition("/") for bay in room.bays), strict=True)
        assert {*standing, *", ".join(room.groups).split(", ")} <= {*PROPS, ""}
        assert set(hanging) <= set(FITTINGS)


@pytest.mark.parametrize("name", PROPS)
def test_a_thing_stands_on_the_ground_and_is_inked_from_every_side(name):
    materials = find_materials(*site_of("garden"))
    model, prop = Model(materials, np.random.default_rng(0)), PROPS[name]
    prop.build(model)
    splats = model.splats()
    assert -0.25 < splats.means[:, 1].min() < 0.08
    assert splats.means[:, 1].max() > 0.7 * prop.height
    middle = np.array([0, prop.height / 2, 0])
    for way in ((0, 0.2, 1), (1, 0.2, 0), (-0.7, 0.2, -0.7)):
        eye = middle + 1.6 * max(prop.height, 2 * max(prop.half)) * np.array(way)
        frame = render(splats, Camera.looking_at(eye, middle, (200, 200)))
        seen = lightness(frame.over(WHITE) / 255)[frame.alpha > 0.8]
        assert len(seen) > 150
        assert np.quantile(seen, 0.02) < 0.75 * np.quantile(seen, 0.9)


def test_a_round_thing_is_outlined_at_its_limb_whichever_way_it_is_seen():
    materials = replace(find_materials(*site_of("garden")), grains={})
    model = Model(materials, np.random.default_rng(0))
    model.turned((0, 0, 0), [(0, 0.2), (2, 0.2)], np.ones(3))
    for turn in (0, 1, 2.5, 4):
        camera = Camera.looking_at((2 * np.sin(turn), 1, 2 * np.cos(turn)), (0, 1, 0), (400, 400))
        row = lightness(render(model.splats(), camera).over(WHITE) / 255)[180:220].mean(axis=0)
        assert max(row[150:170].min(), row[230:250].min()) < row[190:210].mean() - 0.2


def test_a_grain_keeps_the_direction_and_the_tone_of_the_artists_strokes():
    site, _ = site_of("garden")
    picture, ground = site.drawing.image.astype(np.float32) / 255, site.view.ground_mask()
    grain = find_grain(picture, ground, 0.005, 0.0)
    for one, level in ((grain, True), (grain.upright(), False)):
        _, marks = one.cover(np.array([[2.0, 2.0]]), np.ones(1), 500, np.random.default_rng(0))
        dark = marks[lightness(marks[:, TONE]) < 0.7]
        across, up = np.abs(dark[:, ALONG]).mean(axis=0)
        assert len(dark) > 200
        assert (across > 2 * up) if level else (up > 2 * across)
    assert find_grain(picture, ground & False, 0.005, 0.0) is None


def test_the_lighter_level_is_whole_and_looks_like_the_world():
    site, _, splats, walkable = built("garden")
    place = SimpleNamespace(camera=site.view.on_page((400, 320)), walk_map=walkable)
    light = lighter(splats, place)
    assert len(light) < 0.4 * len(splats)
    full, few = (render_around(level, (0, 1.5, 0), 384) for level in (splats, light))
    assert (few.alpha < 0.98).mean() <= 0.001
    assert np.abs(full.colour - few.colour).mean() < 0.03
