"""A fitted body becomes a solid figure in its drawing's colours."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from drawn_fit import COAT, HAIR, PATCH, SHIRT, SKIN, TROUSERS, drawn_fit
from scipy import ndimage

from inkwalk.hero.body import rotation_matrices
from inkwalk.hero.lift import lift_fits
from inkwalk.hero.sheet import PAPER, hero_view, hero_views
from inkwalk.rig.clip import move_points
from inkwalk.rig.skinning import blend_bones, bones_at


@pytest.fixture(scope="module")
def fits():
    return {"biped": drawn_fit("biped", 0.45), "quadruped": drawn_fit("quadruped", 1.5)}


@pytest.fixture(scope="module")
def heroes(fits):
    return {kind: lift_fits([fit]) for kind, fit in fits.items()}


def coat(hero):
    return hero.splats[~hero.outline_normals.any(axis=1)]


def like(colours, colour):
    return np.linalg.norm(colours * 255 - colour, axis=-1) < 55


def joint(hero, name):
    return hero.skeleton.rest_positions[hero.skeleton.names.index(name)]


def dark_spots(picture):
    """Centres of the compact dark marks that are clear of the figure's outline."""
    labels, count = ndimage.label(picture.max(axis=2) < 70)
    spots = []
    for label, box in enumerate(ndimage.find_objects(labels, count), start=1):
        mark = labels[box] == label
        if mark.sum() > 25 and mark.mean() > 0.35 and max(mark.shape) < 3 * min(mark.shape):
            spots.append([(side.start + side.stop) / 2 for side in box[::-1]])
    return np.array(spots)


def cropped(mask):
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return cv2.resize(mask[y : y + height, x : x + width].astype(np.uint8), (128, 128)) > 0


@pytest.mark.parametrize(("kind", "height"), [("biped", (1.2, 1.7)), ("quadruped", (0.6, 0.8))])
def test_stands_on_the_ground_at_life_size_within_budget(heroes, kind, height):
    hero = heroes[kind]
    assert hero.mesh.vertices[:, 1].min() == pytest.approx(0, abs=1e-3)
    assert height[0] < hero.mesh.vertices[:, 1].max() < height[1]
    assert 30_000 < len(hero.splats) < 75_000
    assert {"idle", "walk", "run", "sit", "jump", "as_drawn"} <= set(hero.clips)
    assert (hero.skin.weights.sum(axis=1) == 255).all()


@pytest.mark.parametrize("kind", ["biped", "quadruped"])
def test_takes_no_colour_from_the_background(heroes, kind):
    red, green, blue = coat(heroes[kind]).colours.T
    assert (green - np.maximum(red, blue)).max() < 0.1


@pytest.mark.parametrize("kind", ["biped", "quadruped"])
def test_as_drawn_has_the_drawings_silhouette(heroes, fits, kind):
    hero = heroes[kind]
    points = move_points(
        blend_bones(bones_at(hero, "as_drawn", 0), hero.mesh.skin), hero.mesh.vertices
    )
    assert points[:, 1].min() == pytest.approx(0, abs=1e-3)
    assert (points.min(axis=0) + points.max(axis=0))[[0, 2]] == pytest.approx([0, 0], abs=1e-3)
    seen = cropped((hero_view(hero, "as_drawn", 0, 0) != PAPER).any(axis=2))
    drawn = cropped(fits[kind].cutout[..., 3] > 0)
    assert (seen & drawn).sum() / (seen | drawn).sum() > 0.8


def test_as_drawn_stands_level_though_the_picture_looks_down(fits):
    fit = fits["quadruped"]
    from_above = rotation_matrices(np.array([0.5, 0, 0])) @ fit.view.camera_from_body
    hero = lift_fits([replace(fit, view=replace(fit.view, camera_from_body=from_above))])
    joints = move_points(bones_at(hero, "as_drawn", 0), hero.skeleton.rest_positions)
    assert np.ptp(joints[["paw" in name for name in hero.skeleton.names], 1]) < 0.02


def test_a_persons_unseen_back_wears_the_same_clothes(heroes):
    hero = heroes["biped"]
    splats = coat(hero)
    x, y, z = splats.means.T
    head, chest, knee = (joint(hero, name) for name in ("head", "chest", "leftLowerLeg"))
    for place, colour in (
        ((np.abs(y - chest[1]) < 0.05) & (z < chest[2] - 0.03), SHIRT),
        ((np.abs(y - knee[1]) < 0.1) & (z < knee[2]), TROUSERS),
        ((y > head[1] + 0.12) & (z < head[2] - 0.08), HAIR),
        ((np.abs(y - head[1] - 0.03) < 0.02) & (np.abs(x) < 0.04) & (z > head[2] + 0.05), SKIN),
    ):
        assert like(splats.colours[place], colour).mean() > 0.8


def test_an_animals_far_side_has_its_patch_and_its_spine_no_outline(heroes):
    hero = heroes["quadruped"]
    splats = coat(hero)
    x, y, z = splats.means.T
    hips, chest = joint(hero, "hips"), joint(hero, "chest")
    trunk = (z > hips[2]) & (z < chest[2])
    patch = trunk & like(splats.colours, PATCH)
    assert 0.35 < (x[patch] > 0).mean() < 0.65
    assert like(splats.colours[trunk & (np.abs(x) < 0.02) & (y > hips[1])], COAT).all()


def test_a_turned_face_gets_exactly_two_eyes(heroes):
    assert len(dark_spots(hero_view(heroes["biped"], "idle", 0, 0, close_up=True))) == 2


def test_an_animal_drawn_in_profile_has_two_eyes_and_a_nose_from_the_front(heroes):
    spots = dark_spots(hero_view(heroes["quadruped"], "idle", 0, 0, close_up=True))
    left, nose, right = spots[np.argsort(spots[:, 0])]
    assert left[1] == pytest.approx(right[1], abs=8)
    assert nose[1] > left[1]


def test_a_person_whose_face_is_hidden_is_given_one(fits):
    cutout = fits["biped"].cutout.copy()
    x, y, radius = fits["biped"].head_circle
    cv2.circle(cutout, (round(x), round(y)), round(radius), (*HAIR, 255), -1)
    hero = lift_fits([replace(fits["biped"], cutout=cutout, landmarks={})])
    assert len(dark_spots(hero_view(hero, "idle", 0, 0, close_up=True))) == 2


@pytest.mark.parametrize("kind", ["biped", "quadruped"])
def test_a_fit_that_misses_its_picture_still_gives_a_figure(fits, kind):
    fit = fits[kind]
    sliver = np.full((40, 3, 4), 255, np.uint8)
    odds = np.zeros((40, 3, len(fit.body.parts)), np.float32)
    hero = lift_fits([replace(fit, cutout=sliver, part_odds=odds, landmarks={}, seen=frozenset())])
    assert np.isfinite(hero.splats.means).all()
    assert np.isfinite(hero.splats.colours).all()
    assert len(hero.splats) > 10_000


def test_the_sheet_shows_every_side(heroes):
    views = dict(hero_views(heroes["quadruped"]))
    assert {"as drawn", "front", "side", "back", "mid-stride", "sit", "face"} <= set(views)
    assert all((view != PAPER).any(axis=2).mean() > 0.1 for view in views.values())
