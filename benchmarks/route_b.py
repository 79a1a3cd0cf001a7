"""Trains a full hero on a textured mesh, and scores the saved file on the validation views.

python -m benchmarks.route_b RIG.glb OUT [--preset default|paper] [--body quadruped|biped]

The picture is one render of the mesh. OUT keeps it, the two heroes and their sheets.
"""

import argparse
import time
from pathlib import Path

import inkwalk
from benchmarks.rigs import load_rig, photograph
from inkwalk.hero.full.route import train_hero
from inkwalk.hero.full.targets import source_psnr
from inkwalk.rig.gltf import load_hero, save_hero


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rig", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--body", default="quadruped")
    options = parser.parse_args()
    out = options.out
    out.mkdir(parents=True, exist_ok=True)

    picture = photograph(load_rig(options.rig), options.body, out / "picture.png")
    began = time.perf_counter()
    inkwalk.make_hero(picture, out / "quick.glb")
    lifted = time.perf_counter()
    refined = train_hero(load_hero(out / "quick.glb"), options.rig, options.preset)
    save_hero(refined.hero, out / "full.glb")
    ended = time.perf_counter()

    saved, scores = load_hero(out / "full.glb"), refined.scores
    print(f"Validation: {refined.targets.validation_psnr(saved):.2f} dB on 8 views at 512²")
    print(f"Source picture: {source_psnr(saved):.2f} dB")
    print(f"{scores.splats:,} splats, {(out / 'full.glb').stat().st_size / 1e6:.2f} MB")
    print(
        f"{scores.steps:,} steps in {ended - lifted:.0f} s, after {lifted - began:.0f} s for quick"
    )
    for name in ("quick", "full"):
        inkwalk.render(out / f"{name}.glb", out / name)


if __name__ == "__main__":
    main()
