"""`--quality full`, at a size that trains in seconds."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from bead_figure import bead_figure
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inkwalk.errors import InkwalkError
from inkwalk.fit.views import View
from inkwalk.hero.full import Preset, load_reference, refine
from inkwalk.hero.full.coat import groomed
from inkwalk.hero.full.editors import FurEditor, clean_drawing
from inkwalk.hero.full.form import JOINT_COLUMNS, Form, Stance, Standing
from inkwalk.hero.full.moulding import Moulder, distance_gradient
from inkwalk.hero.full.reshape import is_outline, only, tethered
from inkwalk.hero.full.route import train_hero
from inkwalk.hero.full.targets import source_psnr
from inkwalk.hero.placing import with_drawn_pose
from inkwalk.motion.actions import bake_actions
from inkwalk.rig.gltf import load_hero, save_hero
from inkwalk.rig.source import EVEN_LIGHT, Source
from inkwalk.rig.source_picture import draw_cutout
from inkwalk.splats import Camera, render, save_splats, srgb, unit

TINY = Preset(bound_steps=24, free_steps=100, coat_steps=30, splats=9000, side=112)
SIDE_VIEW = Camera.looking_at((6, 0.5, 0), (0, 0.5, 0), (150, 110), 14)


def figure(**shape):
    hero = bead_figure("quadruped", points=24, **shape)
    mesh = trimesh.Trimesh(hero.mesh.vertices, hero.mesh.faces, process=False)
    middles = mesh.vertices.reshape(-1, 24, 3).mean(axis=1)[mesh.faces[:, 0] // 24]
    outwards = np.vecdot(mesh.face_normals, mesh.triangles_center - middles) > 0
    faces = np.where(outwards[:, None], hero.mesh.faces, hero.mesh.faces[:, ::-1])
    return replace(hero, mesh=replace(hero.mesh, faces=faces))


@pytest.fixture(scope="module")
def quick():
    """With a picture that has stripes which its own paint lacks."""
    hero = figure()
    source = Source(SIDE_VIEW, SIDE_VIEW.size, (0, 0, *SIDE_VIEW.size), EVEN_LIGHT)
    hero = with_drawn_pose(hero, Stance.at_rest(hero.skeleton).bones(hero.skeleton), source)
    stripes = 0.9 + 0.1 * np.sin(25 * hero.splats.means[:, 2:])
    striped = replace(hero, splats=replace(hero.splats, colours=hero.splats.colours * stripes))
    return replace(hero, cutout=draw_cutout(striped, hero.source, SIDE_VIEW.size), name="Bead")


@pytest.fixture(scope="module")
def trained(quick):
    shares = []
    return train_hero(quick, preset=TINY, coat=False, progress=shares.append), shares


def test_a_full_hero_matches_its_views_and_its_picture_no_worse(quick, trained, tmp_path):
    refined, shares = trained
    save_hero(refined.hero, tmp_path / "full.glb")
    hero = load_hero(tmp_path / "full.glb")
    assert (len(refined.targets.train), len(refined.targets.validation)) == (88, 8)
    assert refined.targets.validation_psnr(hero) > 28
    assert source_psnr(hero) >= source_psnr(quick)
    assert hero.tether.shape == (len(hero.splats), 10)
    assert (hero.skin.weights.sum(axis=1) == 255).all()
    assert is_outline(hero).sum() == is_outline(quick).sum()
    assert refined.scores.splats <= TINY.splats
    assert {"walk", "sit", "as_drawn"} <= hero.clips.keys()
    assert hero.name == "Bead"
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_reference_in_other_axes_size_and_stance_gives_a_standing_hero_of_its_build(tmp_path):
    quick, tall = figure(), figure(leg=0.25)
    walk = bake_actions(tall.skeleton, tall.body, tall.mesh)["walk"]
    posed = Standing(Form.of(tall.skeleton, tall.mesh), Stance.of(tall.skeleton, walk)).vertices
    turned = Rotation.from_rotvec([1.9, 0.4, -0.8]).apply(posed) * 70 + [300, -20, 5]
    green = (srgb.linear_from_srgb(tall.mesh.colours * [0.6, 1, 0.6]) * 255).astype(np.uint8)
    model = trimesh.Trimesh(turned, tall.mesh.faces, vertex_colors=green, process=False)
    model.export(tmp_path / "model.glb")
    hero, scores = refine(quick, tmp_path / "model.glb", TINY, coat=False)

    def distance(figure):
        ours, theirs = (
            each.mesh.vertices / each.mesh.vertices[:, 1].max() for each in (figure, tall)
        )
        return KDTree(theirs - theirs.mean(axis=0)).query(ours - ours.mean(axis=0))[0].mean()

    assert scores.validation_psnr > 26
    assert distance(hero) < distance(quick)
    for foot in Form.of(hero.skeleton, hero.mesh).proportions.feet:
        assert hero.mesh.vertices[foot, 1].min() == pytest.approx(0, abs=0.02)
    seen = render(hero.splats[~is_outline(hero)], SIDE_VIEW).rgba()
    assert np.median(seen[seen[..., 3] > 250], axis=0)[:3].argmax() == 1


def test_a_reference_of_another_shape_is_refused(tmp_path):
    trimesh.creation.icosphere().export(tmp_path / "ball.glb")
    with pytest.raises(InkwalkError, match="does not have this hero's shape"):
        refine(figure(), tmp_path / "ball.glb", TINY)


def test_splats_are_read_as_a_reference_and_other_files_are_not(tmp_path):
    save_splats(figure().splats.transformed(np.diag([40, 40, 40, 1])), tmp_path / "splats.glb")
    assert np.ptp(load_reference(tmp_path / "splats.glb").bounds(), axis=0).max() == pytest.approx(
        1
    )
    (tmp_path / "notes.ply").write_text("not a model")
    for name in ("notes.ply", "missing.glb"):
        with pytest.raises(InkwalkError, match=name):
            load_reference(tmp_path / name)


def test_the_guard_puts_back_what_an_editor_spoils_and_keeps_the_rest(trained):
    hero, targets = trained[0].hero, trained[0].targets

    def stain_the_front(view):
        picture = view.picture.copy()
        front = render(hero.splats[hero.splats.means[:, 2] > 0.1], view.camera).alpha > 0.5
        picture[front, :3] //= 3
        return picture

    after, share = groomed(hero, targets, stain_the_front, 40, lambda _: True, lambda: None)
    assert share < 0.5
    front = hero.splats.means[:, 2] > 0.15
    assert np.abs(after.splats.colours - hero.splats.colours)[front].mean() < 0.002
    assert source_psnr(after) > source_psnr(hero) - 0.3

    after, share = groomed(hero, targets, lambda v: v.picture, 20, lambda _: True, lambda: None)
    assert share > 0.3
    assert groomed(hero, targets, lambda v: v.picture, 1, lambda _: False, lambda: None)[0] is hero


def spotted_view(grain):
    """A grey figure with a black spot, and which of its pixels are plain."""
    hero, camera = figure(), SIDE_VIEW.scaled(3)
    picture = render(only(hero, ~is_outline(hero)).splats, camera).rgba()
    picture[..., :3] = np.random.default_rng(0).normal(150, grain, (*picture.shape[:2], 1))
    row, column = np.median(np.nonzero(picture[..., 3] == 255), axis=1).astype(int)
    spot = np.s_[row - 3 : row + 3, column - 3 : column + 3]
    picture[spot][..., :3] = 0
    return (
        hero,
        View("side", camera, picture),
        spot,
        (picture[..., 3] == 255) & (picture[..., 0] > 0),
    )


def test_fur_is_combed_into_a_smooth_coat_as_far_as_the_photograph_has_it():
    hero, view, spot, plain = spotted_view(grain=0)
    furry, sleek = (FurEditor(hero, spotted_view(g)[1].picture)(view) for g in (10, 0))
    assert furry[plain, 0].std() > 4
    assert furry[plain, 0].mean() == pytest.approx(150, abs=3)
    assert sleek[plain, 0].std() < 1
    assert not furry[spot][..., :3].any()


def test_a_drawing_loses_its_mottle_and_keeps_its_marks():
    _, view, spot, plain = spotted_view(grain=6)
    cleaned = clean_drawing(view)
    assert cleaned[plain, 0].std() < 3
    assert cleaned[spot][..., :3].max() < 5


def test_slopes_predict_how_stance_and_shape_move_the_vertices():
    hero, random = figure(), np.random.default_rng(0)
    bend = random.normal(0, 0.1, (len(hero.skeleton.names), JOINT_COLUMNS))
    standing = Standing(
        Form.of(hero.skeleton, hero.mesh), Stance.at_rest(hero.skeleton).changed(bend)
    )
    vertices = random.integers(len(standing.vertices), size=50)
    directions = unit(random.normal(size=(50, 3)))
    slopes = standing.slopes(vertices, directions)
    change = random.normal(0, 3e-4, slopes.shape[1])
    moved = np.vecdot((standing.changed(change).vertices - standing.vertices)[vertices], directions)
    assert slopes @ change == pytest.approx(moved, abs=0.02 * np.abs(moved).max())


def test_the_mesh_follows_splats_that_have_left_it_and_the_penalties_draw_it_back():
    hero = tethered(figure())
    lifted = replace(hero.splats, means=hero.splats.means + np.array([0, 0, 0.03]))
    form = Form.of(hero.skeleton, hero.mesh)
    moulder = Moulder(form)
    for _ in range(10):
        form = moulder.offset(form, distance_gradient(lifted, hero.tether, form.mesh, 1.0), 1)
    assert form.offsets[:, 2].mean() > 5e-4
    assert np.vdot(moulder.penalties(form), form.offsets) > 0
