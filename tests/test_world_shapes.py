"""The layout of a drawn place and the shapes of what stands in it, before any fitting."""

from dataclasses import replace
from typing import get_args

import cv2
import numpy as np
import pytest

from inkwalk.comic.scene_types import Cutout, LayoutClass, Scene
from inkwalk.ink.outpaint import outpaint
from inkwalk.ink.ruled import ruled_fill
from inkwalk.splats import Camera, render
from inkwalk.world.drawn.complete import complete
from inkwalk.world.drawn.solids import solid_splats
from inkwalk.world.survey.drawing import prepare_drawing
from inkwalk.world.survey.perspective import find_perspective
from inkwalk.world.survey.site import lay_out
from inkwalk.world.survey.standing import stand_up
from inkwalk.world.survey.water import pools
from inkwalk.world.things import drawn_spot, place_of
from inkwalk.world.walking import Obstacle, free_spots, walk_map

SHAPE = (300, 400)


@pytest.fixture(scope="module", autouse=True)
def unenlarged():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("inkwalk.world.survey.drawing.WORKING_PIXELS", 1)
        yield


def polygon(*corners):
    return cv2.fillPoly(np.zeros(SHAPE, np.uint8), [np.array(corners)], 1) > 0


def block(left, top, right, bottom):
    return polygon((left, top), (right, top), (right, bottom), (left, bottom))


def scene_with(kind="outdoors", cutouts=(), hero=None, **regions):
    regions = {"wall": block(0, 0, 400, 300), "ground": block(0, 150, 400, 300), **regions}
    image = np.zeros((*SHAPE, 3), np.uint8)
    classes = {name: np.zeros(SHAPE, np.float32) for name in get_args(LayoutClass)}
    layers = [*regions.items(), *((one.kind, one.mask) for one in (*cutouts, hero) if one)]
    for index, (name, mask) in enumerate(layers):
        image[mask] = (220 - 40 * index, 90 + 30 * index, 160)
        for other, share in classes.items():
            share[mask] = other == name
    rows = np.indices(SHAPE, np.float32)[0]
    feet = np.maximum(rows, np.where(regions["ground"], rows, SHAPE[0]).min(axis=0))
    nearness = np.log((feet - 100) / SHAPE[0] + 0.05)
    return Scene(image, np.ones(SHAPE, bool), kind, classes, nearness, 100, list(cutouts), hero)


def site_of(scene):
    drawing = prepare_drawing(scene)
    return lay_out(drawing, find_perspective(drawing))


def solid_of(cutout):
    site = site_of(scene_with(cutouts=[cutout]))
    [piece] = stand_up(site)
    return site, solid_splats(site, piece, complete(site, piece, np.zeros(SHAPE, bool)), 5000)


@pytest.mark.parametrize(
    ("label", "left", "least", "most"),
    [("tree", 180, 0.7, 1.3), ("fence", 100, 0, 0.08), ("house", 100, 0.4, 0.9)],
)
def test_a_thing_is_as_deep_as_its_kind_and_looks_as_drawn(label, left, least, most):
    mask = block(left, 60, 220, 240)
    site, splats = solid_of(Cutout("plant" if label == "tree" else "thing", mask, label))
    wide, _, deep = np.ptp(splats.means[np.abs(splats.means[:, 1] - 1) < 0.2], axis=0)
    assert least < deep / wide < most
    seen = render(splats, Camera.of_panel(site.view.on_page(SHAPE[::-1]))).alpha > 0.5
    assert (seen & mask).sum() > 0.88 * (seen | mask).sum()
    middle = splats.means.mean(axis=0)
    behind = render(splats, Camera.looking_at(middle + np.array([2, 0, -3]), middle, (40, 40)))
    assert behind.alpha[20, 20] > 0.95


def test_a_crate_seen_corner_on_has_its_corner_nearest():
    outline = polygon((120, 160), (280, 160), (280, 240), (200, 268), (120, 240))
    _, splats = solid_of(Cutout("thing", outline))
    x, _, z = splats.means[splats.means[:, 1] > 0.2].T
    assert abs(x[z.argmax()]) < 0.1
    assert z.max() - z[x > 0.95 * x.max()].max() > 0.3


