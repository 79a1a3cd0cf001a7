"""How true a world's shape is: generated 3D scenes, each rebuilt from one inked view.

Run `python -m benchmarks.depth [--sheet FILE]` from the repository's root. The scenes come from
the generator in `training/layout`, with seeds that no training uses, and none is left out.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.characters import rectangular_panel
from inkwalk.arrays import Array, Rgb
from inkwalk.comic.scene import study_panel
from inkwalk.schema import PageReading
from inkwalk.splats import Camera, render
from inkwalk.world.build import build_world
from training.layout import inking
from training.layout.buffers import look
from training.layout.dice import Dice
from training.layout.shots import Shot, compose
from training.layout.stage import FAR, turn

FIRST_SEED = 900_000
SCENES = 12
ASIDE = 2.0
TARGET = 0.15
TILE = (300, 240)
COLUMNS = ("A flat picture", "Depth error", "2 m aside", "Colour error aside")


@dataclass(frozen=True)
class Truth:
    image: Rgb
    depth: Array
    """`FAR` where there is only sky."""


def shots(first_seed: int) -> Iterator[tuple[int, Shot]]:
    """Rooms and landscapes. A blank background has no depth to find."""
    for seed in count(first_seed):
        if not (shot := compose(Dice(seed), ("scene",))).blank:
            yield seed, shot


def inked(shot: Shot, seed: int) -> Truth:
    seen = look(shot, Dice(seed))
    picture = cv2.GaussianBlur(inking.draw(shot, seen, Dice(seed))[0], (0, 0), 0.6)
    return Truth((picture.clip(0, 1) * 255).astype(np.uint8), seen.depth)


def roomier_side(shot: Shot, seed: int) -> float:
    """1 for right and -1 for left, so that a step aside seldom ends in a wall."""

    def room(side: float) -> float:
        view = replace(shot.view, axes=turn(side * np.pi / 2))
        return float(np.median(look(replace(shot, view=view), Dice(seed)).depth))

    return max((1.0, -1.0), key=room)


def depth_error(depth: Array, truth: Truth, scale: float) -> float:
    """The median relative error over all but the sky."""
    solid = truth.depth < FAR
    return float(np.median(np.abs(scale * depth[solid] / truth.depth[solid] - 1)))


def score(shot: Shot, seed: int) -> tuple[tuple[float, ...], list[Rgb]]:
    """The figures of `COLUMNS`, and pictures."""
    truth = inked(shot, seed)
    height, width = truth.depth.shape
    panel = rectangular_panel((0, 0, width, height))
    reading = PageReading(size=(width, height), direction="ltr", panels=[panel])
    world = build_world(study_panel(truth.image, reading, 0, None))
    camera = Camera.of_panel(world.place.camera)
    seen = render(world.splats, camera)
    scale = float(np.median((truth.depth / seen.depth.clip(1e-3))[truth.depth < FAR]))

    step = ASIDE * roomier_side(shot, seed)
    moved = replace(shot.view, eye=shot.view.eye + np.array([step, 0, 0]))
    truth_aside = inked(replace(shot, view=moved), seed)
    world_from_camera = camera.world_from_camera.copy()
    world_from_camera[0, 3] = step / scale
    aside = render(world.splats, replace(camera, world_from_camera=world_from_camera))
    picture = aside.over(world.place.palette.paper)
    errors = (
        depth_error(np.ones_like(truth.depth), truth, np.median(truth.depth[truth.depth < FAR])),
        depth_error(seen.depth, truth, scale),
        depth_error(aside.depth, truth_aside, scale),
        float(np.abs(picture.astype(float) - truth_aside.image).mean() / 255),
    )
    return errors, [truth.image, truth_aside.image, picture]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheet", type=Path, help="the panel, the truth aside, and ours aside")
    sheet = parser.parse_args().sheet
    print("| Seed | Kind |", *(f"{name} |" for name in COLUMNS))
    print("|---" * (2 + len(COLUMNS)) + "|")
    table, rows = [], []
    for seed, shot in islice(shots(FIRST_SEED), SCENES):
        errors, pictures = score(shot, seed)
        print(f"| {seed} | {shot.kind} |", *(f"{error:.1%} |" for error in errors), flush=True)
        table.append(errors)
        rows.append(
            np.hstack([cv2.resize(p, TILE, interpolation=cv2.INTER_AREA) for p in pictures])
        )
    for name, average in (("Median", np.median), ("Mean", np.mean)):
        print(f"| {name} | |", *(f"{error:.1%} |" for error in average(table, axis=0)))
    print(f"Target: a median depth error of at most {TARGET:.0%}.")
    if sheet:
        columns = [np.vstack(rows[start::2]) for start in (0, 1)]
        cv2.imwrite(str(sheet), np.hstack(columns)[..., ::-1])


if __name__ == "__main__":
    main()
