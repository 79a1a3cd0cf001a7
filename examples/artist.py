"""Trains splats on posed pictures of a figure, binds them to its rig, and exports a pose."""

import argparse
from pathlib import Path

import inkwalk

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("views", type=Path, help="the pictures, with their cameras")
parser.add_argument("rig", type=Path, help="a skinned GLB of the same figure")
parser.add_argument("folder", type=Path)
parser.add_argument("--steps", type=int, default=5000, help="how long to train")
parser.add_argument("--mocap", type=Path, help="a BVH file with one more motion")
given = parser.parse_args()
capture, hero = given.folder / "capture.ply", given.folder / "hero.glb"

fitted = inkwalk.fit_splats(given.views, capture, steps=given.steps)
print(f"{fitted.splats} splats match the pictures to {fitted.train_psnr:.1f} dB.")

# The splats may lie at any angle and scale. A rig with two or four legs gets all the actions.
figure = inkwalk.bind(capture, given.rig, hero).hero
if given.mocap:
    figure = inkwalk.animate(hero, hero, mocap=given.mocap)
print("Actions:", ", ".join(figure.clips))

inkwalk.convert(hero, given.folder / "mid-stride.spz", action="walk", at=0.3)
print(f"See it move: inkwalk play {hero}")
