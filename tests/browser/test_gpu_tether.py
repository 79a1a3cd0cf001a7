"""The ten-nearest-faces binding exists in Python and in shaders. This holds the two together."""

from dataclasses import replace

import numpy as np
from bead_figure import bead_figure
from browser.test_playground import button, on_gpu
from running_server import running_server
from scipy.spatial.transform import Rotation

from inkwalk.motion.actions import with_actions
from inkwalk.rig.clip import Clip, composed
from inkwalk.rig.gltf import load_hero, save_hero
from inkwalk.rig.skinning import move_splats
from inkwalk.rig.tether import tie
from inkwalk.schema import Stance
from inkwalk.splats import world_from_stance

TOLERANCE_METRES = 1e-4
TOLERANCE_OF_COVARIANCE = 0.02
"""As a share of its norm. Spark keeps half floats."""


def contorted_hero():
    """Its `dance` turns every joint far, and scales the whole and its parts."""
    hero, random = with_actions(bead_figure("quadruped")), np.random.default_rng(0)
    joints = len(hero.skeleton.names)
    turns = Rotation.from_rotvec(random.normal(0, 0.6, (joints, 3))).as_quat()
    scales = np.r_[1.3, random.uniform(0.9, 1.1, joints - 1)]
    roots = np.tile(hero.skeleton.rest_positions[0], (2, 1))
    pose = Clip(1.0, np.tile(turns, (2, 1, 1)), roots, loop=True, scales=np.tile(scales, (2, 1)))
    tether = tie(hero.splats.means, hero.mesh, hero.skin)
    return replace(hero, clips=hero.clips | {"dance": pose}, tether=tether)


def test_the_gpu_moves_turns_and_scales_tethered_splats_as_python_does(page, tmp_path):
    save_hero(contorted_hero(), tmp_path / "hero.glb")
    hero = load_hero(tmp_path / "hero.glb")
    with running_server(tmp_path / "shelf", tmp_path / "hero.glb") as url:
        page.set_viewport_size({"width": 760, "height": 440})
        page.goto(url.replace("#", "?stepped#"))
        button(page, "Reset view").or_(page.get_by_role("alert")).wait_for()
        assert page.get_by_role("alert").all_inner_texts() == []
        button(page, "dance").click()
        page.evaluate("playground.advance(2)")
        from_gpu, state = on_gpu(page), page.evaluate("playground.hero()")
        bones = np.reshape(page.evaluate("playground.heroBones()"), (-1, 4, 4)).mT[:, :3]

    placing = world_from_stance(Stance(position=state["position"], yaw=state["yaw"]))
    bones = composed(placing[:3], bones)
    posed, by_joints = (move_splats(h, bones)[0] for h in (hero, replace(hero, tether=None)))
    error = np.linalg.norm(from_gpu[:, :3] - posed.means, axis=1).max()
    coat = ~hero.outline_normals.any(axis=1)
    wanted = (posed.axes @ posed.axes.mT)[coat][:, [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    unlike = np.linalg.norm(from_gpu[coat, 7:] - wanted, axis=1) / np.linalg.norm(wanted, axis=1)
    print(f"The worst centre is {error:.1e} m off, and the worst covariance {unlike.max():.1%}")

    assert np.linalg.norm(by_joints.means - posed.means, axis=1).max() > 30 * TOLERANCE_METRES
    assert error < TOLERANCE_METRES
    assert unlike.max() < TOLERANCE_OF_COVARIANCE
    assert from_gpu[coat, 3].all()
    assert 0.2 < np.mean(from_gpu[~coat, 3] > 0) < 0.5
