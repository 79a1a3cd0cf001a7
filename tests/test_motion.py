"""Baked actions, measured on the clips for bodies of very different proportions."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from bead_figure import bead_figure

from inkwalk.motion.actions import bake, bake_actions
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.notation import Action, Hold
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Skin
from inkwalk.rig.skinning import blend_bones, bones_at

A_POSE = {"leftUpperArm": (0, 0, 0.85)}
BODIES = {
    "retriever": ("quadruped", 0.8, {}),
    "dachshund": ("quadruped", 0.4, {"leg": -0.7}),
    "calf": ("quadruped", 1.3, {"leg": 0.35}),
    "cat": (
        "quadruped",
        0.35,
        {"head": 0.3, "tail_length": 0.6, "variant": {"tail_1": (-1.1, 0, 0)}},
    ),
    "tall man": ("biped", 1.95, {"leg": 0.2, "girth": -0.2, "variant": A_POSE}),
    "toddler": ("biped", 0.85, {"head": 0.8, "leg": -0.5, "girth": 0.2}),
}
ANIMALS = [name for name, (kind, *_) in BODIES.items() if kind == "quadruped"]
PEOPLE = [name for name in BODIES if name not in ANIMALS]
PAWS = ("left_hind_paw", "left_front_paw", "right_hind_paw", "right_front_paw")
FEET = ("leftFoot", "rightFoot")
SAMPLES = 101
"""Shares no factor with any clip's frames, so that poses between frames are measured too."""


@cache
def hero(body):
    kind, height, shape = BODIES[body]
    figure = bead_figure(kind, height, **shape)
    return replace(figure, clips=bake_actions(figure.skeleton, kind, figure.mesh))


def size(body):
    return np.ptp(hero(body).mesh.vertices, axis=0).max()


def duration(clip):
    return (len(clip.root_positions) - 1) / clip.fps


@cache
def bones(body, action):
    """Through the whole clip, travel included."""
    clip = hero(body).clips[action]
    times = np.linspace(0, duration(clip), SAMPLES + 1)
    sampled = np.array([bones_at(hero(body), action, time) for time in times])
    sampled[:, :, 2, 3] += clip.speed * times[:, None]
    return sampled


def joint(body, action, name):
    skeleton = hero(body).skeleton
    index = skeleton.names.index(name)
    return move_points(bones(body, action)[:, index], skeleton.rest_positions[index])


def flesh(body, action, name=None):
    mesh, names = hero(body).mesh, hero(body).skeleton.names
    chosen = mesh.skin.joints[:, 0] == names.index(name) if name else slice(None)
    skin = Skin(mesh.skin.joints[chosen], mesh.skin.weights[chosen])
    return move_points(blend_bones(bones(body, action), skin), mesh.vertices[chosen])


def is_down(body, action, foot):
    heights = flesh(body, action, foot)[..., 1].min(axis=1)
    standing = flesh(body, "idle", foot)[0, :, 1].min()
    return heights < standing + 0.0005 * size(body)


def landing(down):
    """The first moment of the longest contact in a cycle, as a share of the cycle."""
    cycle = down[:-1]
    starts = np.flatnonzero(cycle & ~np.roll(cycle, 1))
    return max(starts, key=lambda start: np.roll(cycle, -start).argmin()) / SAMPLES


def test_each_kind_of_body_has_its_actions():
    shared = {"idle", "walk", "run", "sit", "jump"}
    assert set(hero("calf").clips) == shared | {"dig", "wag"}
    assert set(hero("toddler").clips) == shared | {"pick_up", "cheer"}


@pytest.mark.parametrize("body", BODIES)
def test_nothing_sinks_into_the_ground(body):
    for action in hero(body).clips:
        assert flesh(body, action)[..., 1].min() > -0.01 * size(body), action


@pytest.mark.parametrize("body", BODIES)
def test_what_touches_the_ground_does_not_slide(body):
    for action in hero(body).clips:
        for foot in PAWS if body in ANIMALS else FEET:
            points, down = flesh(body, action, foot), is_down(body, action, foot)
            lowest = points[:-1, :, 1].argmin(axis=1)
            slips = np.diff(points, axis=0)[np.arange(SAMPLES), lowest][:, [0, 2]]
            held = down[1:] & down[:-1]
            assert held.mean() > 0.15, (action, foot)
            for contact in np.split(slips * held[:, None], np.flatnonzero(~held)):
                drift = np.linalg.norm(contact.cumsum(axis=0), axis=1).max(initial=0)
                assert drift < 0.01 * size(body), (action, foot)


