"""Prints the pages, trains the border network and writes its weights into the package."""

import numpy as np
from rich.progress import track
from safetensors.numpy import save_file

from inkwalk.vision.borders import WEIGHTS
from training.panels.examples import examples
from training.panels.learn import learn

PAGES = 1600
STEPS = 1500

if __name__ == "__main__":
    pages = np.stack([*track(examples(PAGES), "Printing", PAGES)])
    save_file(learn(pages, track(range(STEPS), "Learning"), STEPS).folded(), WEIGHTS)
