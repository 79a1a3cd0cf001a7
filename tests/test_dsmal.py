"""A D-SMAL file and a BITE fit can take the place of our own body."""

import os
import pickle

import numpy as np
import pytest
import torch
import trimesh
from drawn_fit import COAT, drawn_fit
from scipy.spatial.transform import Rotation
from small_dsmal import small_dsmal, write_dsmal

import inkwalk
from inkwalk.errors import InkwalkError
from inkwalk.hero.dsmal.dog import NAMES, Dog
from inkwalk.hero.dsmal.file import load_dsmal
from inkwalk.hero.dsmal.rebuild import rebuilt_on
from inkwalk.hero.lift import lift_fits, sculpt
from inkwalk.rig.source_picture import draw_source


@pytest.fixture(scope="module")
def fields():
    return small_dsmal()


@pytest.fixture(scope="module")
def fit():
    return drawn_fit("quadruped", 1.5)


@pytest.fixture
def model_file(fields, tmp_path):
    return write_dsmal(fields, tmp_path / "dog.pkl")


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_reads_the_file_without_chumpy(fields, tmp_path, protocol):
    model = load_dsmal(write_dsmal(fields, tmp_path / "dog.pkl", protocol))
    assert model.shapes[:, 0, 0] == pytest.approx(0.1 * fields["v_template"][:, 1])
    assert model.regressor == pytest.approx(fields["J_regressor"].toarray())


def test_runs_nothing_that_the_file_names(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "dog.pkl").write_bytes(pickle.dumps({"f": Trap()}))
    with pytest.raises(InkwalkError, match=r"asks to run \w+\.mkdir"):
        load_dsmal(tmp_path / "dog.pkl")
    assert not (tmp_path / "ran").exists()


def test_other_files_are_refused_before_any_work(fields, model_file, tmp_path):
    def refuses(words, **options):
        with pytest.raises(InkwalkError, match=words):
            inkwalk.make_hero("unread.png", tmp_path / "hero.glb", **options)

    trimesh.creation.box().export(tmp_path / "box.obj")
    refuses("OBJ that BITE wrote", body_model=model_file, bite=tmp_path / "box.obj")
    refuses("add --body-model", bite=tmp_path / "box.obj")
    refuses("four legs", body_model=model_file, body="biped")
    model_file.write_bytes(model_file.read_bytes()[:5000])
    refuses("not a whole", body_model=model_file)
    person = {**fields, "weights": fields["weights"][:, :24]}
    refuses("35 joints", body_model=write_dsmal(person, model_file))


def test_a_hero_on_dsmal_has_its_joints_and_lies_over_the_picture(model_file, fit):
    hero = lift_fits([fit], load_dsmal(model_file))
    assert hero.skeleton.names == NAMES
    assert {"walk", "sit", "bark"} <= set(hero.clips)
    ours, theirs = draw_source(hero, hero.source)[..., 3] > 127, fit.cutout[..., 3] > 127
    assert (ours & theirs).sum() / (ours | theirs).sum() > 0.9
    coat = hero.splats[~hero.outline_normals.any(axis=1) & (hero.splats.means[:, 0] > 0)]
    assert 255 * np.median(coat.colours, axis=0) == pytest.approx(COAT, abs=25)


def test_a_bite_fit_gives_its_anatomy_but_not_its_pose(model_file, fit, tmp_path):
    model = load_dsmal(model_file)
    dog = Dog(model)
    dog.limbs[0] = -0.5
    standing = dog.posed()[1].numpy()
    dog.pose[[NAMES.index("left_shoulder"), NAMES.index("neck")]] = torch.tensor([-0.9, 0.2, 0])
    seen = 3 * Rotation.from_rotvec([2, 1, 0]).apply(dog.posed()[0].numpy()) + [0, 0, 9]
    trimesh.Trimesh(seen, model.faces, process=False).export(tmp_path / "fit.obj")
    figurine = sculpt([fit])
    joints = rebuilt_on(load_dsmal(model_file, tmp_path / "fit.obj"), figurine).skeleton

    def leg_by_back(places):
        hips, chest, elbow, wrist = (
            places[NAMES.index(name)] for name in ("hips", "chest", "left_elbow", "left_wrist")
        )
        return np.linalg.norm(elbow - wrist) / np.linalg.norm(hips - chest)

    assert leg_by_back(joints.rest_positions) == pytest.approx(leg_by_back(standing), rel=0.08)
    paws = joints.rest_positions[["paw" in name for name in NAMES], 1]
    assert np.ptp(paws) < 0.04 * np.ptp(joints.rest_positions[:, 2])
