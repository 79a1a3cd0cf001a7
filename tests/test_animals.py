"""An animal from photographs looks right from the sides that they do not show."""

from dataclasses import replace

import numpy as np
import pytest
from drawn_fit import drawn_fit
from photographed_fit import BLACK, BLUE, CREAM, PINK, TAN, photographed_fit
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from inkwalk.hero.animals.animal import sculpt_animal
from inkwalk.hero.animals.fur import fur_flow
from inkwalk.hero.animals.pigment import dyed
from inkwalk.hero.surfaces.medium import is_photo


@pytest.fixture(scope="module")
def side_on():
    return photographed_fit(1.5, spot=-1, collar=True)


@pytest.fixture(scope="module")
def profile(side_on):
    return sculpt_animal([side_on])


@pytest.fixture(scope="module")
def frontal():
    return sculpt_animal([photographed_fit(0.05, "collie", light=(0.25, 0, 0), panting=True)])


def coat(figurine):
    piece = figurine.pieces[0]
    return piece.surface.fine_points, piece.surface.fine_normals, piece.colours


def joint(figurine, name):
    return figurine.skeleton.rest_positions[figurine.skeleton.names.index(name)]


def share(figurine, *names):
    surface = figurine.pieces[0].surface
    return surface.topology.refine(surface.share(*names)) > 0.5


def like(colours, colour):
    return np.linalg.norm(colours - colour, axis=-1) < 0.25


def test_tells_photographs_from_drawings(side_on):
    assert is_photo(side_on.cutout)
    assert not is_photo(drawn_fit("quadruped", 1.5).cutout)
    assert not is_photo(drawn_fit("biped", 0.4).cutout)


def test_a_photograph_gives_no_outline_and_no_grass(profile):
    _, green, _ = colours = coat(profile)[2].T
    assert profile.ink is None
    assert (green - colours[[0, 2]].max(axis=0)).max() < 0.08


def test_a_profile_gets_two_eyes_that_show_from_the_front(profile):
    points, normals, colours = coat(profile)
    dark = like(colours, BLACK) & share(profile, "skull") & (normals[:, 2] > 0.3)
    dark &= points[:, 1] > joint(profile, "head")[1]
    left, right = (points[dark & (points[:, 0] * side > 0)] for side in (1, -1))
    assert left.mean(axis=0) == pytest.approx(right.mean(axis=0) * [-1, 1, 1], abs=0.005)
    assert left[:, 0].min() > 0.02
    assert np.ptp(left, axis=0).max() < 0.08


def test_a_collar_goes_all_the_way_round(profile):
    points, _, colours = coat(profile)
    offsets = points[like(colours, BLUE)] - joint(profile, "neck_2")
    angles = np.arctan2(offsets[:, 0], offsets[:, 1] - offsets[:, 2])
    assert np.histogram(angles, 24, (-np.pi, np.pi))[0].min() > 10


def test_the_jaw_is_a_surface_of_its_own_and_pink_only_inside(profile):
    surface = profile.pieces[0].surface
    jaw = surface.weights[:, profile.skeleton.names.index("jaw")]
    pieces = connected_components(surface.topology.neighbours)[1]
    assert ((jaw < 0.001) | (jaw > 0.999)).all()
    assert not set(pieces[jaw > 0.5]) & set(pieces[jaw < 0.5])
    points, normals, colours = coat(profile)
    upper = ~share(profile, "jaw")
    tongue = like(colours, PINK) & (dyed(colours) > 0.5) & ~upper
    nearest = KDTree(points[upper]).query(points[tongue])[1]
    outside = np.sum((points[tongue] - points[upper][nearest]) * normals[upper][nearest], axis=1)
    assert tongue.sum() > 100
    assert outside.max() < 0


