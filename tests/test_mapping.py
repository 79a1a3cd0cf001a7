"""Foreign skeletons: recognised by structure, rebuilt on our plan, and given our actions."""

from dataclasses import replace

import numpy as np
import pytest
from bead_figure import bead_figure
from scipy.spatial.transform import Rotation

from inkwalk.errors import InkwalkError
from inkwalk.hero.bind import import_hero
from inkwalk.motion import roles
from inkwalk.motion.actions import ACTIONS, with_actions
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.baking import bake
from inkwalk.motion.graft import grafted
from inkwalk.motion.mapping import identify
from inkwalk.motion.measures import Gauge
from inkwalk.rig.asset import load_asset
from inkwalk.rig.clip import clip_from_bones, frame_bones
from inkwalk.rig.hero import Mesh, Skin
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import posed_vertices

T_POSE = {"leftUpperArm": (0, 0, 1.5)}
RIGS = {
    "quadruped": ["Fox", "ShibaInu", "ai4animation_dog", "m2m_dog", "m2m_fox_animations"],
    "biped": ["CesiumMan", "Geno", "RedPandaAstronaut.draco", "RiggedFigure"],
}


def figure(kind):
    return bead_figure(kind, points=20, variant=T_POSE if kind == "biped" else None)


def anonymous(skeleton, mesh, turn):
    names = tuple(f"joint_{joint}" for joint in range(len(skeleton.names)))
    turned = Skeleton(names, skeleton.parents, skeleton.rest_positions @ turn.T)
    return turned, replace(mesh, vertices=mesh.vertices @ turn.T)


def without(hero, *words):
    """The joints with these words in their names are gone, and their flesh is their parents'."""
    skeleton = hero.skeleton
    kept = np.array([not any(word in name for word in words) for name in skeleton.names])
    heirs = np.cumsum(kept) - 1
    for joint in np.flatnonzero(~kept):
        heirs[joint] = heirs[skeleton.parents[joint]]
    parents = np.where(skeleton.parents < 0, -1, heirs[skeleton.parents])[kept]
    names = tuple(np.array(skeleton.names)[kept].tolist())
    splats, mesh = (
        Skin(heirs[s.joints].astype(np.uint8), s.weights) for s in (hero.skin, hero.mesh.skin)
    )
    fewer = Skeleton(names, parents, skeleton.rest_positions[kept])
    return replace(hero, skeleton=fewer, skin=splats, mesh=replace(hero.mesh, skin=mesh))


@pytest.mark.parametrize("kind", RIGS)
@pytest.mark.parametrize(("axes", "degrees"), [("y", 0), ("y", 140), ("xz", (90, 90))])
def test_nameless_joints_are_found_whichever_way_the_figure_faces(kind, axes, degrees):
    hero, turn = figure(kind), Rotation.from_euler(axes, degrees, degrees=True).as_matrix()
    identity = identify(*anonymous(hero.skeleton, hero.mesh, turn))
    assert identity.body == kind
    assert identity.turn @ turn == pytest.approx(np.eye(3), abs=0.02)
    for name in roles.required(kind):
        assert identity.names.index(name) == hero.skeleton.names.index(name), name


def test_a_generated_rig_s_uneven_joints_are_found():
    hero = figure("quadruped")
    noise = np.random.default_rng(0).normal(0, 0.012, hero.skeleton.rest_positions.shape)
    hero = replace(
        hero, skeleton=replace(hero.skeleton, rest_positions=hero.skeleton.rest_positions + noise)
    )
    hero = without(hero, "left_scapula", "right_hind_toes")
    identity = identify(*anonymous(hero.skeleton, hero.mesh, np.eye(3)))
    for name in roles.essential("quadruped"):
        assert identity.names.index(name) == hero.skeleton.names.index(name), name


