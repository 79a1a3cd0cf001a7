"""Baked actions, measured as saved and loaded again, on bodies of very different proportions."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from bead_figure import bead_figure

from inkwalk.motion.actions import ACTIONS, bake_actions, with_actions
from inkwalk.motion.anatomy import BALL_RADIUS
from inkwalk.motion.baking import bake
from inkwalk.motion.measures import Gauge, footfalls
from inkwalk.motion.notation import Action, Hold
from inkwalk.motion.turns import Y, Z, about
from inkwalk.rig.clip import frame_bones, move_points
from inkwalk.rig.gltf import encode_hero, load_hero, save_hero
from inkwalk.rig.hero import Skin

BODIES = {
    "retriever": ("quadruped", 0.8, {}),
    "dachshund": ("quadruped", 0.4, {"leg": -0.7}),
    "tall man": ("biped", 1.95, {"leg": 0.2, "variant": {"leftUpperArm": (0, 0, 1.5)}}),
    "toddler": ("biped", 0.85, {"head": 0.8, "leg": -0.5, "girth": 0.2}),
}
ANIMALS = ["retriever", "dachshund"]
PROMISED = {
    "quadruped": """idle walk trot run turn_left turn_right back_up sit lie_down sleep stretch
        play_bow beg shake_hands high_five wave roll_over play_dead spin chase_tail jump leap
        backflip dig sniff bark howl wag shake_off scratch head_tilt crawl shiver eat pick_up carry
        drop catch dance gangnam""",
    "biped": """idle walk run sit jump pick_up carry drop catch talk point give open push kneel hug
        cheer clap shrug throw""",
}


@cache
def baked(body):
    kind, height, shape = BODIES[body]
    figure = bead_figure(kind, height, points=20, **shape)
    return replace(figure, clips=bake_actions(figure.skeleton, kind, figure.mesh))


@cache
def gauge(body):
    with tempfile.TemporaryDirectory() as folder:
        save_hero(baked(body), Path(folder) / "hero.glb")
        return Gauge(load_hero(Path(folder) / "hero.glb"))


@cache
def bones(body, action):
    return gauge(body).bones(action)


def joints(body, action, name=None):
    skeleton = gauge(body).hero.skeleton
    moved = move_points(bones(body, action), skeleton.rest_positions)
    return moved[:, skeleton.names.index(name)] if name else moved


def contacts(body, action):
    """Left hind, right hind, left fore, right fore; or left and right."""
    soles = (gauge(body).sole(leg, bones(body, action)) for leg in gauge(body).anatomy.legs)
    return np.column_stack(
        [sole[..., 1].min(axis=1) < 0.003 * gauge(body).length for sole in soles]
    )


@pytest.mark.parametrize("body", ["retriever", "toddler"])
def test_every_promised_action_is_there_and_unlike_the_others(body):
    hero = gauge(body).hero
    assert set(PROMISED[hero.body].split()) <= set(hero.clips)
    moments = np.linspace(0, 0.999, 12)
    shapes = np.array([(j := joints(body, a))[(moments * len(j)).astype(int)] for a in hero.clips])
    gaps = np.abs(shapes[:, None] - shapes).max(axis=(2, 3, 4)) + np.eye(len(shapes))
    assert gaps.min() > 0.015 * gauge(body).length


@pytest.mark.parametrize("body", BODIES)
def test_nothing_sinks_and_no_planted_foot_slides(body):
    for action in gauge(body).hero.clips:
        assert gauge(body).depth(bones(body, action)) <= 0.01, action
        assert gauge(body).drift(action, bones(body, action)) <= 0.01, action


def test_the_gauge_sees_sinking_and_sliding():
    hero = baked("retriever")
    walk = hero.clips["walk"]
    hasty = walk.root_positions * [1, 1, 1.2] - [0, 0.03, 0]
    faulty = Gauge(replace(hero, clips={"walk": replace(walk, root_positions=hasty)}))
    assert faulty.depth(faulty.bones("walk")) > 0.02
    assert faulty.drift("walk", faulty.bones("walk")) > 0.03


@pytest.mark.parametrize("body", BODIES)
def test_loops_close_and_other_clips_meet_in_their_postures(body):
    hero, met = gauge(body).hero, {}
    limbs = [joint for leg in gauge(body).anatomy.legs for joint in leg.joints]
    for action, clip in hero.clips.items():
        first, last = joints(body, action)[[0, -1]]
        last = (last - clip.speed * clip.seconds * Z) @ about(Y, clip.turn * clip.seconds)
        if clip.loop:
            assert np.abs(last - first).max() < 0.005 * gauge(body).length, action
            continue
        for posture, pose in ((clip.starts, first[limbs]), (clip.ends, last[limbs])):
            gap = np.abs(pose - met.setdefault(posture, pose)).max()
            assert gap < 0.03 * gauge(body).length, (action, posture)
    ways = {(clip.starts, clip.ends) for clip in hero.clips.values()}
    assert all({("stand", posture), (posture, "stand")} <= ways for posture in met)


@pytest.mark.parametrize("body", ANIMALS)
@pytest.mark.parametrize(
    ("gait", "phases", "duty"),
    [
        ("walk", [0, 0.5, 0.15, 0.65], 0.55),
        ("trot", [0, 0.5, 0.5, 0], 0.4),
        ("run", [0, 0.15, 0.55, 0.38], 0.25),
    ],
)
def test_paws_fall_as_a_dog_s_do(body, gait, phases, duty):
    falls = footfalls(np.tile(contacts(body, gait)[:-1], (4, 1)))
    for fall, phase in zip(falls, phases, strict=True):
        assert abs((fall.phase - phase + 0.5) % 1 - 0.5) < 0.06
        assert fall.duty == pytest.approx(duty, abs=0.08)


@pytest.mark.parametrize("body", BODIES)
def test_a_run_leaves_the_ground_and_a_walk_does_not(body):
    clips = gauge(body).hero.clips
    assert contacts(body, "walk").any(axis=1).all()
    assert (~contacts(body, "run").any(axis=1)).mean() > 0.1
    assert clips["run"].speed > 2 * clips["walk"].speed > 0 > clips["back_up"].speed
    assert clips["turn_left"].turn == -clips["turn_right"].turn > 0


@pytest.mark.parametrize("body", ANIMALS)
def test_in_a_jump_the_front_paws_leave_first_and_land_first(body):
    hind, front = (np.flatnonzero(~down) for down in contacts(body, "jump").T[::2])
    assert front[0] < hind[0] < front[-1] < hind[-1]


@pytest.mark.parametrize("body", BODIES)
def test_picking_up_brings_the_grip_to_a_ball_on_the_ground(body):
    assert gauge(body).hero.clips["pick_up"].grip == gauge(body).anatomy.grip
    assert gauge(body).grip_height("pick_up") == pytest.approx(BALL_RADIUS, abs=0.01)


@pytest.mark.parametrize("action", ["bark", "howl", "eat", "catch"])
def test_the_jaw_moves(action):
    hero = gauge("retriever").hero
    opening = hero.clips[action].rotations_xyzw[:, hero.skeleton.names.index("jaw"), 0]
    assert np.degrees(2 * np.ptp(opening)) > 20


def test_arms_hang_whatever_the_rest_pose():
    hand, shoulder = (joints("tall man", "idle", name)[0] for name in ("leftHand", "leftUpperArm"))
    assert 0 < hand[0] - shoulder[0] < 0.3 * (shoulder[1] - hand[1])


def test_a_tail_trails_behind_the_rump():
    base, end = (joints("retriever", "jump", name)[:, 1] for name in ("tail_1", "tail_6"))
    assert end.argmax() > base.argmax()


@pytest.mark.parametrize("body", ["retriever", "tall man"])
def test_clips_are_small_in_the_file_and_come_back_as_they_went(body):
    hero = baked(body)
    assert len(encode_hero(hero)) - len(encode_hero(replace(hero, clips={}))) <= 700_000
    for action, clip in hero.clips.items():
        loaded = gauge(body).hero.clips[action]
        assert (loaded.fps, loaded.turn, loaded.ends) == (clip.fps, clip.turn, clip.ends)
        errors = frame_bones(hero.skeleton, loaded) - frame_bones(hero.skeleton, clip)
        worst = np.abs(move_points(errors, hero.skeleton.rest_positions)).max()
        assert worst < 0.035 * gauge(body).length, action


def test_a_hero_with_a_few_plain_clips_keeps_them_and_gains_the_rest():
    hero = baked("toddler")
    plain = {n: replace(hero.clips[n], planted={}, ends="stand") for n in ("walk", "sit")}
    grown = with_actions(replace(hero, clips=plain))
    assert grown.skeleton is hero.skeleton
    assert set(grown.clips) == set(ACTIONS["biped"])
    assert grown.clips["walk"].rotations_xyzw is plain["walk"].rotations_xyzw
    assert grown.clips["walk"].planted["leftFoot"]
    assert grown.clips["sit"].ends == "sit"


def test_a_mesh_that_leaves_joints_bare_still_bakes():
    for figure in map(baked, ("retriever", "toddler")):
        bare = Skin(np.zeros_like(figure.mesh.skin.joints), figure.mesh.skin.weights)
        clips = bake_actions(figure.skeleton, figure.body, replace(figure.mesh, skin=bare))
        for clip in clips.values():
            assert np.linalg.norm(clip.rotations_xyzw, axis=-1) == pytest.approx(1, abs=1e-4)
            assert np.isfinite(clip.root_positions).all()


def test_a_misspelt_control_is_reported():
    with pytest.raises(ValueError, match=r"tail\.wga"):
        bake(Action(1.0, [Hold({"tail.wga": 10})]), gauge("retriever").anatomy)
