"""Captured motion: BVH as people save it, put on other bodies, through `animate`."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from bead_figure import bead_figure
from scipy.spatial.transform import Rotation

import inkwalk
from inkwalk.errors import InkwalkError
from inkwalk.motion.actions import ACTIONS
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.baking import bake
from inkwalk.motion.capture_file import open_captures
from inkwalk.motion.measures import Gauge, footfalls
from inkwalk.motion.retarget import retarget
from inkwalk.rig.clip import frame_bones, move_points
from inkwalk.rig.gltf import load_hero, save_hero

CYCLES = 4
Z_UP = Rotation.from_euler("xz", (90, 35), degrees=True)


@cache
def walker(kind, action="walk"):
    hero = bead_figure(kind, 0.8 if kind == "quadruped" else 1.7, points=12)
    clip = bake(ACTIONS[kind][action], Anatomy(hero.skeleton, kind, hero.mesh))
    return replace(hero, clips={action: clip})


@cache
def stumpy(kind):
    return bead_figure(kind, 0.6, points=20, leg=-0.4)


@cache
def bvh_text(kind, order="ZXY", turn=None, unit=100.0, travels=True, action="walk"):
    """Some strides of our own walk, with nameless joints."""
    turn, hero = turn or Rotation.identity(), walker(kind, action)
    skeleton, clip = hero.skeleton, hero.clips[action]
    steps = len(clip.root_positions) - 1
    frames = np.arange(CYCLES * steps + 1)
    gone = frames // steps * steps if travels else -(frames % steps)
    root = clip.root_positions[frames % steps] + np.outer(gone / clip.fps, [0, 0, clip.speed])
    columns, channels = [unit * turn.apply(root)], " ".join(f"{axis}rotation" for axis in order)

    def joint(index):
        turns = turn * Rotation.from_quat(clip.rotations_xyzw[frames % steps, index]) * turn.inv()
        columns.append(turns.as_euler(order, degrees=True))
        x, y, z = unit * turn.apply(skeleton.offsets[index])
        moves = "3" if index else "6 Xposition Yposition Zposition"
        inside = "".join(map(joint, np.flatnonzero(skeleton.parents == index)))
        head = f"{'JOINT' if index else 'ROOT'} bone {index}\n{{\nOFFSET {x:.5f} {y:.5f} {z:.5f}\n"
        return f"{head}CHANNELS {moves} {channels}\n{inside}}}\n"

    hierarchy = joint(0)
    rows = "\n".join(" ".join(f"{value:.5f}" for value in row) for row in np.hstack(columns))
    return (
        f"HIERARCHY\n{hierarchy}MOTION\nFrames: {len(frames)}\nFrame Time: {1 / clip.fps}\n{rows}\n"
    )


def performed(hero, folder, data):
    path = folder / "Take 1.bvh"
    path.write_bytes(data)
    return Gauge(replace(hero, clips=retarget(open_captures(path), hero, path)))


@pytest.mark.parametrize("kind", ["quadruped", "biped"])
@pytest.mark.parametrize("travels", [True, False])
def test_a_walk_is_looped_and_planted_on_another_body(tmp_path, kind, travels):
    gauge = performed(stumpy(kind), tmp_path, bvh_text(kind, travels=travels).encode())
    walk, loop = walker(kind).clips["walk"], gauge.hero.clips["take_1_loop"]
    assert gauge.hero.clips["take_1"].seconds == pytest.approx(CYCLES * walk.seconds)
    assert loop.loop
    assert loop.seconds == pytest.approx(walk.seconds, rel=0.03)
    scale = gauge.anatomy.leg_length / Gauge(walker(kind)).anatomy.leg_length
    assert loop.speed == pytest.approx(scale * walk.speed, rel=0.15)
    for action in gauge.hero.clips:
        assert gauge.depth(gauge.bones(action)) < 0.01
        assert gauge.drift(action, gauge.bones(action)) < 0.01
    soles = [gauge.sole(leg, gauge.bones("take_1")) for leg in gauge.anatomy.legs]
    falls = footfalls(np.column_stack([sole[..., 1].min(axis=1) < 0.002 for sole in soles]))
    assert [f.phase for f in falls] == pytest.approx([0, 0.5, 0.13, 0.63][: len(falls)], abs=0.06)


def joints_in(folder, data):
    hero = stumpy("quadruped")
    return move_points(performed(hero, folder, data).bones("take_1"), hero.skeleton.rest_positions)


@pytest.fixture(scope="module")
def as_usually_saved(tmp_path_factory):
    return joints_in(tmp_path_factory.mktemp("take"), bvh_text("quadruped").encode())


@pytest.mark.parametrize(
    "saved",
    [
        lambda: bvh_text("quadruped", "XYZ", Z_UP, unit=1 / 0.0254).encode(),
        lambda: bvh_text("quadruped").replace("\n", "\r\n").replace(" ", "\t").encode("utf-8-sig"),
        lambda: bvh_text("quadruped").replace(".", ",").encode("utf-16"),
    ],
    ids=["order, up axis and unit", "CRLF, tabs and BOM", "UTF-16 and decimal commas"],
)
def test_however_it_was_saved_the_motion_is_the_same(tmp_path, saved, as_usually_saved):
    assert np.abs(as_usually_saved - joints_in(tmp_path, saved())).max() < 0.01


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text[:300], "cut short"),
        (lambda text: text.replace("}", "", 1), "braces"),
        (lambda text: text.replace("Zrotation", "Wrotation", 1), "channels of bone 0"),
        (lambda text: text[:-8] + "nan", "not finite|text where"),
        (lambda _: "a shopping list", "HIERARCHY"),
        (lambda _: bvh_text("biped"), "motion of a person, and the model is a four-legged"),
        (lambda _: bvh_text("quadruped", action="wave"), "sits or lies for most of the take"),
        (lambda _: bvh_text("quadruped", action="sleep"), "sits or lies for most of the take"),
    ],
)
def test_a_capture_that_cannot_be_used_says_why(tmp_path, spoil, said):
    with pytest.raises(InkwalkError, match=said):
        performed(stumpy("quadruped"), tmp_path, spoil(bvh_text("quadruped")).encode())


def test_animate_keeps_a_hero_s_clips_and_adds_ours_and_another_glb_s(tmp_path):
    child, man, out = (tmp_path / f"{name}.glb" for name in ("child", "man", "out"))
    hero = stumpy("biped")
    bow = bake(ACTIONS["biped"]["bow"], Anatomy(hero.skeleton, hero.body, hero.mesh))
    save_hero(replace(hero, clips={"curtsey": bow}), child)
    save_hero(walker("biped"), man)
    inkwalk.animate(child, out, mocap=man)
    made = load_hero(out)
    assert set(made.clips) == {"curtsey", "walk_captured", *ACTIONS["biped"]}
    assert made.clips["walk_captured"].loop
    assert made.clips["walk_captured"].speed > 0
    kept = frame_bones(made.skeleton, made.clips["curtsey"])
    assert kept == pytest.approx(frame_bones(hero.skeleton, bow), abs=0.05)

    before = out.read_bytes()
    for options, said in (
        ({"mocap": tmp_path / "none.bvh"}, "Cannot read"),
        ({"mocap": man, "bones": 3}, "no other option"),
        ({"bones": 3}, "is a hero"),
    ):
        with pytest.raises(InkwalkError, match=said):
            inkwalk.animate(child, out, **options)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("take", "kind", "seconds"),
    [
        ("dog_walk", "quadruped", 0.62),
        ("dog_run", "quadruped", 0.45),
        ("cmu_02_01_walk", "biped", 1.1),
    ],
)
def test_real_captures_give_one_stride_as_a_loop(shared_data, tmp_path, take, kind, seconds):
    data = (shared_data / "mocap" / f"{take}.bvh").read_bytes()
    gauge = performed(walker(kind), tmp_path, data)
    assert gauge.hero.clips["take_1_loop"].seconds == pytest.approx(seconds, abs=0.05)
    assert gauge.drift("take_1_loop", gauge.bones("take_1_loop")) < 0.015
