"""Splat deformation exists twice, in Python and in a shader. This holds the two together."""

import json
from dataclasses import replace

import numpy as np
from browser.yard import served_yard, step_in

from inkwalk.book.store import load_book
from inkwalk.rig.clip import clip_from_bones, move_points
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.skinning import blend_bones, pose_hero
from inkwalk.schema import Stance
from inkwalk.splats.camera import world_from_stance

TOLERANCE_METRES = 1e-4


def check_pose(driver, hero, scale):
    """The player adds gaze and planted feet to the clips, so its own bones are the reference."""
    driver.draw()
    state = driver.state
    from_gpu = np.array(json.loads(driver.page.evaluate("JSON.stringify(inkwalk.heroSplats())")))
    bones = np.reshape(driver.page.evaluate("inkwalk.heroBones()"), (-1, 4, 4)).mT[:, :3]
    world_from_hero = world_from_stance(Stance(**state["hero"]), scale)
    posed = move_points(blend_bones(bones, hero.skin), hero.splats.means)
    error = np.linalg.norm(from_gpu[:, :3] - move_points(world_from_hero[:3], posed), axis=1).max()
    print(f"{state['hero_action']}: the worst of {len(posed)} centres is {error:.1e} m off")

    assert np.linalg.norm(posed - hero.splats.means, axis=1).max() > 0.03
    assert error < TOLERANCE_METRES
    clips = {"now": clip_from_bones(hero.skeleton, bones[None], 30, False)}
    shown = pose_hero(replace(hero, clips=clips), "now", 0, world_from_hero, np.array(state["eye"]))
    assert len(shown) < len(posed)
    # A few splats lie on the very edge of the outline's band.
    assert abs(np.count_nonzero(from_gpu[:, 3]) - len(shown)) <= 3


def test_the_gpu_poses_and_outlines_the_hero_as_python_does(page, tmp_path):
    with served_yard(tmp_path) as url:
        cast = load_book(tmp_path / "book").adventure.hero
        hero = load_hero(tmp_path / "book" / cast.file)
        driver = step_in(page, url)
        driver.enter()

        driver.order("sit")
        driver.wait_until(lambda state: state["hero_action"] == "sit")
        driver.advance(1)
        check_pose(driver, hero, cast.scale)

        driver.look(yaw=0)
        driver.order("come")
        driver.wait_until(lambda state: state["hero_action"] == "run")
        check_pose(driver, hero, cast.scale)
