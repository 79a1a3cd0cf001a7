"""`python -m training.parts`: renders, trains and writes the shipped weights."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn import functional

from inkwalk.schema import BodyKind
from inkwalk.vision.parts import WEIGHTS, PartsHead
from training.parts.lessons import ARTISTS, Lesson, load_lesson, target_names

RENDERS: dict[BodyKind, int] = {"quadruped": 360, "biped": 640}
EPOCHS = 14
BATCH = 4
# Real drawings lie off the renders' features, so the head must not lean on their fine detail.
FEATURE_NOISE = 0.8
LANDMARK_WEIGHT = 3.0


def output_names() -> list[str]:
    return [f"kind/{kind}" for kind in ARTISTS] + [
        f"{kind}/{group}/{name}"
        for kind in RENDERS
        for group, names in target_names(kind).items()
        for name in names
    ]


def stack(lessons: list[Lesson]) -> Lesson:
    """One batch, padded with empty patches."""

    def padded(tensors: list[torch.Tensor]) -> torch.Tensor:
        rows, columns = (max(tensor.shape[axis] for tensor in tensors) for axis in (1, 2))
        pads = [(0, columns - tensor.shape[2], 0, rows - tensor.shape[1]) for tensor in tensors]
        return torch.stack(list(map(functional.pad, tensors, pads))).float()

    return {name: padded([lesson[name] for lesson in lessons]) for name in lessons[0]}


def batches(lessons: dict[BodyKind, list[Lesson]], rng: np.random.Generator) -> list[tuple]:
    """Lessons of one kind and nearly one grid go together, so that little is padding."""
    groups = []
    for kind, group in lessons.items():
        grids = [(*lesson["features"].shape[1:], rng.random()) for lesson in group]
        order = sorted(range(len(group)), key=lambda i: (grids[i][0] * grids[i][1] > 400, grids[i]))
        groups += [
            (kind, [group[i] for i in order[start : start + BATCH]])
            for start in range(0, len(order), BATCH)
        ]
    return [groups[index] for index in rng.permutation(len(groups))]


def losses(head: PartsHead, kind: BodyKind, batch: Lesson) -> torch.Tensor:
    features, coverage = batch["features"], batch["coverage"]
    # One offset for a whole picture stands for an unfamiliar style.
    style = torch.randn(*features.shape[:2], 1, 1) * FEATURE_NOISE
    answers = head(features + style, coverage)

    def output(prefix: str) -> torch.Tensor:
        return answers[:, list(head.named(prefix).values())]

    def mean(values: torch.Tensor) -> torch.Tensor:
        return (values * coverage).sum() / coverage.sum()

    heat = functional.binary_cross_entropy_with_logits(
        output(f"{kind}/landmark"), batch["landmark"], reduction="none"
    )
    return torch.stack(
        [
            mean(-output(f"{kind}/part").log_softmax(1) * batch["part"]),
            mean(heat) * LANDMARK_WEIGHT,
            mean(-output(f"{kind}/posture").log_softmax(1) * batch["posture"]) * 0.2,
            mean((output(f"{kind}/facing") - batch["facing"]) ** 2) * 0.3,
            mean(-output("kind").log_softmax(1)[:, [head.named("kind")[kind]]]) * 0.2,
        ]
    )


def train(lessons: dict[BodyKind, list[Lesson]]) -> PartsHead:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    head = PartsHead(output_names())
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    steps = EPOCHS * len(batches(lessons, rng))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        history = []
        for kind, group in batches(lessons, rng):
            terms = losses(head, kind, stack(group))
            optimiser.zero_grad()
            terms.sum().backward()
            optimiser.step()
            schedule.step()
            history.append(terms.detach().numpy())
        print(f"epoch {epoch + 1}/{EPOCHS}", np.mean(history, axis=0).round(3), flush=True)
    return head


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
    head = train(lessons)
    weights = {name: tensor.half().contiguous() for name, tensor in head.state_dict().items()}
    WEIGHTS.parent.mkdir(exist_ok=True)
    save_file(weights, WEIGHTS, metadata={"outputs": " ".join(head.outputs)})


if __name__ == "__main__":
    main()
