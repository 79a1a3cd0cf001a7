"""Figures that no template explains: they are inflated, and still get a skeleton."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from inkwalk.errors import InkwalkError
from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.fitting.fitted import Fit, View
from inkwalk.hero.inflate.shape import is_other_shape, sculpt_shape, shape_joints
from inkwalk.hero.inflate.volume import inflate
from inkwalk.hero.lift import lift_fits, sculpt
from inkwalk.motion.roles import required
from inkwalk.rig.skinning import bones_at, skin_mesh
from inkwalk.rig.source_picture import draw_cutout

INK, RED, BLUE = (20, 16, 16, 255), (220, 60, 50, 255), (60, 90, 220, 255)
EYES = [(170, 130), (230, 130)]
LEGS = [[(170, 230), (165, 380)], [(230, 230), (250, 310), (240, 380)]]
ARMS = [[(120, 160), (60, 130), (30, 60)], [(280, 160), (345, 170), (385, 110)]]


def strokes(picture, lines, width, colour):
    for line in lines:
        cv2.polylines(picture, [np.array(line)], False, colour, width)


def fit_of(picture, eyes=(), kind="biped", **more):
    """As for any odd shape, the template's own pose means nothing."""
    body = body_model(kind)
    for eye in eyes:
        cv2.circle(picture, eye, 8, INK, -1)
    marks = {"eye": np.array([(*eye, 0.9) for eye in eyes]).reshape(-1, 3)}
    odds = np.zeros((*picture.shape[:2], len(body.parts)), np.float32)
    view, head = View(np.eye(3), 200.0, np.zeros(2)), np.array([200.0, 60, 40])
    stock = (body.shape(), body.posture("stand"), "stand", view, odds, marks, frozenset(), head)
    return Fit(body, picture, *stock, **{"explained": 0.1} | more)


def ball(limbs=LEGS + ARMS):
    picture = np.zeros((400, 400, 4), np.uint8)
    strokes(picture, limbs, 24, INK)
    strokes(picture, limbs, 18, BLUE)
    cv2.circle(picture, (200, 150), 100, RED, -1)
    strokes(picture, [[(122, 205), (278, 205)]], 14, BLUE)
    cv2.circle(picture, (200, 150), 100, INK, 4)
    strokes(picture, [[(180, 160), (200, 170), (220, 160)]], 4, INK)
    return fit_of(picture, EYES)


def stick(head_line):
    picture = np.zeros((400, 400, 4), np.uint8)
    legs = [[(200, 100), (200, 240), (150, 390)], [(200, 240), (260, 385)]]
    strokes(picture, [*legs, [(110, 210), (200, 140), (300, 110)]], 4, INK)
    cv2.circle(picture, (200, 58), 44, INK, head_line)
    return fit_of(picture, [(185, 50), (215, 50)], build="stick", explained=0.9)


def bug():
    picture = np.zeros((400, 400, 4), np.uint8)
    strokes(picture, [[(x, 220), (x, 340)] for x in range(70, 290, 40)], 8, INK)
    cv2.ellipse(picture, (170, 190), (140, 70), 0, 0, 360, RED, -1)
    cv2.circle(picture, (335, 180), 50, BLUE, -1)
    return fit_of(picture, [(350, 170)], "quadruped")


def rest_of(figurine):
    return dict(zip(figurine.skeleton.names, figurine.skeleton.rest_positions, strict=True))


def test_a_disc_becomes_a_sphere_and_a_strip_a_tube():
    rows, columns = np.indices((140, 140))
    sphere, _ = inflate(np.hypot(rows - 70, columns - 70) < 60, 4.0, plumpness=1.0)
    assert np.linalg.norm(sphere - [70, -70, 0], axis=1) == pytest.approx(60, abs=2.5)
    tube, _ = inflate(np.abs(columns - 70) <= 10, 2.0)
    middle = tube[np.abs(tube[:, 1] + 70) < 30]
    assert np.hypot(middle[:, 0] - 70, middle[:, 2]) == pytest.approx(10.5, abs=1)