@pytest.mark.parametrize(
    ("kind", "gone", "said"),
    [
        (
            "biped",
            ("Arm", "Hand", "Shoulder", "Thumb", "Index", "Middle", "Ring", "Little"),
            "no arms",
        ),
        ("biped", ("left", "right"), "no left and right legs"),
        ("biped", ("LowerLeg", "Foot", "Toes"), "leftLowerLeg, rightLowerLeg"),
        ("quadruped", ("neck", "head", "ear", "jaw", "nose", "chin"), "no joint for head"),
    ],
)
def test_what_is_missing_is_named(kind, gone, said):
    hero = without(figure(kind), *gone)
    with pytest.raises(InkwalkError, match=said):
        identify(*anonymous(hero.skeleton, hero.mesh, np.eye(3)))


def test_paws_on_the_root_go_back_on_their_legs_and_own_clips_look_the_same():
    dog = figure("quadruped")
    walk = bake(ACTIONS["quadruped"]["walk"], Anatomy(dog.skeleton, dog.body, dog.mesh))
    paws = [name.endswith("_paw") for name in dog.skeleton.names]
    loose = replace(dog.skeleton, parents=np.where(paws, 0, dog.skeleton.parents))
    bones = frame_bones(dog.skeleton, walk)
    bones[..., 2, 3] -= walk.speed * np.arange(len(bones))[:, None] / walk.fps
    on_the_spot = clip_from_bones(loose, bones, walk.fps, loop=True)
    foreign = replace(dog, skeleton=loose, clips={"walk": on_the_spot})

    hero = with_actions(foreign)
    names = hero.skeleton.names
    assert names[hero.skeleton.parents[names.index("left_hind_paw")]] == "left_hock"
    assert hero.clips["walk"].speed == pytest.approx(walk.speed, rel=0.03)
    moment = 10 / walk.fps
    before, after = (posed_vertices(each, "walk", moment) for each in (foreign, hero))
    assert np.abs(after - before).max() < 0.003


@pytest.mark.parametrize(
    ("kind", "gone"), [("quadruped", ("paw", "toes", "spine", "neck")), ("biped", ("Foot", "Toes"))]
)
def test_missing_joints_are_added_and_carry_the_feet(kind, gone):
    hero = grafted(without(figure(kind), *gone))
    assert set(hero.skeleton.names) >= set(roles.required(kind))
    walk = bake(ACTIONS[kind]["walk"], Anatomy(hero.skeleton, kind, hero.mesh))
    gauge = Gauge(replace(hero, clips={"walk": walk}))
    assert gauge.depth(gauge.bones("walk")) < 0.01
    assert gauge.drift("walk", gauge.bones("walk")) < 0.02


@pytest.mark.parametrize(("kind", "name"), [(k, name) for k in RIGS for name in RIGS[k]])
def test_real_rigs_map_alike_with_and_without_their_names(shared_data, kind, name):
    asset = load_asset(shared_data / "rigs" / f"{name}.glb")
    mesh = Mesh(asset.vertices, asset.faces, asset.vertices, asset.rig.skin)
    named = identify(asset.rig.skeleton, mesh)
    nameless = identify(*anonymous(asset.rig.skeleton, mesh, np.eye(3)))
    assert named.body == nameless.body == kind
    for ours, theirs in zip(named.names, nameless.names, strict=True):
        assert ours == theirs or not {ours, theirs} & roles.ancestry(kind).keys()
    place = dict(zip(named.names, asset.rig.skeleton.rest_positions @ named.turn.T, strict=True))
    legs = next(iter(roles.LIMBS[kind].values()))
    assert place[legs["left"][0]][0] > place[legs["right"][0]][0]
    assert (place["head"] - place["hips"])[2 if kind == "quadruped" else 1] > 0


@pytest.mark.parametrize("name", ["ShibaInu", "m2m_dog"])
def test_legs_unlike_ours_stay_planted_and_out_of_the_ground(shared_data, name):
    gauge = Gauge(import_hero(shared_data / "rigs" / f"{name}.glb"))
    for action in ("roll_over", "stretch"):
        bones = gauge.bones(action)
        assert max(gauge.depth(bones), gauge.drift(action, bones)) < 0.01
