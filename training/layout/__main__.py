"""Draws the examples, trains the layout head and writes its weights into the package."""

import argparse
from pathlib import Path

import numpy as np
from rich.progress import track
from safetensors.torch import save_file

from inkwalk.arrays import Array
from inkwalk.vision.layout_head import WEIGHTS
from training.layout.examples import SCENES, example
from training.layout.learn import learn


def cached_example(seed: int, folder: Path) -> dict[str, Array]:
    path = folder / f"{seed}.npz"
    if not path.exists():
        np.savez(path, **example(seed))
    with np.load(path) as arrays:
        return dict(arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path("build/layout"),
        help="where examples are kept; empty it after changing how they are drawn",
    )
    folder = parser.parse_args().cache
    folder.mkdir(parents=True, exist_ok=True)
    head = learn([cached_example(seed, folder) for seed in track(range(SCENES), "Drawing")])
    WEIGHTS.parent.mkdir(exist_ok=True)
    save_file({name: values.half() for name, values in head.state_dict().items()}, WEIGHTS)


if __name__ == "__main__":
    main()