@pytest.mark.parametrize("body", BODIES)
def test_loops_close_and_other_actions_end_as_they_began(body):
    rest = hero(body).skeleton.rest_positions
    for action, clip in hero(body).clips.items():
        if clip.loop:
            agreement = np.abs((clip.rotations_xyzw[0] * clip.rotations_xyzw[-1]).sum(axis=1))
            assert agreement.min() > 1 - 1e-5, action
            travel = clip.root_positions[-1] - clip.root_positions[0]
            assert travel == pytest.approx([0, 0, clip.speed * duration(clip)], abs=1e-5)
        elif action != "sit":
            start, end = move_points(bones(body, action)[[0, -1]], rest)
            assert np.abs(end - start).max() < 0.04 * size(body), action


@pytest.mark.parametrize("body", ANIMALS)
@pytest.mark.parametrize(
    ("gait", "order"),
    [
        ("walk", ["left_front_paw", "right_hind_paw", "right_front_paw"]),
        ("run", ["right_hind_paw", "right_front_paw", "left_front_paw"]),
    ],
)
def test_paws_follow_the_left_hind_in_a_dog_s_order(body, gait, order):
    first = landing(is_down(body, gait, "left_hind_paw"))
    delays = {paw: (landing(is_down(body, gait, paw)) - first) % 1 for paw in order}
    assert sorted(order, key=delays.get) == order


@pytest.mark.parametrize("body", BODIES)
def test_a_run_leaves_the_ground_and_a_walk_does_not(body):
    feet = PAWS if body in ANIMALS else FEET
    walking, running = (sum(is_down(body, gait, f) for f in feet) for gait in ("walk", "run"))
    assert walking.min() >= len(feet) // 2
    assert (running == 0).mean() > 0.1
    assert hero(body).clips["run"].speed > 2 * hero(body).clips["walk"].speed > 0


@pytest.mark.parametrize("body", ANIMALS)
def test_in_a_jump_the_front_paws_leave_first_and_land_first(body):
    hind, front = (np.flatnonzero(~is_down(body, "jump", paw)) for paw in PAWS[:2])
    assert front[0] < hind[0] < front[-1] < hind[-1]


@pytest.mark.parametrize("body", ["retriever", "dachshund", *PEOPLE])
def test_sitting_ends_still_with_the_seat_down(body):
    seat = flesh(body, "sit", "hips")[..., 1].min(axis=1)
    assert seat[-1] < 0.06 * size(body) < seat[0]
    assert np.abs(np.diff(flesh(body, "sit")[-2:], axis=0)).max() < 0.003 * size(body)


@pytest.mark.parametrize("body", PEOPLE)
def test_picking_up_reaches_the_ground_at_the_moment_of_contact(body):
    clip = hero(body).clips["pick_up"]
    hand = flesh(body, "pick_up", "rightHand")[round(clip.contact / duration(clip) * SAMPLES)]
    assert hand[:, 1].min() < 0.03 * size(body)


def test_arms_hang_whatever_the_rest_pose():
    hand, shoulder = (joint("tall man", "idle", name)[0] for name in ("leftHand", "leftUpperArm"))
    assert 0 < hand[0] - shoulder[0] < 0.3 * (shoulder[1] - hand[1])


def test_a_tail_trails_behind_the_rump():
    base, end = (joint("retriever", "jump", name)[:, 1] for name in ("tail_1", "tail_3"))
    assert end.argmax() > base.argmax()


def test_a_mesh_that_leaves_joints_bare_still_bakes():
    for body in ("retriever", "toddler"):
        figure = hero(body)
        bare = Skin(np.zeros_like(figure.mesh.skin.joints), figure.mesh.skin.weights)
        clips = bake_actions(figure.skeleton, figure.body, replace(figure.mesh, skin=bare))
        for clip in clips.values():
            assert np.linalg.norm(clip.rotations_xyzw, axis=-1) == pytest.approx(1, abs=1e-4)
            assert np.isfinite(clip.root_positions).all()


def test_a_misspelt_control_is_reported():
    dog = hero("retriever")
    with pytest.raises(ValueError, match=r"tail\.wga"):
        bake(Action(1.0, [Hold({"tail.wga": 10})]), Anatomy(dog.skeleton, dog.body, dog.mesh))
