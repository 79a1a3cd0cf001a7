"""Cuts objects out of drawn panels as the reader does, and learns to mend SAM's mistakes."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track
from safetensors.torch import save_file
from scipy import special
from torch import nn

from inkwalk.arrays import Array
from inkwalk.comic import masks
from inkwalk.comic.objects import FIGURES, SMALLEST, THINGS, chance_within
from inkwalk.comic.prompts import group_prompts
from inkwalk.comic.survey import USUAL, Survey
from inkwalk.comic.window import WORKING_SIDE, window_on
from inkwalk.vision import sam
from inkwalk.vision.grouping import CLUES, WEIGHTS, gather_clues, grouping_net
from inkwalk.vision.layout import read_layout
from training.layout.dice import Dice
from training.layout.examples import BALLOON, drawing
from training.layout.shots import SIDE

SEEDS = range(5000, 5090)  # None of the layout head's.
HELD_OUT = 12
SUBJECTS = ("scene", "scene", "scene", "faces", "faces", "animal", "backs", "sitter")
MOST_PROMPTS = {FIGURES: 4, THINGS: 2}
PIXELS = 2500  # Kept of each mask.
LEAST_OVERLAP = 0.45  # A mask further than this from every object is not worth mending.
HEAD_NOISE = 1.3  # Logits. The head is less sure of real drawings than of its own kind.
STEPS, BATCH = 3000, 2048
RAW, RULES, TRUTH = range(CLUES, CLUES + 3)


def examples(seed: int) -> Array:
    """Masks by pixels by columns: the clues, then SAM's verdict, the rules' and the truth."""
    truth, dice = drawing(seed, SUBJECTS), Dice(seed)
    window = window_on(truth.image, (0, 0, *truth.label.shape[::-1]), WORKING_SIDE / SIDE)
    image = window.image
    owners, labels = (
        cv2.resize(one.astype(np.int32), image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        for one in (truth.owner, truth.label)
    )
    layout, embedding = read_layout(image, USUAL.layout_scales), sam.embed(image, USUAL.sam_side)
    survey = Survey(window, layout, embedding, [], [], labels != BALLOON)
    rows = []
    for family, most in MOST_PROMPTS.items():
        odds = special.logit(chance_within(survey, family, survey.free).clip(0.01, 0.99))
        chance = special.expit(0.8 * odds + HEAD_NOISE * dice() * dice.noise(odds.shape, 50))
        for proposal in sam.segment(embedding, group_prompts(layout, chance)[:most]):
            for reading in (0, dice.count(1, 3)):
                logits = proposal.logits(reading)
                taken = (logits > 0) & survey.free
                counts = np.bincount(owners[taken], minlength=2)
                own = owners == 1 + counts[1:].argmax()
                if taken.mean() > SMALLEST and masks.overlap(taken, own) > LEAST_OVERLAP:
                    near, clues = gather_clues(logits, image, layout, chance)
                    verdicts = np.dstack([logits > 0, masks.solid(logits, image), own])[near]
                    chosen = dice.random.choice(np.flatnonzero(survey.free[near]), PIXELS)
                    rows.append(np.hstack([clues[chosen], verdicts[chosen]]))
    return np.array(rows, np.float32).reshape(-1, PIXELS, TRUTH + 1)


def learn(pixels: torch.Tensor) -> nn.Module:
    torch.manual_seed(0)
    net = grouping_net()
    optimiser = torch.optim.AdamW(net.parameters(), 0.01, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, STEPS)
    for _ in range(STEPS):
        batch = pixels[torch.randint(len(pixels), (BATCH,))]
        logits = net(batch[:, :CLUES] + 0.05 * torch.randn(BATCH, CLUES))[:, 0]
        nn.functional.binary_cross_entropy_with_logits(logits, batch[:, TRUTH]).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path("build/grouping"))
    folder = parser.parse_args().cache
    folder.mkdir(parents=True, exist_ok=True)
    for seed in track(SEEDS, "Drawing"):
        if not (folder / f"{seed}.npy").exists():
            np.save(folder / f"{seed}.npy", examples(seed))
    panels = [torch.from_numpy(np.load(folder / f"{seed}.npy")) for seed in SEEDS]
    net, unseen = learn(torch.cat(panels[HELD_OUT:]).flatten(0, 1)), torch.cat(panels[:HELD_OUT])
    save_file(net.state_dict(), WEIGHTS)
    truth = unseen[..., TRUTH] > 0
    verdicts = unseen[..., RAW], unseen[..., RULES], net(unseen[..., :CLUES])[..., 0]
    for name, verdict in zip(("SAM", "rules", "network"), verdicts, strict=True):
        overlap = ((verdict > 0) & truth).sum(1) / ((verdict > 0) | truth).sum(1)
        print(f"{name}: mean overlap {overlap.mean():.3f} on {len(unseen)} masks held out")


if __name__ == "__main__":
    main()
