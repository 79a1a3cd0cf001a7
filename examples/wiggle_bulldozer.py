"""Trains the Lego bulldozer on its own proxy, and wiggles it with five bones.

Usage: python examples/wiggle_bulldozer.py VIEWS [FOLDER]
"""

import argparse
from pathlib import Path

import inkwalk

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("views", type=Path, help="the folder with transforms_train.json")
parser.add_argument("folder", type=Path, nargs="?", default=Path("bulldozer"))
parser.add_argument("--seconds", type=float, default=120, help="how long to train")
parser.add_argument("--steps", type=int, help="or stop after this many steps")
given = parser.parse_args()

given.folder.mkdir(parents=True, exist_ok=True)
still, wiggling = given.folder / "still.glb", given.folder / "wiggling.glb"

inkwalk.fit_splats(given.views, still, seconds=given.seconds, steps=given.steps, binding="shell")
inkwalk.animate(
    still,
    wiggling,
    bones=5,
    frequency=[0.25, 0.5, 0.5, 1.0, 0.75],
    phase=[0, -60, -120, -180, -240],
    amplitude=[5, 14, 16, 12, 18],
    axis=["y", "y", "y", "y", "x"],
)
print(*inkwalk.render(wiggling, given.folder), sep="\n")
print(f"Watch it move: inkwalk play {wiggling}")
