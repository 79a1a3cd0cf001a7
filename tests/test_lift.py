"""A fitted body becomes a solid figure in its drawing's colours."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from drawn_fit import COAT, HAIR, PATCH, SHIRT, SKIN, TROUSERS, drawn_fit
from PIL import Image
from scipy import ndimage

import inkwalk
from inkwalk.hero.bodies.kinematics import rotation_matrices
from inkwalk.hero.dress import SPLAT_BUDGET, as_splats
from inkwalk.hero.lift import lift_fits, sculpt
from inkwalk.hero.likeness import match
from inkwalk.hero.likeness.match import dress_to_match
from inkwalk.hero.likeness.sitter import pose_as_drawn
from inkwalk.hero.sheet import PAPER, hero_view, hero_views
from inkwalk.rig.clip import move_points
from inkwalk.rig.gltf import save_hero
from inkwalk.rig.skinning import blend_bones, bones_at
from inkwalk.rig.source_picture import draw_source


@pytest.fixture(scope="module")
def fits():
    return {"biped": drawn_fit("biped", 0.45), "quadruped": drawn_fit("quadruped", 1.5)}


@pytest.fixture(scope="module")
def figurine(fits):
    return sculpt([fits["quadruped"]])


@pytest.fixture(scope="module")
def heroes(fits, figurine):
    return {"biped": lift_fits([fits["biped"]]), "quadruped": dress_to_match(figurine)}


@pytest.fixture
def unanimated(monkeypatch):
    """Spares the baking of every action, where only the drawn pose is looked at."""
    monkeypatch.setattr(match, "animated", lambda hero: hero)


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


def spots_on_face(hero):
    """Between the ink of the crown and that of the collar."""
    return dark_spots(hero_view(hero, "idle", 0, 0, close_up=True)[120:340])


def likeness(drawn, picture):
    """The overlap of the silhouettes, and PSNR where both are."""
    ours, theirs = drawn[..., 3] > 127, picture[..., 3] > 127
    errors = (drawn[ours & theirs, :3] / 255 - picture[ours & theirs, :3] / 255) ** 2
    return (ours & theirs).sum() / (ours | theirs).sum(), -10 * np.log10(errors.mean())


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
def test_as_drawn_stands_at_the_origin(heroes, kind):
    hero = heroes[kind]
    points = move_points(
        blend_bones(bones_at(hero, "as_drawn", 0), hero.mesh.skin), hero.mesh.vertices
    )
    assert points[:, 1].min() == pytest.approx(0, abs=1e-3)
    assert (points.min(axis=0) + points.max(axis=0))[[0, 2]] == pytest.approx([0, 0], abs=1e-3)


@pytest.mark.parametrize("kind", ["biped", "quadruped"])
def test_the_saved_hero_lies_over_its_picture(heroes, fits, kind, tmp_path):
    source = heroes[kind].source.placed((900, 500), (350, 60, 400, 400))
    save_hero(replace(heroes[kind], source=source), tmp_path / "hero.glb")
    assert (tmp_path / "hero.glb").stat().st_size <= 5_000_000
    inkwalk.render(tmp_path / "hero.glb", tmp_path)
    picture = np.pad(fits[kind].cutout, ((60, 40), (350, 150), (0, 0)))
    overlap, decibels = likeness(np.array(Image.open(tmp_path / "source.png")), picture)
    assert overlap > 0.96
    assert decibels > 23


def test_a_pose_that_misses_its_picture_is_moved_on_to_it(fits, figurine, unanimated):
    fit = fits["quadruped"]
    bones = figurine.sitting.bones.copy()
    bones[:, :2, 3] += [0.04, 0.03]
    hero = dress_to_match(replace(figurine, sitting=replace(figurine.sitting, bones=bones)))
    assert likeness(draw_source(hero, hero.source), fit.cutout)[0] > 0.96
    left, right = (joint(hero, f"{side}_hock") for side in ("left", "right"))
    assert left * [-1, 1, 1] == pytest.approx(right)


def test_a_photographs_light_stays_out_of_the_coat(figurine, unanimated):
    plain, _ = as_splats(replace(figurine, ink=None), SPLAT_BUDGET)
    from_above = np.outer([0.7, 0, 0.3, 0, 0, 0, 0, 0, 0], np.ones(3))
    photo = draw_source(plain, replace(plain.source, light=from_above))
    sitting = replace(figurine.sitting, cutout=photo)
    hero = dress_to_match(replace(figurine, ink=None, sitting=sitting))
    assert likeness(draw_source(hero, hero.source), photo)[1] > 30
    x, y, z = hero.splats.means.T
    hips, chest = joint(hero, "hips"), joint(hero, "chest")
    lower_flank = (x < 0) & (y < chest[1] - 0.05) & (z > (hips[2] + chest[2]) / 2) & (z < chest[2])
    assert np.median(photo[photo[..., 3] == 255, 0]) < 0.8 * COAT[0]
    assert like(np.median(hero.splats.colours[lower_flank], axis=0), COAT)


def test_pure_black_ink_is_polished_as_an_outline(heroes):
    hero = heroes["biped"]
    hero = replace(hero, splats=replace(hero.splats, colours=0 * hero.splats.colours))
    assert pose_as_drawn(hero, hero.source).rims.any(axis=1).sum() > 300


def test_firm_paint_is_not_overruled_by_the_picture(figurine, unanimated):
    def red_share(firm):
        pieces = [
            replace(piece, colours=0 * piece.colours + np.divide(SHIRT, 255), firm=firm)
            for piece in figurine.pieces
        ]
        return like(coat(dress_to_match(replace(figurine, pieces=pieces))).colours, SHIRT).mean()

    assert red_share(1.0) > 0.98
    assert red_share(0.0) < 0.85


def test_as_drawn_stands_level_though_the_picture_looks_down(fits, unanimated):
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
    areas = np.prod(np.linalg.svd(splats.axes[patch], compute_uv=False)[:, :2], axis=1)
    assert 0.35 < np.average(x[patch] > 0, weights=areas) < 0.65
    assert like(splats.colours[trunk & (np.abs(x) < 0.02) & (y > hips[1])], COAT).all()


def test_a_turned_face_gets_exactly_two_eyes(heroes):
    assert len(spots_on_face(heroes["biped"])) == 2


def test_an_animal_drawn_in_profile_has_two_eyes_and_a_nose_from_the_front(heroes):
    spots = dark_spots(hero_view(heroes["quadruped"], "idle", 0, 0, close_up=True))
    spots = spots[np.argsort(spots[:, 1])[:3]]  # The corners of the mouth are lower.
    left, nose, right = spots[np.argsort(spots[:, 0])]
    assert left[1] == pytest.approx(right[1], abs=8)
    assert nose[1] > left[1]


def test_a_person_whose_face_is_hidden_is_given_one(fits):
    cutout = fits["biped"].cutout.copy()
    x, y, radius = fits["biped"].head_circle
    cv2.circle(cutout, (round(x), round(y)), round(radius), (*HAIR, 255), -1)
    hero = lift_fits([replace(fits["biped"], cutout=cutout, landmarks={})])
    assert len(spots_on_face(hero)) == 2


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
