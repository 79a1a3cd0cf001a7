"""Measures every action on five bodies, saved and loaded again, and gaits against a dog's."""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.surfaces.surface import BEAD_DENSITY, body_surface, bones_between
from inkwalk.motion.actions import bake_actions
from inkwalk.motion.capture_file import open_captures
from inkwalk.motion.contacts import find_contacts
from inkwalk.motion.measures import Footfall, Gauge, footfalls
from inkwalk.motion.turns import Z
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.hero import Hero, Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import quantise_skin
from inkwalk.splats import discs

# The kind of body, its build, its height in metres, and what it does not wear.
BODIES = {
    "dachshund": ("quadruped", "dachshund", 0.4, ()),
    "greyhound": ("quadruped", "greyhound", 0.9, ()),
    "cat": ("quadruped", "cat", 0.4, ()),
    "man": ("biped", "adult", 1.8, ("skirt",)),
    "girl in a skirt": ("biped", "child", 1.1, ()),
}
CAPTURES = {"dog_walk": "walk", "dog_medium_gait": "trot", "dog_run": "run", "dog_fast_run": "run"}
APART = {
    "quadruped": {"left_shoulder": (0, 0, 0.12), "left_hip": (0, 0, 0.12)},
    "biped": {"leftUpperArm": (0, 0, 0.5), "leftUpperLeg": (0, 0, 0.06)},
}
CYCLES = 5


def figure(kind: str, build: str, height: float, without: tuple[str, ...]) -> Hero:
    """The body model's own surface, with no clips."""
    body = body_model(kind)
    shape, pose = body.shape(**body.template.builds[build]), body.carriage(build)
    standing = body.pose(shape, pose)
    built = body.pose(shape, pose + body.angles(APART[kind]), density=BEAD_DENSITY)
    surface = body_surface(body, built, 5000, without, loose=["jaw"] * (kind == "quadruped"))
    surface = surface.moved(bones_between(built, standing))
    floor, scale = [0, surface.vertices[:, 1].min(), 0], height / np.ptp(surface.vertices[:, 1])
    vertices, skin = (surface.vertices - floor) * scale, quantise_skin(surface.weights)
    skeleton = Skeleton(body.joint_names, body.parents, (standing.joint_positions - floor) * scale)
    grey = np.full(vertices.shape, 0.7)
    splats = discs(vertices, surface.normals, np.full(len(vertices), 0.01 * height), grey)
    mesh = Mesh(vertices, surface.topology.faces.astype(np.uint32), grey, skin)
    return Hero(kind, skeleton, splats, skin, np.zeros_like(vertices), mesh, clips={})


def reloaded(hero: Hero) -> tuple[Hero, int]:
    """The hero from its file, and the bytes that its clips take there."""
    data = encode_hero(hero)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "hero.glb"
        path.write_bytes(data)
        return load_hero(path), len(data) - len(encode_hero(replace(hero, clips={})))


def own_footfalls(gauge: Gauge, gait: str) -> tuple[list[Footfall], float]:
    """By the same rule as for the capture. Also the speed, as the root of its Froude number."""
    clip, anatomy = gauge.hero.clips[gait], gauge.anatomy
    bones = gauge.bones(gait)[:-1]
    paws = np.stack([gauge.sole(leg, bones).mean(axis=1) for leg in anatomy.legs], axis=1)
    paws = np.concatenate([paws + n * clip.speed * clip.seconds * Z for n in range(CYCLES)])
    body = np.outer(np.arange(len(paws)) / (2 * clip.fps), [0, 0, clip.speed])
    contacts = find_contacts(paws, body, 2 * clip.fps, anatomy.leg_length)
    return footfalls(contacts), clip.speed / np.sqrt(9.81 * anatomy.leg_length)


def captured_footfalls(path: Path) -> tuple[list[Footfall], float]:
    """Over the frames in which the dog keeps up its usual speed. Its units are centimetres."""
    (capture,) = open_captures(path).values()
    speeds = np.linalg.norm(np.gradient(capture.centre, axis=0), axis=1) * capture.fps
    usual = np.median(speeds[len(speeds) // 2 :])
    steady = np.flatnonzero(speeds > 0.9 * usual)[0]
    froude = usual / 100 / np.sqrt(9.81 * capture.anatomy.leg_length / 100)
    return footfalls(capture.contacts[steady:]), float(froude)


def gait_gaps(ours: list[Footfall], theirs: list[Footfall]) -> tuple[float, float]:
    """The worst paw's phase and duty factor. A gallop may lead with either side."""
    gaps = []
    for order in ((0, 1, 2, 3), (1, 0, 3, 2)):
        other = [theirs[leg] for leg in order]
        phases = [a.phase - b.phase + other[0].phase for a, b in zip(ours, other, strict=True)]
        duties = [a.duty - b.duty for a, b in zip(ours, other, strict=True)]
        gaps.append((max(abs(p - round(p)) for p in phases), max(map(abs, duties))))
    return min(gaps)


def report(name: str, hero: Hero, dog: dict[str, tuple[list[Footfall], float]]) -> None:
    started = time.process_time()
    clips = bake_actions(hero.skeleton, hero.body, hero.mesh)
    seconds = time.process_time() - started
    hero, size = reloaded(replace(hero, clips=clips))
    gauge, drifts, depths = Gauge(hero), {}, {}
    for action in hero.clips:
        bones = gauge.bones(action)
        drifts[action], depths[action] = gauge.drift(action, bones), gauge.depth(bones)
    print(f"{name}: {len(clips)} actions, baked in {seconds:.2f} s, {size / 1e6:.2f} MB")
    for label, figures in (("drift", drifts), ("below ground", depths)):
        worst, over = max(figures, key=figures.get), [a for a, v in figures.items() if v > 0.01]
        print(f"  {label}: {figures[worst]:.2%} in {worst}; over 1%: {', '.join(over) or 'none'}")
    print(f"  grip at pick_up: {100 * gauge.grip_height('pick_up'):.1f} cm high")
    for take, (theirs, their_speed) in dog.items() if hero.body == "quadruped" else ():
        ours, speed = own_footfalls(gauge, CAPTURES[take])
        phase, duty = gait_gaps(ours, theirs)
        print(
            f"  {CAPTURES[take]} against {take}: phase off by {phase:.1%}, duty by {duty:.1%};"
            f" v/sqrt(g·leg) {speed:.2f}, the dog's {their_speed:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mocap", type=Path, help="the folder with dog_walk.bvh and the others")
    parser.add_argument("heroes", type=Path, nargs="*", help="hero files to measure as well")
    arguments = parser.parse_args()
    dog = {take: captured_footfalls(arguments.mocap / f"{take}.bvh") for take in CAPTURES}
    for name, body in BODIES.items():
        report(name, figure(*body), dog)
    for path in arguments.heroes:
        report(path.stem, load_hero(path), dog)


if __name__ == "__main__":
    main()
