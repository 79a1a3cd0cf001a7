"""A drawn person gets a whole head, hands and clothes, and sits exactly over the picture."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from drawn_fit import HAIR, INK, SHIRT, SKIN, drawn_fit
from scipy import ndimage
from scipy.cluster.hierarchy import fclusterdata

from inkwalk.hero.fitting.pack import find_pack
from inkwalk.hero.people.head_study import study_heads
from inkwalk.hero.people.person import sculpt_person
from inkwalk.hero.surfaces.drawing import Drawing

BOW, PACK = (30, 200, 220), (220, 190, 60)


@cache
def drawn(yaw):
    return drawn_fit("biped", yaw)


@cache
def person(yaw):
    return sculpt_person([drawn(yaw)])


def like(colours, colour):
    return np.linalg.norm(colours * 255 - colour, axis=-1) < 55


def carried_by(figure, joint):
    index = figure.skeleton.names.index(joint)
    return next(p for p in figure.pieces if p.surface.weights[:, index].mean() > 0.5)


def eyes_of(figure):
    """The middles of the two largest dark spots on the front of the head, from right to left."""
    head = carried_by(figure, "head")
    points = head.surface.fine_points
    middle, size = points.mean(axis=0), np.ptp(points[:, 0])
    on_face = (points[:, 2] > middle[2] + 0.2 * size) & (
        np.abs(points[:, 1] - middle[1]) < size / 8
    )
    dark = points[on_face & (head.colours.max(axis=1) < 0.2)]
    spots = fclusterdata(dark, 0.04 * size, "distance")
    sizes = np.bincount(spots)
    eyes = [dark[spots == spot].mean(axis=0) for spot in np.flatnonzero(sizes > sizes.max() / 4)]
    return np.array(sorted(eyes, key=lambda eye: eye[0])), size


def in_picture(figure, piece):
    posed = piece.surface.moved(figure.sitting.bones)
    return figure.sitting.view.pixels(posed.vertices)[:, :2]


def from_behind():
    fit = drawn(np.pi)
    face, hair = (fit.body.parts.index(part) for part in ("face", "hair"))
    cutout, odds = fit.cutout.copy(), fit.part_odds.copy()
    x, y, radius = fit.head_circle
    cv2.circle(cutout, (round(x), round(y)), round(radius) - 3, (*HAIR, 255), -1)
    cv2.circle(cutout, (round(x), round(y)), round(radius / 3), (*BOW, 255), -1)
    odds[..., hair] += odds[..., face]
    odds[..., face] = 0
    return replace(fit, cutout=cutout, part_odds=odds, landmarks={})


@pytest.mark.parametrize("yaw", [0.0, 0.45, -0.8, 1.5])
def test_any_turn_of_the_face_gives_two_level_eyes_either_side_of_the_nose(yaw):
    (right, left), size = eyes_of(person(yaw))
    assert left[0] > 0.1 * size
    assert np.abs(left * [-1, 1, 1] - right).max() < 0.05 * size


@pytest.mark.parametrize("yaw", [0.0, 0.45, -0.8])
def test_the_turn_is_read_from_the_features(yaw):
    misled = replace(drawn(yaw), view=drawn(yaw / 2 + 0.2).view)
    assert study_heads([Drawing(misled)])[0].view.yaw == pytest.approx(yaw, abs=0.22)


@pytest.mark.parametrize("yaw", [0.45, 1.5])
def test_the_sitting_lays_the_figure_and_its_eyes_over_the_picture(yaw):
    figure, fit = person(yaw), drawn(yaw)
    covered = np.zeros(fit.cutout.shape[:2], np.uint8)
    for piece in figure.pieces:
        for corners in in_picture(figure, piece)[piece.surface.topology.faces]:
            cv2.fillConvexPoly(covered, np.rint(corners).astype(np.int32), 1)
    mask = fit.cutout[..., 3] > 0
    assert (mask & (covered > 0)).sum() / (mask | (covered > 0)).sum() > 0.85

    bone = figure.sitting.bones[figure.skeleton.names.index("head")]
    eyes = figure.sitting.view.pixels(eyes_of(figure)[0] @ bone[:, :3].T + bone[:, 3])
    near = eyes[eyes[:, 2].argmax(), :2]
    assert np.linalg.norm(near - fit.landmarks["eye"][0, :2]) < 0.15 * fit.head_circle[2]


def test_a_head_has_a_nose_and_a_jaw_that_narrows():
    x, y, z = carried_by(person(0.0), "head").surface.vertices.T
    tip, size = z.argmax(), np.ptp(x)
    cheeks = (np.abs(y - y[tip]) < 0.03 * size) & (np.abs(x) > 0.12 * size)
    assert abs(x[tip]) < 0.04 * size
    assert z[tip] - z[cheeks].max() > 0.04 * size
    assert np.ptp(x[y < y.min() + 0.1 * size]) < 0.6 * size


def test_a_hand_has_a_thumb_and_four_fingers():
    hand = carried_by(person(0.0), "leftHand").surface
    wrist = person(0.0).skeleton.rest_positions[person(0.0).skeleton.names.index("leftHand")]
    reach = np.linalg.norm(hand.vertices - wrist, axis=1)
    furthest_around = reach >= hand.topology.neighbours.multiply(reach).max(axis=1).toarray()
    assert (furthest_around & (reach > 0.6 * reach.max())).sum() == 5


def test_a_back_view_keeps_its_back_and_is_given_a_face():
    figure = sculpt_person([from_behind()])
    head = carried_by(figure, "head")
    ahead = head.surface.fine_points[:, 2] - head.surface.fine_points[:, 2].mean()
    assert like(head.colours, BOW).sum() > 100
    assert (ahead[like(head.colours, BOW)] < 0).all()
    assert len(eyes_of(figure)[0]) == 2


def test_a_second_picture_gives_the_side_that_the_first_hides():
    figure = sculpt_person([from_behind(), drawn(0.0)])
    head = carried_by(figure, "head")
    ahead = head.surface.fine_points[:, 2] - head.surface.fine_points[:, 2].mean()
    assert like(head.colours[ahead < 0], BOW).sum() > 100
    assert np.median(head.colours[ahead > 0.7 * ahead.max()], axis=0) * 255 == pytest.approx(
        SKIN, abs=12
    )


def test_a_faceless_figure_fitted_from_the_front_is_turned_round():
    figure = sculpt_person([replace(from_behind(), view=drawn(0.0).view)])
    assert figure.sitting.bones[0, 2, 2] < -0.9


def test_a_photograph_gets_no_ink():
    fit = drawn(0.0)
    cutout = fit.cutout.copy()
    inked = (cutout[..., :3] == INK).all(axis=2) | (cutout[..., 3] == 0)
    nearest = ndimage.distance_transform_edt(inked, return_distances=False, return_indices=True)
    shade = np.linspace(0.75, 1, cutout.shape[1])[:, None]
    cutout[..., :3] = cutout[*nearest, :3] * shade
    assert sculpt_person([replace(fit, cutout=cutout)]).ink is None
    assert person(0.0).ink is not None


def test_a_pack_is_found_and_worn_on_the_back():
    fit = drawn(1.5)
    assert not find_pack(fit.cutout, fit.part_odds, fit.body.parts).any()
    cutout, odds = fit.cutout.copy(), fit.part_odds.copy()
    x, y = np.rint(fit.joint_pixels()["chest"]).astype(int)
    box = np.s_[y - 35 : y + 45, x - 50 : x - 18]
    cutout[box], odds[box] = (*PACK, 255), np.eye(odds.shape[2])[fit.body.parts.index("prop")]
    figure = sculpt_person([replace(fit, cutout=cutout, part_odds=odds)])
    pack = next(piece for piece in figure.pieces if like(piece.colours, PACK).mean() > 0.7)
    shirt = figure.pieces[0].surface.fine_points[like(figure.pieces[0].colours, SHIRT)]
    assert pack.surface.vertices[:, 2].mean() < shirt[:, 2].min()