def test_a_bench_has_a_level_seat_before_its_back():
    slats = block(120, 150, 280, 168) | block(120, 182, 280, 204)
    legs = block(120, 150, 130, 240) | block(270, 150, 280, 240)
    _, splats = solid_of(Cutout("thing", slats | legs, "bench"))
    _, y, z = splats.means[np.abs(splats.means[:, 0]) < 0.2].T
    seat = y < (y.min() + y.max()) / 2
    assert np.ptp(z[seat]) > 1.5 * np.ptp(y[seat])
    assert z[~seat].mean() < z[seat].mean() - 0.15


def test_a_corridor_has_side_walls_and_a_level_ceiling_where_they_are_drawn():
    floor = polygon((150, 170), (250, 170), (400, 280), (400, 300), (0, 300), (0, 280))
    ceiling = polygon((150, 60), (250, 60), (325, 0), (75, 0))
    view = site_of(scene_with("indoors", ground=floor, ceiling=ceiling)).view
    assert (view.ground_mask() != floor).mean() < 0.02
    on_ceiling = np.array([[200.0, 5], [200, 45], [130, 10]])
    heights = view.unproject(on_ceiling, view.backdrop_depth(on_ceiling))[:, 1]
    assert heights == pytest.approx(view.ceiling)
    assert 2.2 <= view.ceiling < 3


@pytest.mark.parametrize("hero", [None, Cutout("person", block(180, 90, 220, 280))])
def test_the_readers_horizon_and_ground_line_stand(hero):
    scene = replace(scene_with(hero=hero), horizon_y=130, horizon_is_given=True, ground_y=215)
    view = site_of(scene).view
    assert view.horizon == 130
    assert view.wall_foot[:, 1] == pytest.approx(215)


def test_water_is_not_walkable_but_a_hero_drawn_in_it_can_be_reached():
    hero = Cutout("person", block(60, 90, 100, 230))
    site = site_of(replace(scene_with(hero=hero), water=block(0, 190, 400, 260)))
    spots = [drawn_spot(site, hero, [])]
    water = [Obstacle(*pool) for pool in pools(site.water, "stream", spots)]
    walkable = walk_map(site.yard, water, spots)
    place = place_of(site, site.view.on_page((400, 300)), spots, [water[0].thing], walkable, [])
    assert [(thing.kind, thing.label) for thing in place.things] == [("water", "stream")]
    free = free_spots(walkable)
    assert np.linalg.norm(free - place.things[0].position[::2], axis=1).min() > 0.4
    assert place.hero_position[::2] == pytest.approx(spots[0])
    assert np.abs(free - spots[0]).max(axis=1).min() <= walkable.cell / 2


def test_a_blank_panel_borrows_its_scene_or_else_is_a_stage():
    blank = scene_with(hero=Cutout("person", block(180, 90, 220, 280)))
    blank.image[~blank.hero.mask] = 255
    assert site_of(blank).setting == "stage"
    assert site_of(replace(blank, borrowed=[scene_with("indoors")])).setting == "room"


def test_a_pole_with_no_cutout_stands_up():
    scene = scene_with()
    scene.image[40:270, 300:312] = 20
    [pole] = stand_up(site_of(scene))
    assert pole.cutout.mask[45:265, 302:310].all()


def test_a_ruled_line_runs_on_through_a_hole_and_nothing_else_appears():
    image = np.full((*SHAPE, 3), 250, np.uint8)
    cv2.line(image, (10, 60), (390, 220), (0, 0, 0), 3, cv2.LINE_AA)
    hole = block(140, 30, 260, 270)
    mended = ruled_fill(np.where(hole[..., None], 128, image).astype(np.uint8), hole, ~hole)
    assert np.abs(mended.astype(int) - image)[hole].mean() < 2
    assert mended[135:146, 200].min() < 80


def test_a_slanting_road_keeps_its_course_past_the_edge():
    rows, columns = np.indices((300, 520))
    whole = np.where((np.abs(rows - 0.3 * columns - 70) < 25)[..., None], 0.2, [0.5, 0.8, 0.4])
    known = np.ones(SHAPE, bool)
    wide = outpaint(whole[:, 60:-60].astype(np.float32), known, known, 60)
    assert np.abs(wide[:300] - whole)[:, np.r_[:60, -60:0]].mean() < 0.01
