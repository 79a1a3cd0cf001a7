from functools import cache

import numpy as np
import pytest

from inkwalk.errors import InkwalkError
from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.fit import fit_body, fit_together
from inkwalk.hero.fitting.guess import Guesses, free_numbers
from inkwalk.hero.fitting.slopes import VIEW
from inkwalk.hero.views import find_faces, likeliest_body, rate_view
from inkwalk.rig import skeleton as names
from training.parts.animals import draw_animal
from training.parts.oddities import draw_oddity
from training.parts.people import draw_person
from training.parts.puppet import Dice, cast_rays

KINDS = ["quadruped", "biped"]
UNTRAINED = 99  # The head is trained on seeds that begin with 0, 1 or 2.


@cache
def untrained(draw, number):
    return draw(Dice(UNTRAINED, number), close_up=False)


def whole_figure(draw, wanted, species=""):
    """The first untrained render that stands, shows its face and has all the `wanted` landmarks."""
    examples = (untrained(draw, number) for number in range(100))
    return next(
        example
        for example in examples
        if example.posture == "stand"
        and example.species == species
        and all(len(example.landmarks[name]) >= count for name, count in wanted.items())
    )


@pytest.fixture(scope="module")
def examples():
    return {
        "quadruped": whole_figure(
            draw_animal, {"eye": 1, "nose": 1, "front_paw": 2, "hind_paw": 2}, "dog"
        ),
        "biped": whole_figure(draw_person, {"eye": 2, "nose": 1, "hand": 2, "ankle": 2}),
    }


def silhouette(fit):
    posed = fit.posed(density=3)
    kept = np.array([fit.has(fit.body.parts[part]) for part in posed.beads.parts])
    ellipsoids = posed.centres[kept], posed.rotations[kept], posed.radii[kept]
    return cast_rays(fit.view, *ellipsoids, *fit.cutout.shape[:2])[1] >= 0


def test_skeletons_have_the_joints_that_actions_drive():
    spine = ("hips", "spine", "chest", "neck", "head")
    legs = [*names.QUADRUPED_FORELEGS.values(), *names.QUADRUPED_HIND_LEGS.values()]
    wanted = {
        "quadruped": [spine, ("tail_1", "tail_2", "tail_3"), *legs],
        "biped": [spine, *names.BIPED_ARMS.values(), *names.BIPED_LEGS.values()],
    }
    for kind, runs in wanted.items():
        skeleton = body_model(kind).skeleton(body_model(kind).shape())
        for run in runs:
            joints = [skeleton.names.index(name) for name in run]
            assert body_model(kind).lineage[joints[1:], joints[:-1]].all()


@pytest.mark.parametrize("kind", KINDS)
def test_any_shape_stands_level_and_symmetric(kind):
    body = body_model(kind)
    shape = np.random.default_rng(0).normal(0, body.shape_spread)
    joints = body.skeleton(shape).rest_positions
    feet = joints[[body.joint_names.index(name) for name in body.template.feet]]
    assert np.allclose(joints[body.twins] * [-1, 1, 1], joints)
    assert feet[0, 0] > 0
    assert np.ptp(feet[:, 1]) < 0.01
    assert 0 < feet[0, 1] < 0.15


@pytest.mark.parametrize("kind", KINDS)
def test_slopes_match_finite_differences(kind):
    body, rng, step = body_model(kind), np.random.default_rng(0), 1e-6
    row = rng.normal(0, 0.3, (1, body.rest_pose.size + len(body.shape_names) + VIEW))
    guess, nudged = (
        Guesses(body, row),
        Guesses(body, row + step * np.eye(row.size)[free_numbers(body)]),
    )
    beads = np.arange(len(body.beads.parts))
    directions = rng.normal(0, 1, (1, len(beads), 3)) * [1, 1, 0]

    def rims(guesses):
        towards = np.matvec(guesses.spreads, directions[..., :2])
        return towards / np.sqrt(np.vecdot(towards, directions))[..., None]

    def reach(guesses):
        return ((guesses.centres + rims(guesses)) * directions).sum(-1)

    slopes = guess.slopes(guess.on_beads(beads, rims(guess), directions))
    assert np.allclose(slopes[0], (reach(nudged) - reach(guess)).T / step, atol=1e-4)
    marks = np.arange(len(body.landmarks))
    moves = ((nudged.landmarks - guess.landmarks) * directions[:, marks]).sum(-1)
    slopes = guess.slopes(guess.on_landmarks(marks, directions[:, marks]))
    assert np.allclose(slopes[0], moves.T / step, atol=1e-4)


@pytest.mark.parametrize(("kind", "extremity"), [("quadruped", "front_paw"), ("biped", "ankle")])
def test_a_fit_finds_the_outline_face_and_feet(examples, kind, extremity):
    example = examples[kind]
    fit = fit_body(example.cutout, kind)
    mask, fitted = example.cutout[..., 3] > 0, silhouette(fit)
    assert {likeliest_body(example.cutout, guess) for guess in examples} == {kind}
    assert (mask & fitted).sum() / (mask | fitted).sum() > 0.75
    assert not fit.from_behind
    assert fit.explained > 0.8
    places = fit.view.pixels(fit.posed().landmarks)[:, :2]
    for name in ("nose", extremity):
        own = places[[mark.name == name for mark in fit.body.landmarks]]
        gaps = np.linalg.norm(own[:, None] - example.landmarks[name], axis=-1).min(0)
        assert gaps.max() < 0.15 * np.sqrt(mask.sum()), name


