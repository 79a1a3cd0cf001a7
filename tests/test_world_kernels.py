"""The quick ways of doing things, against slow and plain ones."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from places import PALETTE
from scipy import ndimage

from inkwalk.ink import rasters
from inkwalk.ink.hand import Hand
from inkwalk.ink.inpaint import inpaint
from inkwalk.ink.panel import ink_render
from inkwalk.schema import Thing
from inkwalk.splats import Camera, Frame, discs, render
from inkwalk.world.collider import collider
from inkwalk.world.matching.blend import Blend
from inkwalk.world.painting.dabs import paint
from inkwalk.world.painting.sketch import rectangle
from inkwalk.world.survey.site import Outline
from inkwalk.world.walking import Obstacle

BLOTS = ndimage.gaussian_filter(np.random.default_rng(0).random((90, 120)), 5) > 0.5


@pytest.mark.parametrize("pixels", [0, 1, 1.5, 2.8, 5, 8, 9])
def test_masks_grow_and_shrink_by_distance_whatever_the_radius(pixels):
    assert np.array_equal(rasters.shrink(BLOTS, pixels), rasters.depth_inside(BLOTS) > pixels)
    assert np.array_equal(rasters.grow(BLOTS, pixels), rasters.depth_inside(~BLOTS) <= pixels)


def test_a_blend_draws_what_the_rasteriser_does_and_gathers_by_the_same_weights():
    rng = np.random.default_rng(0)
    means = rng.uniform((-1, -1, -4), (1, 1, -2), (400, 3))
    splats = discs(means, rng.normal(size=means.shape), 0.08, rng.random(means.shape), 0.9)
    camera = Camera.looking_at((0, 0, 0), (0, 0, -1), (64, 48))
    blend, other = Blend.of(splats, camera), rng.random((48, 64, 3), np.float32)
    picture = blend.picture(splats.colours)
    assert np.abs(picture - render(splats, camera).colour).mean() < 0.01
    assert (blend.shares(other) * splats.colours).sum() == pytest.approx(
        (other * picture).sum(), rel=1e-4
    )


@pytest.mark.parametrize("way", [(1, 0), (0, 1), (1, 1), (1, -1)])
def test_stripes_are_painted_with_long_dabs_that_follow_them(way):
    rows, columns = np.indices((96, 96))
    stripes = 0.5 + 0.5 * np.sin(0.9 * (columns * way[1] - rows * way[0]) / np.hypot(*way))
    dabs = paint(np.dstack([stripes] * 3), np.ones((96, 96), bool), 96 * 96)
    lengths = np.linalg.norm(dabs.along, axis=1)
    assert len(dabs) < 0.5 * 96 * 96
    assert np.median(np.abs(dabs.along @ way) / lengths) > 0.99 * np.hypot(*way)


def test_holes_are_filled_alike_in_threads_at_once():
    image = np.random.default_rng(0).integers(0, 255, (90, 120, 3), np.uint8)
    hole = np.pad(np.ones((30, 30), bool), ((30, 30), (45, 45)))
    with ThreadPoolExecutor(3) as pool:
        fills = list(pool.map(lambda _: inpaint(image, hole, ~hole), range(3)))
    assert all(np.array_equal(fill, inpaint(image, hole, ~hole)) for fill in fills)


@pytest.mark.parametrize("turn", [1, -1])
def test_an_obstacle_is_a_closed_prism_that_faces_outwards(turn):
    crate = Thing(kind="thing", position=(1.5, 0, 2), radius=1, height=0.5)
    yard = Outline(rectangle(-9, -9, 9, 9))
    mesh = collider(yard, [Obstacle(crate, rectangle(1, 1, 2, 3)[::turn])])
    mesh.update_faces(np.abs(mesh.triangles).max(axis=(1, 2)) < 4)
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(1.0)


def test_a_grey_render_takes_the_tones_of_a_page_of_black_and_white():
    colour = np.full((80, 80, 3), 0.6, np.float32)
    colour[:, 40] = 0.45
    ones = np.ones((80, 80), np.float32)
    tones = np.array([0, 60, 230, 250, 255, 255, 255.0])
    hand = Hand(PALETTE, 1, 1.5, 15, True, PALETTE.paper, PALETTE.paper, 0, tones)
    plain, retoned = (
        ink_render(Frame(colour, ones, 5 * ones), 0 * ones, [], hand, 1, 0, share)[40, :, 1] * 1.0
        for share in (0, 0.75)
    )
    assert retoned[10] > plain[10] + 30
    assert np.ptp(retoned) > 1.5 * np.ptp(plain)