def test_a_frontal_picture_gives_a_coloured_back_and_pale_socks(frontal):
    points, normals, colours = coat(frontal)
    back = share(frontal, "belly", "rump") & (normals[:, 1] > 0.5)
    socks = share(frontal, "hind_leg") & (points[:, 1] < joint(frontal, "left_hock")[1])
    assert like(colours[back], TAN).mean() > 0.9
    assert like(colours[socks], 0.9 * CREAM).mean() > 0.8
    assert colours[back].std(axis=0).min() > 0.005


def test_light_from_one_side_is_taken_out(frontal):
    points, normals, colours = coat(frontal)
    legs = share(frontal, "left_forearm", "right_forearm") & (normals[:, 2] > 0.5)
    legs &= points[:, 1] < joint(frontal, "left_elbow")[1] - 0.05
    lit, shaded = (colours[legs & (normals[:, 0] * side > 0.4)].mean() for side in (1, -1))
    assert lit / shaded < 1.15  # In the picture it is about 1.35.


def test_a_hanging_tongue_opens_the_jaw_and_stains_nothing(frontal):
    names, bones = frontal.skeleton.names, frontal.sitting.bones
    turn = bones[names.index("head"), :, :3].T @ bones[names.index("jaw"), :, :3]
    assert np.arctan2(turn[2, 1], turn[1, 1]) > 0.15
    colours = coat(frontal)[2]
    assert not (like(colours, PINK) & (dyed(colours) > 0.5) & share(frontal, "torso")).any()


def test_only_a_fluffy_coat_grows_tufts_and_none_over_the_eyes(frontal):
    points, _, colours = coat(frontal)
    eyes = points[like(colours, BLACK) & share(frontal, "skull")]
    assert 5_000 < len(frontal.tufts.splats) <= 14_000
    assert KDTree(frontal.tufts.splats.means).query(eyes.mean(axis=0))[0] > 0.06
    assert KDTree(points).query(frontal.tufts.splats.means)[0].max() < 0.1
    assert sculpt_animal([photographed_fit(1.5, "greyhound")]).tufts is None


def test_fur_lies_backwards_and_down(profile):
    surface = profile.pieces[0].surface
    flow = fur_flow(surface.vertices, surface.normals, surface.weights, profile.skeleton)
    assert np.abs(np.sum(flow * surface.normals, axis=1)).mean() < 0.01
    assert flow[surface.share("belly") > 0.5, 2].mean() < -0.6
    assert flow[surface.share("left_forearm") > 0.5, 1].mean() < -0.9


def test_a_mark_is_mirrored_unless_a_second_picture_shows_the_other_flank(side_on, profile):
    other = photographed_fit(-1.5, spot=-1, collar=True)
    darker = (other.cutout * [0.7, 0.7, 0.7, 1]).astype(np.uint8)
    both = sculpt_animal([side_on, replace(other, cutout=darker)])

    def flanks(figurine):
        points, _, colours = coat(figurine)
        ribs = np.linalg.norm((points - joint(figurine, "spine_2"))[:, 1:], axis=1) < 0.05
        return [colours[ribs & (points[:, 0] * side > 0)].mean(axis=0) for side in (-1, 1)]

    assert like(np.array(flanks(profile)), BLACK).all()
    marked, plain = flanks(both)
    assert like(marked, BLACK)
    assert np.linalg.norm(plain - TAN) < 0.15


def test_a_photograph_that_shows_nothing_of_the_fit_still_gives_a_figure(side_on):
    lost = replace(side_on.view, root_xy=np.array([5000.0, 5000.0]))
    figurine = sculpt_animal([replace(side_on, view=lost, landmarks={})])
    assert np.isfinite(coat(figurine)[2]).all()
    assert np.isfinite(coat(figurine)[0]).all()


def test_flat_colour_in_a_bold_outline_is_a_drawing():
    picture = np.zeros((300, 300, 4), np.uint8)
    radii = np.hypot(*(np.indices((300, 300)) - 150))
    picture[radii < 120] = (0, 0, 0, 255)
    picture[radii < 105] = (230, 60, 40, 255)
    assert not is_photo(picture)