def test_every_breed_stands_level_with_its_belly_off_the_ground():
    body = body_model("quadruped")
    feet = [body.joint_names.index(name) for name in body.template.feet]
    for build, shape in zip(body.build_names, body.build_shapes, strict=True):
        posed = body.pose(shape, body.carriage(build))
        trunk = posed.beads.parts == body.parts.index("torso")
        assert np.ptp(posed.joint_positions[feet, 1]) < 0.012, build
        assert (posed.centres - posed.radii)[trunk, 1].min() > posed.floor + 0.05, build


@pytest.mark.parametrize("species", ["cat", "hoofed"])
def test_an_animal_keeps_its_species(species):
    example = whole_figure(draw_animal, {"eye": 1, "nose": 1, "front_paw": 1}, species)
    assert fit_body(example.cutout, "quadruped").species == species


def test_a_ball_with_legs_is_not_explained_as_a_person():
    assert fit_body(draw_oddity(Dice(UNTRAINED, 0), False).cutout, "biped").explained < 0.5


@pytest.mark.parametrize(
    ("kind", "joint"), [("quadruped", "left_front_paw"), ("biped", "rightHand")]
)
def test_a_dragged_joint_lands_under_the_pointer(examples, kind, joint):
    cutout = examples[kind].cutout
    before = fit_body(cutout, kind).joint_pixels()
    pointer = (before[joint][0] + 30, before[joint][1] - 35)
    after = fit_body(cutout, kind, {joint: pointer}).joint_pixels()
    assert np.allclose(after[joint], pointer, atol=1)
    assert np.allclose(after["head"], before["head"], atol=12)


@pytest.mark.parametrize("pins", [{"wing": (1, 1)}, {"head": (np.nan, 1)}])
def test_a_senseless_pin_is_refused(examples, pins):
    with pytest.raises(InkwalkError, match=next(iter(pins))):
        fit_body(examples["biped"].cutout, "biped", pins)


def test_a_bust_takes_its_legs_from_a_second_picture(examples):
    whole, bust = examples["biped"].cutout, above_the_waist(examples["biped"])
    first, second = fit_together([bust, whole], "biped")
    leg = first.body.shape_names.index("leg")
    alone = fit_body(whole, "biped")
    assert np.array_equal(first.shape, second.shape)
    assert abs(first.shape[leg] - alone.shape[leg]) < 0.15
    assert (silhouette(second) & silhouette(alone)).sum() > 0.8 * silhouette(alone).sum()


def above_the_waist(example):
    return example.cutout[: int(example.landmarks["hand"][:, 1].min() * 0.9)]


def test_a_bust_gets_legs_below_the_picture(examples):
    bust = above_the_waist(examples["biped"])
    fit = fit_body(bust, "biped")
    feet = [fit.body.joint_names.index(name) for name in fit.body.template.feet]
    assert "leg" not in fit.seen
    assert (fit.view.pixels(fit.posed().joint_positions[feet])[:, 1] > 1.3 * len(bust)).all()


def test_a_figure_cut_off_at_the_knees_has_no_feet_on_the_frame(examples):
    example = examples["biped"]
    hands, ankles = (example.landmarks[name][:, 1].mean() for name in ("hand", "ankle"))
    fit = fit_body(example.cutout[: int(min(hands, ankles) * 1.02)], "biped")
    assert "foot" not in fit.seen
    assert not len(fit.landmarks["ankle"])


def test_two_people_in_one_cutout_are_noticed_and_rated_lower(examples):
    one = examples["biped"].cutout
    two = np.hstack([one, one])
    assert len(find_faces(one, "biped")) == 1
    assert sorted(x > 0.5 for x, _ in find_faces(two, "biped")) == [False, True]
    assert rate_view(two, "biped") < 0.8 * rate_view(one, "biped")


def test_a_whole_large_figure_is_the_best_view(examples):
    whole = examples["biped"].cutout
    worth = rate_view(whole, "biped")
    assert worth > 1.3 * rate_view(above_the_waist(examples["biped"]), "biped")
    assert worth > 1.3 * rate_view(whole[::5, ::5], "biped")


@pytest.mark.parametrize(("kind", "size"), [("quadruped", (1, 1)), ("biped", (3, 900))])
def test_a_shapeless_cutout_still_gets_a_body(kind, size):
    fit = fit_body(np.full((*size, 4), 255, np.uint8), kind)
    assert np.isfinite(fit.view.pixels(fit.posed().centres)).all()
    assert np.abs(fit.shape).max() < 2
    assert fit.part_odds.shape[:2] == size


def test_a_speck_in_a_large_cutout_gets_a_body():
    cutout = np.zeros((200, 200, 4), np.uint8)
    cutout[7, 5] = 255
    assert np.allclose(fit_body(cutout, "biped").view.root_xy, (5, 7), atol=5)


def test_an_empty_cutout_is_refused():
    with pytest.raises(InkwalkError, match="empty"):
        fit_body(np.zeros((40, 40, 4), np.uint8), "biped")