def test_joints_lie_on_the_drawn_limbs():
    joints = {name: xy for name, (_, xy) in shape_joints(ball()).items()}
    drawn = {
        "rightLowerArm": (60, 130),
        "leftLowerArm": (345, 170),
        "leftLowerLeg": (250, 310),
        "rightFoot": (165, 372),
    }
    for name, xy in drawn.items():
        assert joints[name] == pytest.approx(xy, abs=14)


def test_pinned_joints_stay_where_they_are_put():
    pins = {"leftLowerLeg": (243.0, 285.0), "leftHand": (42.0, 88.0)}
    joints = {name: xy for name, (_, xy) in shape_joints(replace(ball(), pins=pins)).items()}
    for name, xy in pins.items():
        assert joints[name] == pytest.approx(xy, abs=0.01)
    assert joints["leftLowerArm"][0] < 100 < 300 < joints["rightLowerArm"][0]


def test_it_stands_level_with_its_arms_lowered():
    figurine = sculpt_shape(ball())
    rest = rest_of(figurine)
    for side in ("left", "right"):
        assert rest[f"{side}Hand"][1] < rest[f"{side}LowerArm"][1] < rest[f"{side}UpperArm"][1]
    left, right = (piece.surface.vertices[:, 1].min() for piece in figurine.pieces[1:3])
    assert left == pytest.approx(right, abs=4)


def test_the_back_has_the_stripe_but_no_face_and_the_rim_no_outline():
    trunk = sculpt_shape(ball()).pieces[0]
    ahead, dark = trunk.surface.fine_normals[:, 2], trunk.colours.max(axis=1) < 0.4
    assert dark[ahead > 0.7].any()
    assert not dark[ahead < 0.2].any()
    assert (trunk.colours[ahead < -0.6, 2] > 0.7).mean() > 0.03


def test_missing_limbs_have_weightless_joints():
    figurine = sculpt_shape(ball(limbs=[]))
    (piece,) = figurine.pieces
    assert set(figurine.skeleton.names) == set(required("biped"))
    on_limbs = [name.startswith(("left", "right")) for name in figurine.skeleton.names]
    assert not piece.surface.weights[:, on_limbs].any()
    assert np.ptp(piece.surface.weights, axis=0).max() == 0


@pytest.mark.parametrize("head_line", [-1, 4])
def test_a_stick_figure_has_a_round_head_and_unbroken_strokes(head_line):
    fit = stick(head_line)
    assert is_other_shape(fit)
    _, head, *limbs = sculpt([fit]).pieces
    width, _, depth = np.ptp(head.surface.vertices, axis=0)
    assert depth == pytest.approx(width, rel=0.1)
    assert len(limbs) == 4
    for limb in limbs:
        topology = limb.surface.topology
        assert topology.size - len(topology.faces) / 2 == 2  # One closed surface.


def test_a_person_is_left_to_the_template():
    assert not is_other_shape(replace(ball(), explained=0.9))
    assert not is_other_shape(replace(ball(), explained=0.9, build="stick"))


def test_a_bug_in_profile_heads_forwards_on_all_its_legs():
    figurine = sculpt_shape(bug())
    rest = rest_of(figurine)
    assert figurine.body == "quadruped"
    assert len(figurine.pieces) == 8
    assert rest["head"][2] > rest["left_front_paw"][2] > rest["left_hind_paw"][2]
    assert rest["left_hip"][0] > 0 > rest["right_hip"][0]


def test_a_hairline_is_refused():
    picture = np.zeros((40, 4000, 4), np.uint8)
    picture[20] = INK
    with pytest.raises(InkwalkError, match="too thin"):
        sculpt_shape(fit_of(picture))


def test_the_hero_lies_over_its_picture_and_waves():
    fit = ball()
    hero = lift_fits([fit])
    drawn, wanted = draw_cutout(hero, hero.source, (400, 400))[..., 3] > 127, fit.cutout[..., 3] > 0
    assert (drawn & wanted).sum() / (drawn | wanted).sum() > 0.95
    on_hand = hero.mesh.skin.joints[:, 0] == hero.skeleton.names.index("rightHand")
    idle, waving = (skin_mesh(hero.mesh, bones_at(hero, clip, 1.0)) for clip in ("idle", "wave"))
    assert idle[:, 1].min() == pytest.approx(0, abs=0.02)
    assert waving[on_hand, 1].mean() > idle[on_hand, 1].mean() + 0.2
