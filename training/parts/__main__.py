"""`python -m training.parts`: renders, trains and writes the shipped weights."""

import argparse
import tempfile
from pathlib import Path

from safetensors.torch import save_file

from inkwalk.vision.parts import WEIGHTS
from training.parts.learn import learn
from training.parts.lessons import load_lesson

RENDERS = {"quadruped": 600, "biped": 640, "oddity": 56}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="keep the renders' features in this folder")
    with tempfile.TemporaryDirectory() as scratch:
        cache = parser.parse_args().cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        lessons = {
            kind: [load_lesson(kind, number, cache) for number in range(count)]
            for kind, count in RENDERS.items()
        }
    head = learn(lessons)
    weights = {name: tensor.half().contiguous() for name, tensor in head.state_dict().items()}
    WEIGHTS.parent.mkdir(exist_ok=True)
    save_file(weights, WEIGHTS, metadata={"outputs": " ".join(head.outputs)})


if __name__ == "__main__":
    main()
